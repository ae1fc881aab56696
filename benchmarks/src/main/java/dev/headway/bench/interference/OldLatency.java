package dev.headway.bench.interference;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows latency beside bulk speed, and each arm against its baselines. */
final class OldLatency implements OldLayout {
  private static final String KEY =
      "Latency counts from each operation's intended start. cmds/read is disk commands per read:"
          + " 1 or more shows that no cache served it. Bulk MB/s counts bytes that reached the"
          + " disk, and read and write are its parts.";

  private static final List<Column> COLUMNS =
      List.of(
          new Column(
              "ops", arm -> arm.figure(arm.figure("puts").isPresent() ? "puts" : "reads"), 0),
          Column.of("errors", "errors", 0),
          Column.of("ops/s", "achieved_per_s", 1),
          Column.of("mean ms", "mean_ms", 1),
          Column.of("p50 ms", "p50_ms", 1),
          Column.of("p95 ms", "p95_ms", 1),
          Column.of("p99 ms", "p99_ms", 1),
          Column.of("cmds/read", "disk_commands_per_read", 2),
          Column.of("bulk MB/s", "bulk_mb_s", 0),
          Column.of("read", "bulk_read_mb_s", 0),
          Column.of("write", "bulk_write_mb_s", 0));

  @Override
  public String summary(ArmResult arm) {
    List<String> parts = new ArrayList<>();
    arm.figure("mean_ms").ifPresent(ms -> parts.add("mean " + number(ms, 1) + " ms"));
    arm.figure("p95_ms").ifPresent(ms -> parts.add("p95 " + number(ms, 1) + " ms"));
    arm.figure("bulk_mb_s").ifPresent(mb -> parts.add("bulk " + Math.round(mb) + " MB/s"));
    arm.figure("errors").ifPresent(errors -> parts.add(Math.round(errors) + " errors"));
    return String.join(", ", parts);
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    return List.of(Table.of("Figures", KEY, COLUMNS, arms));
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return LatencyPlot.of("Distribution of read latency", arms, deviceLabel);
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    for (ArmResult arm : arms) {
      List<String> parts = new ArrayList<>();
      for (String name : List.of("idle", "stock")) {
        arms.stream()
            .filter(other -> other.name().equals(name) && !name.equals(arm.name()))
            .filter(other -> arm.ranAsClaimed() && other.ranAsClaimed())
            .forEach(other -> compare(arm, other, parts));
      }
      if (!parts.isEmpty()) {
        sentences.add(arm.name() + ": " + String.join("; ", parts));
      }
    }
    return sentences;
  }

  private static void compare(ArmResult arm, ArmResult other, List<String> parts) {
    double mean = ratio(arm, other, "mean_ms");
    double p95 = ratio(arm, other, "p95_ms");
    double bulk = ratio(arm, other, "bulk_mb_s");
    if (Math.min(mean, p95) > 0 && Math.max(mean, p95) < 0.5) {
      parts.add(
          "mean " + times(1 / mean) + " and p95 " + times(1 / p95) + " below " + other.name());
    } else if (Double.isFinite(mean) && Double.isFinite(p95)) {
      parts.add("mean " + times(mean) + " and p95 " + times(p95) + " of " + other.name());
    }
    if (Double.isFinite(bulk)) {
      parts.add("bulk " + number(100 * bulk, 0) + "% of " + other.name());
    }
  }

  private static double ratio(ArmResult arm, ArmResult other, String figure) {
    return arm.figure(figure).orElse(Double.NaN) / other.figure(figure).orElse(Double.NaN);
  }

  private static String times(double ratio) {
    return number(ratio, ratio < 10 ? 2 : 0) + "x";
  }
}
