package dev.headway.bench.replay.trace;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column holds what, and in which unit. Of two columns with one role, the first counts. */
final class Header {
  private final Map<Role, Integer> columns = new EnumMap<>(Role.class);
  private final List<String> names;

  Header(List<String> given) {
    names = given.stream().map(Role::plain).toList();
    for (String name : names) {
      Stream.of(Role.values())
          .filter(role -> role.isNamed(name))
          .findFirst()
          .ifPresent(role -> columns.putIfAbsent(role, names.indexOf(name)));
    }
    // A column named T holds the time for some, and the type for others.
    int letter = names.indexOf("t");
    if (letter >= 0 && !(has(Role.TIME) && hasOperation())) {
      columns.put(has(Role.TIME) ? Role.OPERATION : Role.TIME, letter);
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
    Integer column = columns.get(role);
    return column == null || column >= row.size() ? "" : row.get(column);
  }

  Role place() {
    return has(Role.OFFSET) ? Role.OFFSET : Role.SECTOR;
  }

  /** The units that the names give. */
  Units units() {
    Unit place = has(Role.OFFSET) ? unit(Role.OFFSET) : Unit.SECTORS;
    return new Units(unit(Role.TIME), place, unit(Role.SIZE));
  }

  private @Nullable Unit unit(Role role) {
    return role.unitIn(field(role, names));
  }

  private boolean hasOperation() {
    return Stream.of(Role.OPERATION, Role.IS_WRITE, Role.IS_READ, Role.READ_BIT, Role.ACTION)
        .anyMatch(this::has);
  }
}
