package dev.headway.hbase;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.settings.ClientSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * Marks Gets, Scans, mutations that read, and tables, as in {@code table.get(Priorities.mark(new
 * Get(row), HIGH))}.
 *
 * <p>This only sets the attribute or table value {@code headway.priority}, and {@code
 * headway.deadline}. The client needs no agent, and a RegionServer without one ignores both.
 */
public final class Priorities {
  private Priorities() {}

  /** Gives a Get or Scan a priority, which wins over its table's, and returns it. */
  public static <Q extends Query> Q mark(Q query, Priority priority) {
    query.setAttribute(ClientSettings.PRIORITY.key(), bytesOf(priority.toString()));
    return query;
  }

  /**
   * Also says how long each of its high reads may take at the drive.
   *
   * @throws IllegalArgumentException unless the deadline is from 1 ms to 60 s
   */
  public static <Q extends Query> Q mark(Q query, Priority priority, Duration deadline) {
    byte[] value = bytesOf(textOf(deadline));
    mark(query, priority).setAttribute(ClientSettings.DEADLINE.key(), value);
    return query;
  }

  /**
   * Gives a priority to the read inside an Increment, an Append, a Delete of the latest version, or
   * the check of a check-and-mutate with this action. The write itself goes to the log, as high.
   */
  public static <M extends Mutation> M mark(M mutation, Priority priority) {
    mutation.setAttribute(ClientSettings.PRIORITY.key(), bytesOf(priority.toString()));
    return mutation;
  }

  /**
   * Whether the RegionServer with a table's first row heeds marks. It is sent a Get with a bad
   * mark, which only a server with the agent refuses.
   */
  public static boolean haveEffect(Table table) throws IOException {
    Get probe = new Get(new byte[1]).setCheckExistenceOnly(true);
    try {
      table.get(probe.setAttribute(ClientSettings.PRIORITY.key(), bytesOf("?")));
      return false;
    } catch (DoNotRetryIOException e) {
      if (String.valueOf(e.getMessage()).contains("attribute " + ClientSettings.PRIORITY.key())) {
        return true;
      }
      throw e;
    }
  }

  /** Sets the priority of a table's reads that have none of their own, and returns the builder. */
  public static TableDescriptorBuilder mark(TableDescriptorBuilder table, Priority priority) {
    return table.setValue(ClientSettings.PRIORITY.key(), priority.toString());
  }

  /**
   * Also says how long each of the table's high reads may take at the drive.
   *
   * @throws IllegalArgumentException unless the deadline is from 1 ms to 60 s
   */
  public static TableDescriptorBuilder mark(
      TableDescriptorBuilder table, Priority priority, Duration deadline) {
    String value = textOf(deadline);
    return mark(table, priority).setValue(ClientSettings.DEADLINE.key(), value);
  }

  private static String textOf(Duration deadline) {
    long micros = Tag.NONE.withDeadline(deadline).deadline().get().toNanos() / 1000;
    return micros % 1000 == 0 ? micros / 1000 + "ms" : micros + "us";
  }

  private static byte[] bytesOf(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
