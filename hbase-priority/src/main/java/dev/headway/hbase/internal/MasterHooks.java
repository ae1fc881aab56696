package dev.headway.hbase.internal;

import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Tells whoever creates or alters a table or a namespace of a mark that would have no effect. */
public final class MasterHooks {
  private static final String SNAPSHOTS = "org.apache.hadoop.hbase.master.snapshot.";

  private MasterHooks() {}

  /**
   * Checks a table. A snapshot is restored whatever it holds, as its descriptor cannot be mended
   * first.
   *
   * @throws DoNotRetryIOException if it has a bad value
   */
  public static void checkTable(Configuration conf, TableDescriptor table)
      throws DoNotRetryIOException {
    TableValues values = new TableValues(table, table::getValue);
    if (!values.badValues.isEmpty()
        && Arrays.stream(new Throwable().getStackTrace())
            .noneMatch(frame -> frame.getClassName().startsWith(SNAPSHOTS))) {
      throw new DoNotRetryIOException(String.join(". ", values.badValues) + ".");
    }
    values.unknownKeys.forEach(unknown -> Server.of(conf).warnOnce(unknown));
  }

  /**
   * Checks a namespace.
   *
   * @throws DoNotRetryIOException if it has a mark, which no RegionServer would ever see
   */
  public static void checkNamespace(NamespaceDescriptor namespace) throws DoNotRetryIOException {
    for (String key : namespace.getConfiguration().keySet()) {
      if (ClientSettings.isOurs(key)) {
        throw new DoNotRetryIOException(
            String.format(
                "namespace %1$s: %2$s has no effect on a namespace: mark its tables, or add a rule"
                    + " such as \"table=%1$s:* priority=high\" to headway.hbase.rules",
                namespace.getName(), Values.quote(key)));
      }
    }
  }
}
