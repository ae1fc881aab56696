package dev.headway.bench.report;

import java.util.List;

/**
 * A figure as reports show it.
 *
 * @param unit empty for a plain count
 * @param path where it is in an arm's figures
 * @param scale what the stored figure is multiplied by, to give that unit
 */
public record Column(String name, String unit, String path, int decimals, double scale) {
  /** Failed operations. */
  public static final Column ERRORS = new Column("errors", "", "errors", 0);

  /** The mean latency. */
  public static final Column MEAN = new Column("mean", "ms", "mean_ms", 1);

  /** The median latency. */
  public static final Column P50 = new Column("p50", "ms", "p50_ms", 1);

  /** The 95th percentile of latency. */
  public static final Column P95 = new Column("p95", "ms", "p95_ms", 1);

  /** The 99th percentile of latency. */
  public static final Column P99 = new Column("p99", "ms", "p99_ms", 1);

  /** The bulk load's bytes that reached the disk. */
  public static final Column BULK = new Column("bulk", "MB/s", "bulk_mb_s", 0);

  /** How busy the cores were. */
  public static final Column CPU = new Column("CPU", "%", "cpu_busy_percent", 0);

  /** For how much of the time the disk had a command outstanding. */
  public static final Column DISK = new Column("disk", "%", "disk_busy_percent", 0);

  /** The jumps between the disk's commands. */
  public static final Column SEEKS = new Column("seeks", "", "seeks", 0);

  /** A figure that is stored in the unit in which it is shown. */
  public Column(String name, String unit, String path, int decimals) {
    this(name, unit, path, decimals, 1);
  }

  /** The same figure in a nested map. */
  public Column in(String key) {
    return new Column(name, unit, key + "." + path, decimals, scale);
  }

  String heading() {
    return (name + " " + unit).strip();
  }

  /** The arm's figure, with its range if the arm was repeated, or a dash if it has none. */
  String cell(ArmResult arm) {
    if (arm.figure(path).isEmpty()) {
      return "-";
    }
    String median = Table.number(scale * arm.figure(path).getAsDouble(), decimals);
    List<String> range =
        arm.series(Medians.SPREAD + "." + path).stream()
            .map(end -> Table.number(scale * end, decimals))
            .distinct()
            .toList();
    return range.size() < 2 ? median : median + " (" + String.join(" to ", range) + ")";
  }
}
