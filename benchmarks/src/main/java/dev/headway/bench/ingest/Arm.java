package dev.headway.bench.ingest;

import dev.headway.bench.harness.BenchOptions;
import java.util.List;

/** One configuration. All make the same puts. */
record Arm(String name, String meaning, boolean bulk, boolean agent) {
  static final Arm STOCK = new Arm("stock", "Puts beside bulk, no agent", true, false);
  static final Arm HEADWAY = new Arm("headway", "Puts beside bulk, default settings", true, true);

  // Stock ones first, so that the daemons restart only once.
  private static final List<Arm> ALL =
      List.of(new Arm("idle", "Puts alone, stock", false, false), STOCK, HEADWAY);

  static List<String> names() {
    return ALL.stream().map(Arm::name).toList();
  }

  /** The arms of these names, or all. Throws IllegalArgumentException for an unknown one. */
  static List<Arm> select(List<String> names) {
    List<String> wanted = BenchOptions.knownArms(names, names());
    return ALL.stream().filter(arm -> wanted.isEmpty() || wanted.contains(arm.name)).toList();
  }
}
