package dev.headway.bench.objective;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;
import static dev.headway.bench.report.Column.P99;

import dev.headway.bench.priority.PriorityArm.Setup;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Point;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Plot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table and the charts of the scenario {@code objective}. */
final class ObjectiveLayout {
  static final String LIMIT = "limit";
  static final String IN_TIME = "in_time_percent";
  static final String REPORTED = "reported_in_time_percent";

  private static final String SHARE = "bulk_percent";

  private ObjectiveLayout() {}

  static Layout layout() {
    Layout layout =
        new Layout(P95, P99, BULK, ERRORS)
            .table(
                "Figures",
                "Latency is a Get's, from its intended start. In time is the part of the Gets that"
                    + " kept to the objective, and reported is what the DataNode's status said of"
                    + " its own reads. Of alone is the bulk load's speed against bulk-alone.",
                ObjectiveLayout::withShares,
                new Column("ops", "", "samples", 0),
                ERRORS,
                P50,
                P95,
                P99,
                new Column("in time", "%", IN_TIME, 1),
                new Column("reported", "%", REPORTED, 1),
                BULK,
                new Column("of alone", "%", SHARE, 0));
    for (int rate : ObjectiveArm.RATES) {
      layout.compare("none-" + rate, "idle-" + rate, P95, P99);
      layout.plots((arms, device) -> plot(rate, withShares(arms), device));
    }
    return layout;
  }

  private static List<ArmResult> withShares(List<ArmResult> arms) {
    double alone = ArmResult.soundFigure(arms, ObjectiveArm.ALONE, BULK.path());
    return arms.stream()
        .map(
            arm -> {
              Map<String, Object> figures = new LinkedHashMap<>(arm.figures());
              if (alone > 0) {
                arm.figure(BULK.path()).ifPresent(own -> figures.put(SHARE, 100 * own / alone));
              }
              return new ArmResult(arm.name(), arm.meaning(), figures, arm.notes());
            })
        .toList();
  }

  private static List<Plot> plot(int rate, List<ArmResult> arms, String device) {
    Map<String, Point> stock = points(rate, Setup.STOCK, arms);
    Map<String, Point> headway = points(rate, Setup.PLAIN, arms);
    if (headway.isEmpty()) {
      return List.of();
    }
    List<Point> limit =
        ArmResult.sound(arms, ObjectiveArm.ALONE).map(arm -> limit(rate, arm)).orElse(List.of());
    Axis p99 =
        Axis.logarithmic(
            "p99 in milliseconds (log scale), on " + device,
            Stream.of(stock.values(), headway.values(), limit)
                .flatMap(points -> points.stream())
                .mapToDouble(Point::x));
    Chart chart = new Chart(p99, Axis.linear("Bulk, % of its speed alone", 100), 260);
    if (!limit.isEmpty()) {
      chart.line("simulated limit", LatencyPlot.colour("idle", 0), limit);
    }
    chart.series("stock", LatencyPlot.colour("stock", 0), List.copyOf(stock.values()), false);
    chart.series("headway", LatencyPlot.colour("headway", 0), List.copyOf(headway.values()), false);
    headway.forEach((name, point) -> chart.label(point, name.split("-", 2)[0]));
    return List.of(new Plot(rate + " reads a second", chart.svg()));
  }

  /** By name, the arms that have enough reads for a p99. */
  private static Map<String, Point> points(int rate, Setup setup, List<ArmResult> arms) {
    Map<String, Point> points = new LinkedHashMap<>();
    for (ObjectiveArm arm : ObjectiveArm.ALL) {
      double p99 = ArmResult.soundFigure(arms, arm.name(), P99.path());
      double share = ArmResult.soundFigure(arms, arm.name(), SHARE);
      if (arm.setup() == setup
          && arm.rates().equals(List.of(rate))
          && Double.isFinite(p99 + share)) {
        points.put(arm.name(), new Point(p99, share));
      }
    }
    return points;
  }

  private static List<Point> limit(int rate, ArmResult alone) {
    List<Double> p99s = alone.series(LIMIT + "." + rate + "." + Limit.P99);
    List<Double> percents = alone.series(LIMIT + "." + rate + "." + Limit.BULK);
    return IntStream.range(0, p99s.size())
        .mapToObj(i -> new Point(p99s.get(i), percents.get(i)))
        .toList();
  }
}
