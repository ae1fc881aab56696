package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The values on a table and its families, read once. A bad one counts as its default. */
final class TableValues {
  private static final List<Setting<?>> OF_A_TABLE =
      Arrays.asList(ClientSettings.PRIORITY, ClientSettings.DEADLINE, Settings.SCAN_HIGH_BYTES);
  private static final List<Setting<?>> OF_A_FAMILY =
      Collections.singletonList(ClientSettings.PRIORITY);

  final long scanHighBytes;
  final Optional<Duration> deadline;

  /** A sentence for each value that cannot be used. */
  final List<String> badValues = new ArrayList<>();

  /** A sentence for each key that means nothing here. A later release may know it. */
  final List<String> unknownKeys = new ArrayList<>();

  /** What is marked, such as {@code orders high} and {@code orders/blobs low}. */
  final List<String> marks = new ArrayList<>();

  private final @Nullable Priority priority;
  private final Map<byte[], Priority> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Collection<byte[]> allFamilies;

  /** {@code settings} are the region's, which the table's values override. */
  TableValues(TableDescriptor table, Setting.Source settings) {
    String name = table.getTableName().getNameAsString();
    String place = "table " + name;
    Priority own = priorityIn(table::getValue, place, name);
    priority = own == null && table.isMetaTable() ? Priority.HIGH : own;
    scanHighBytes = valueOf(Settings.SCAN_HIGH_BYTES, settings, place);
    deadline = valueOf(ClientSettings.DEADLINE, table::getValue, place);
    checkKeys(textsOf(table.getValues()), OF_A_TABLE, place);
    allFamilies = table.getColumnFamilyNames();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      Map<String, String> values = textsOf(family.getValues());
      values.putAll(family.getConfiguration());
      String inFamily = place + ", family " + Values.quote(family.getNameAsString());
      Priority marked = priorityIn(values::get, inFamily, name + "/" + family.getNameAsString());
      if (marked != null) {
        families.put(family.getName(), marked);
      }
      checkKeys(values, OF_A_FAMILY, inFamily);
    }
  }

  boolean marksFamilies() {
    return !families.isEmpty();
  }

  /** The highest priority among the families that a read names; naming none is naming all. */
  @Nullable Priority priorityOf(Collection<byte[]> read) {
    boolean marked = priority != null;
    Priority highest = Priority.LOW;
    for (byte[] family : read.isEmpty() ? allFamilies : read) {
      Priority each = families.getOrDefault(family, priority);
      marked |= each != null;
      each = each == null ? Priority.NORMAL : each;
      highest = each.compareTo(highest) < 0 ? each : highest;
    }
    return marked ? highest : null;
  }

  /** The table's own. */
  @Nullable Priority priority() {
    return priority;
  }

  private @Nullable Priority priorityIn(Setting.Source values, String place, String name) {
    if (!ClientSettings.PRIORITY.isGivenIn(values)) {
      return null;
    }
    Priority given = valueOf(ClientSettings.PRIORITY, values, place);
    marks.add(name + " " + given);
    return given;
  }

  private <T> T valueOf(Setting<T> setting, Setting.Source from, String place) {
    try {
      return setting.in(from);
    } catch (IllegalArgumentException e) {
      badValues.add(place + ": " + e.getMessage());
      return setting.in(key -> null);
    }
  }

  private void checkKeys(Map<String, String> values, List<Setting<?>> settings, String place) {
    List<String> known = settings.stream().map(Setting::key).collect(Collectors.toList());
    for (String key : values.keySet()) {
      if (ClientSettings.isOurs(Values.strip(key)) && !known.contains(key)) {
        unknownKeys.add(
            place + ": " + Values.quote(key) + " is ignored: use " + String.join(", ", known));
      }
    }
  }

  private static Map<String, String> textsOf(Map<Bytes, Bytes> values) {
    Map<String, String> texts = new TreeMap<>();
    values.forEach((key, value) -> texts.put(key.toString(), value.toString()));
    return texts;
  }
}
