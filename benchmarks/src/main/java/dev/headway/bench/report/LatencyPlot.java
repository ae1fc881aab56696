package dev.headway.bench.report;

import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Point;
import java.util.List;
import java.util.stream.IntStream;

/** Cumulative latency distributions on a logarithmic axis. */
public final class LatencyPlot {
  /** The figure that is plotted: the latency at each whole percent from 0 to 100. */
  public static final String CURVE = "ms_by_percent";

  // Okabe and Ito's colours, which colour-blind readers can tell apart.
  private static final List<String> COLOURS =
      List.of("#555555", "#d55e00", "#e69f00", "#cc79a7", "#56b4e9", "#009e73", "#0072b2");

  private LatencyPlot() {}

  /** One plot of the arms that have the curve, or none. */
  public static List<Plot> of(String title, List<ArmResult> all, String deviceLabel) {
    List<ArmResult> arms = all.stream().filter(arm -> !arm.series(CURVE).isEmpty()).toList();
    if (arms.isEmpty()) {
      return List.of();
    }
    Axis latency =
        Axis.logarithmic(
            "Milliseconds (log scale), on " + deviceLabel,
            arms.stream().flatMap(arm -> arm.series(CURVE).stream()).mapToDouble(ms -> ms));
    Chart chart = new Chart(latency, Axis.linear("Operations done by then, %", 100), 300);
    for (ArmResult arm : arms) {
      List<Double> ms = arm.series(CURVE);
      chart.line(
          arm.name(),
          colour(arm.name(), arms.indexOf(arm)),
          IntStream.range(0, ms.size()).mapToObj(at -> new Point(ms.get(at), at)).toList());
    }
    return List.of(new Plot(title, chart.svg()));
  }

  /** The three arms that most plots share keep their colours from plot to plot. */
  public static String colour(String arm, int place) {
    return switch (arm.split("-", 2)[0]) {
      case "idle" -> COLOURS.get(0);
      case "stock" -> COLOURS.get(1);
      case "headway" -> COLOURS.get(6);
      default -> COLOURS.get(2 + (place + 2) % 4);
    };
  }
}
