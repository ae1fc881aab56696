package dev.headway.bench.replay.trace;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which column holds what, and in which unit. Of two columns with one role, the first counts. */
final class Header {
  private static final long SECONDS_IN_2001 = 1_000_000_000;

  private record Column(int index, String unit) {}

  private final Map<Role, Column> columns = new EnumMap<>(Role.class);

  Header(List<String> names) {
    for (int index = 0; index < names.size(); index++) {
      for (Role role : Role.values()) {
        String unit = role.unitIn(names.get(index));
        if (unit != null) {
          columns.putIfAbsent(role, new Column(index, unit));
          break;
        }
      }
    }
  }

  /** The columns that a trace needs and this lacks, each with a name that would do. */
  List<String> missing() {
    List<String> missing = new ArrayList<>();
    if (!has(Role.TIME)) {
      missing.add("the time (time_s, time_ms, time_us or time_ns)");
    }
    if (!has(Role.OFFSET) && !has(Role.SECTOR)) {
      missing.add("the place (lba or offset_bytes)");
    }
    if (!has(Role.SIZE)) {
      missing.add("the size (size_bytes or size_sectors)");
    }
    if (Stream.of(Role.OPERATION, Role.IS_WRITE, Role.IS_READ, Role.READ_BIT, Role.ACTION)
        .noneMatch(this::has)) {
      missing.add("the operation (op or is_write)");
    }
    return missing;
  }

  boolean has(Role role) {
    return columns.containsKey(role);
  }

  /** The role's field, which is empty if the header or the row lacks it. */
  String field(Role role, List<String> row) {
    Column column = columns.get(role);
    return column == null || column.index() >= row.size() ? "" : row.get(column.index());
  }

  Role place() {
    return has(Role.OFFSET) ? Role.OFFSET : Role.SECTOR;
  }

  long placeUnitBytes() {
    return has(Role.OFFSET) ? unitBytes(unit(Role.OFFSET)) : Numbers.SECTOR_BYTES;
  }

  /** Beside an LBA, a size with no unit is in sectors if any of the sample cannot be in bytes. */
  long sizeUnitBytes(List<List<String>> sample, Consumer<String> notes) {
    if (!unit(Role.SIZE).isEmpty() || placeUnitBytes() == 1) {
      return unitBytes(unit(Role.SIZE));
    }
    boolean sectors =
        numbers(Role.SIZE, sample).anyMatch(size -> size.longValue() % Numbers.SECTOR_BYTES != 0);
    notes.accept(
        "Sizes have no unit, and were read as "
            + (sectors ? "sectors" : "bytes")
            + ". To choose, name the column size_bytes or size_sectors.");
    return sectors ? Numbers.SECTOR_BYTES : 1;
  }

  /** A time with no unit is in seconds, unless it is as large as a Unix or Windows time. */
  long timeUnitNanos(List<List<String>> sample, Consumer<String> notes) {
    String unit = unit(Role.TIME);
    BigDecimal first = numbers(Role.TIME, sample).findFirst().orElse(null);
    if (unit.isEmpty() && first != null) {
      double epochs = first.doubleValue() / SECONDS_IN_2001;
      unit = epochs < 1e3 ? "s" : epochs < 1e6 ? "ms" : epochs < 1e8 ? "us" : "100ns";
      unit = epochs < 1e9 ? unit : "ns";
      notes.accept(
          "Times have no unit, and were read as "
              + (unit.equals("s") ? "seconds" : unit)
              + ". To choose, name the column time_s, time_ms, time_us or time_ns.");
    }
    if (unit.equals("100ns")) {
      return 100;
    }
    if (unit.startsWith("n")) {
      return 1;
    }
    if (unit.startsWith("u") || unit.startsWith("micro")) {
      return 1000;
    }
    return unit.startsWith("m") ? 1_000_000 : Numbers.SECOND_NANOS;
  }

  private Stream<BigDecimal> numbers(Role role, List<List<String>> sample) {
    return sample.stream()
        .map(row -> field(role, row).replace(',', '.'))
        .filter(Numbers::isNumber)
        .map(BigDecimal::new);
  }

  private String unit(Role role) {
    return Objects.requireNonNull(columns.get(role)).unit();
  }

  private static long unitBytes(String unit) {
    return switch (unit) {
      case "sector", "sectors", "blocks" -> Numbers.SECTOR_BYTES;
      case "kb", "kib" -> 1024;
      default -> 1;
    };
  }
}
