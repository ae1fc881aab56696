package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import dev.headway.settings.Values;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What a table's descriptor asks for, read once, and what follows for each read of the table. */
final class TablePriority {
  private final TableDescriptor table;
  private final @Nullable Priority priority;
  private final long scanHighBytes;
  // Made here, with the table's deadline, so that a Get makes no tag and no text.
  private final Map<Priority, Tag> tags = new EnumMap<>(Priority.class);

  /** A bad value is described to {@code onBadValue}, and its default is used. */
  TablePriority(TableDescriptor table, Setting.Source settings, Consumer<String> onBadValue) {
    this.table = table;
    Consumer<String> inThisTable =
        problem -> onBadValue.accept("table " + table.getTableName() + ": " + problem);
    String text = table.getValue(Settings.PRIORITY.key());
    if (text != null && !Values.strip(text).isEmpty()) {
      priority = valueOf(Settings.PRIORITY, table::getValue, inThisTable);
    } else {
      priority = table.isMetaTable() ? Priority.HIGH : null;
    }
    scanHighBytes = valueOf(Settings.SCAN_HIGH_BYTES, settings, inThisTable);
    Optional<Duration> deadline = valueOf(Settings.DEADLINE, table::getValue, inThisTable);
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
   * @throws DoNotRetryIOException if an attribute has a bad value
   */
  @Nullable ScannerPriority of(Scan scan) throws DoNotRetryIOException {
    Priority own = attribute(scan, Settings.PRIORITY);
    Optional<Duration> deadline = attribute(scan, Settings.DEADLINE);
    Priority chosen = own == null ? priority : own;
    if (chosen == null) {
      return null;
    }
    Tag tag = tags.getOrDefault(chosen, Tag.NONE);
    if (deadline != null && deadline.isPresent()) {
      tag = tag.withDeadline(deadline.get());
    }
    boolean drops =
        own == null && chosen == Priority.HIGH && !scan.isGetScan() && !table.isMetaTable();
    return new ScannerPriority(tag, drops ? scanHighBytes : Long.MAX_VALUE);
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
