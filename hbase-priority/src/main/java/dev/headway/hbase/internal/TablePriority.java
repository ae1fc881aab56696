package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import dev.headway.settings.PriorityRule;
import dev.headway.settings.Settings;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What a table's descriptor asks for, read once, and what follows for each read of the table. */
final class TablePriority {
  private final TableDescriptor table;
  private final Server server;
  private final @Nullable Priority priority;
  private final long scanHighBytes;
  // Made here, with the table's deadline, so that a Get makes no tag and no text.
  private final Map<Priority, Tag> tags = new EnumMap<>(Priority.class);

  // Follows the server's policy. A race only picks the rules twice.
  private volatile Policy.ForTable policy;

  /** A bad value is described to {@code onBadValue}, and its default is used. */
  TablePriority(
      TableDescriptor table, Setting.Source settings, Server server, Consumer<String> onBadValue) {
    this.table = table;
    this.server = server;
    this.policy = server.policy().forTable(table);
    Consumer<String> inThisTable =
        problem -> onBadValue.accept("table " + table.getTableName() + ": " + problem);
    String text = table.getValue(ClientSettings.PRIORITY.key());
    if (text != null && !Values.strip(text).isEmpty()) {
      priority = valueOf(ClientSettings.PRIORITY, table::getValue, inThisTable);
    } else {
      priority = table.isMetaTable() ? Priority.HIGH : null;
    }
    scanHighBytes = valueOf(Settings.SCAN_HIGH_BYTES, settings, inThisTable);
    Optional<Duration> deadline = valueOf(ClientSettings.DEADLINE, table::getValue, inThisTable);
    for (Priority each : Priority.values()) {
      Tag tag = Tag.NONE.withPriority(each);
      tags.put(each, deadline.map(tag::withDeadline).orElse(tag));
    }
  }

  private static <T> T valueOf(Setting<T> setting, Setting.Source from, Consumer<String> onBad) {
    try {
      return setting.in(from);
    } catch (IllegalArgumentException e) {
      onBad.accept(String.valueOf(e.getMessage()));
      return setting.in(key -> null);
    }
  }

  boolean isOf(TableDescriptor descriptor) {
    return table == descriptor;
  }

  /**
   * The priority of a Scan, or of the Scan that HBase makes of a Get; null if nothing gives one.
   *
   * @param caller the user of the call; empty for the server's own reads
   * @throws DoNotRetryIOException if an attribute has a bad value
   */
  @Nullable ScannerPriority of(Scan scan, Supplier<Optional<String>> caller)
      throws DoNotRetryIOException {
    Priority own = attribute(scan, ClientSettings.PRIORITY);
    Optional<Duration> deadline = attribute(scan, ClientSettings.DEADLINE);
    Policy.ForTable now = policy();
    PriorityRule rule = now.ruleFor(caller);
    Priority ruled = rule == null ? null : rule.priority();
    Priority chosen = own != null ? own : ruled != null ? ruled : priority;
    if (chosen == null) {
      return null;
    }
    boolean granted = ruled == Priority.HIGH || table.isMetaTable();
    if (chosen == Priority.HIGH && !(granted && own == null) && !now.mayUseHigh(caller)) {
      // The attribute counts for nothing, so it does not lift the limit on a scan either.
      own = null;
      if (!granted) {
        server.counts.deniedHigh.increment();
        chosen = ruled == null ? Priority.NORMAL : ruled;
      }
    }
    Tag tag = tags.getOrDefault(chosen, Tag.NONE);
    if (deadline != null && deadline.isPresent()) {
      tag = tag.withDeadline(deadline.get());
    } else if (rule != null && rule.deadline().isPresent()) {
      tag = tag.withDeadline(rule.deadline().get());
    }
    boolean drops =
        own == null && chosen == Priority.HIGH && !scan.isGetScan() && !table.isMetaTable();
    return new ScannerPriority(this, tag, drops ? scanHighBytes : Long.MAX_VALUE);
  }

  /** Counts a high read of an HFile block, and logs it if it was slow. */
  void highBlockRead(long nanos, @Nullable String file, long offset, int bytes, Object source) {
    server.counts.highBlockReads.increment();
    if (nanos >= server.policy().slowNanos) {
      server.slowRead(
          () ->
              String.format(
                  Locale.ROOT,
                  "Slow high read: %.1f ms for table %s, %d bytes at %d of %s, from %s.",
                  nanos / 1e6,
                  table.getTableName(),
                  bytes,
                  offset,
                  file,
                  source));
    }
  }

  private Policy.ForTable policy() {
    Policy.ForTable known = policy;
    if (!known.isOf(server.policy())) {
      known = server.policy().forTable(table);
      policy = known;
    }
    return known;
  }

  private static <T> @Nullable T attribute(Scan scan, Setting<T> setting)
      throws DoNotRetryIOException {
    byte[] value = scan.getAttribute(setting.key());
    if (value == null) {
      return null;
    }
    try {
      return setting.parse(setting.key(), new String(value, StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      throw new DoNotRetryIOException("attribute " + e.getMessage());
    }
  }
}
