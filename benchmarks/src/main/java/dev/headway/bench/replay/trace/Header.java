package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Units.Amount;
import dev.headway.bench.replay.trace.Units.Time;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column holds what, and in which unit. Of two columns with one role, the first counts. */
final class Header {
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
    // A column named T holds the time for some, and the type for others.
    int letter = names.stream().map(Role::plain).toList().indexOf("t");
    if (letter >= 0 && !(has(Role.TIME) && hasOperation())) {
      columns.put(has(Role.TIME) ? Role.OPERATION : Role.TIME, new Column(letter, ""));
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
    if (!hasOperation()) {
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

  /** The units that the names give. */
  Units units() {
    String time = unit(Role.TIME);
    return new Units(
        time.isEmpty() ? null : Time.named(time),
        has(Role.OFFSET) ? amount(Role.OFFSET) : Amount.SECTORS,
        amount(Role.SIZE));
  }

  private @Nullable Amount amount(Role role) {
    return unit(role).isEmpty() ? null : Amount.named(unit(role));
  }

  private String unit(Role role) {
    return Objects.requireNonNull(columns.get(role)).unit();
  }

  private boolean hasOperation() {
    return Stream.of(Role.OPERATION, Role.IS_WRITE, Role.IS_READ, Role.READ_BIT, Role.ACTION)
        .anyMatch(this::has);
  }
}
