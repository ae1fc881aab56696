package dev.headway.bench.sync;

import dev.headway.bench.harness.BenchOptions;
import java.util.List;
import java.util.stream.Stream;

/**
 * One configuration of the scenario.
 *
 * @param steering the value of {@code headway.journal.steering}, or empty for stock Hadoop
 * @param bulk whether bulk streams run beside the writers
 */
record Arm(String name, String steering, boolean bulk) {
  static final Arm STOCK = new Arm("stock", "", false);
  static final Arm SSD_LOG = new Arm("ssd-log", "ssd", false);
  static final Arm SSD_LOG_BULK = new Arm("ssd-log-bulk", "ssd", true);

  /** It has no cluster, and so is not among the others. */
  static final String PREDICTOR = "predictor";

  static final List<Arm> ALL =
      List.of(
          STOCK,
          SSD_LOG,
          new Arm("mios-d", "mios-d", false),
          new Arm("mios-e", "mios-e", false),
          SSD_LOG_BULK,
          new Arm("mios-d-bulk", "mios-d", true),
          new Arm("mios-e-bulk", "mios-e", true));

  /** In the order of the report. */
  static List<String> names() {
    return Stream.concat(ALL.stream().map(Arm::name), Stream.of(PREDICTOR)).toList();
  }

  /** The names that were given. With none: all, or under --quick those with no bulk streams. */
  static List<String> select(List<String> names, boolean quick) {
    return names.isEmpty()
        ? names().stream().filter(name -> !quick || !name.endsWith("-bulk")).toList()
        : BenchOptions.knownArms(names, names());
  }

  boolean agent() {
    return !steering.isEmpty();
  }

  boolean usesHardDiskLogs() {
    return steering.startsWith("mios");
  }

  String meaning() {
    String where =
        switch (steering) {
          case "" -> "Stock syncs to the block files";
          case "ssd" -> "The journal, with its log on the SSD alone";
          case "mios-d" -> "The journal; hard disks take records while the SSD's queue is long";
          default -> "The journal; hard disks also take the records that they would write fast";
        };
    return where + (bulk ? "; beside bulk streams" : "");
  }
}
