package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Units.Amount;
import dev.headway.bench.replay.trace.Units.Time;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The units that were assumed for a trace. Each gets a note, and holds for all of its files. */
final class Assumptions {
  private final Map<String, String> unitByOption = new HashMap<>();
  private final Consumer<String> notes;

  Assumptions(Consumer<String> notes) {
    this.notes = notes;
  }

  /** The reason is empty where nothing in the trace speaks for the unit, or against it. */
  Time time(Time unit, String reason) {
    assume("Times", "--time-unit", unit.label, reason);
    return unit;
  }

  Amount offset(Amount unit, String reason) {
    assume("Offsets", "--offset-unit", unit.label, reason);
    return unit;
  }

  Amount size(Amount unit, String reason) {
    assume("Sizes", "--size-unit", unit.label, reason);
    return unit;
  }

  private void assume(String column, String option, String unit, String reason) {
    String before = unitByOption.putIfAbsent(option, unit);
    if (before == null) {
      notes.accept(
          "%s have no unit, and were read as %s%s. To choose, give %s."
              .formatted(column, unit, reason.isEmpty() ? "" : ", since " + reason, option));
    } else if (!before.equals(unit)) {
      throw new UnreadableException(
          "it looks like %s, and the file before it like %s: give %s"
              .formatted(unit, before, option));
    }
  }
}
