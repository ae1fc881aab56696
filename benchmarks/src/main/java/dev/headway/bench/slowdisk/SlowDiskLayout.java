package dev.headway.bench.slowdisk;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Span;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Plot;
import java.util.List;

/** How the scenario's figures are shown. */
final class SlowDiskLayout {
  private static final Column HEALTHY = p95In(Stage.HEALTHY);
  private static final Column SLOW = p95In(Stage.SLOW);
  private static final Column FROZEN = p95In(Stage.FROZEN);

  private SlowDiskLayout() {}

  static Layout layout() {
    Layout layout =
        new Layout(HEALTHY, SLOW, FROZEN, ERRORS)
            .caveat("No physical disk can be told to slow down, so the scenario has no --hdd.")
            .table(
                "Figures",
                "The p95 of the Gets that were due while all disks were healthy, and from 5 s after"
                    + " the nearest one became ten times slower, or froze. Bulk MB/s is that of all"
                    + " three disks while they were healthy.",
                HEALTHY,
                SLOW,
                FROZEN,
                BULK.in(Stage.HEALTHY.key()),
                ERRORS)
            .table(
                "Stages",
                "The stages that end in -ing are the first 5 s after a change. Elsewhere is the"
                    + " share of high reads that another DataNode than the nearest served. Flagged"
                    + " is how often a disk was found slow or frozen.",
                arms -> ArmResult.parts(arms, "", Stage.keys()),
                new Column("Gets", "", "samples", 0),
                P50,
                P95,
                new Column("slowest", "ms", "max_ms", 0),
                new Column("elsewhere", "%", "elsewhere_percent", 1),
                new Column("flagged", "", "disks_flagged", 0),
                BULK);
    for (String load : List.of("", SlowDiskArm.QUIET)) {
      layout.compare("headway" + load, "hedged" + load, HEALTHY, SLOW, FROZEN);
      layout.compare("headway" + load, "stock" + load, HEALTHY, SLOW, FROZEN);
    }
    return layout
        .plots((arms, device) -> overTime("beside bulk streams", true, arms, device))
        .plots((arms, device) -> overTime("with no bulk streams", false, arms, device));
  }

  private static Column p95In(Stage stage) {
    return new Column(stage.key() + " p95", "ms", stage.key() + ".p95_ms", 1);
  }

  private static List<Plot> overTime(
      String load, boolean bulk, List<ArmResult> all, String device) {
    List<ArmResult> arms =
        all.stream()
            .filter(arm -> arm.name().endsWith(SlowDiskArm.QUIET) != bulk)
            .filter(arm -> !arm.series(Measurement.OVER_TIME).isEmpty())
            .toList();
    if (arms.isEmpty()) {
      return List.of();
    }
    Chart chart =
        new Chart(
            Axis.linear("Seconds, on " + device, (double) Stage.total().toSeconds()),
            Axis.logarithmic(
                "p95 of each second's Gets, ms",
                arms.stream()
                    .flatMap(arm -> arm.series(Measurement.OVER_TIME).stream())
                    .mapToDouble(ms -> ms)
                    .filter(ms -> ms > 0)),
            240);
    chart.lane("ten times slower", "#8a8a8a", between(Stage.HEALTHY, Stage.SLOW));
    chart.lane("frozen", "#8a8a8a", between(Stage.MENDED, Stage.FROZEN));
    for (ArmResult arm : arms) {
      chart.steps(
          arm.name(), LatencyPlot.colour(arm.name(), 2), 1, arm.series(Measurement.OVER_TIME));
    }
    return List.of(new Plot("Latency over time, " + load, chart.svg()));
  }

  private static List<Span> between(Stage before, Stage last) {
    return List.of(new Span((double) before.end().toSeconds(), (double) last.end().toSeconds()));
  }
}
