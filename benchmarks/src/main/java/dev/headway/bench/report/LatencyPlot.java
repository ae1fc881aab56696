package dev.headway.bench.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Cumulative latency distributions on a logarithmic axis, as SVG. */
public final class LatencyPlot {
  private static final int LEFT = 56;
  private static final int RIGHT = 740;
  private static final int TOP = 14;
  private static final int BOTTOM = 314;
  private static final int MOST_POINTS = 500;
  private static final double LEAST_MS = 0.01;

  // Okabe and Ito's colours, which colour-blind readers can tell apart.
  private static final List<String> COLOURS =
      List.of("#555555", "#d55e00", "#e69f00", "#cc79a7", "#56b4e9", "#009e73", "#0072b2");

  private final StringBuilder svg = new StringBuilder();
  private final int firstDecade;
  private final int lastDecade;

  private LatencyPlot(List<ArmResult> arms) {
    DoubleSummaryStatistics decades =
        arms.stream()
            .flatMap(arm -> arm.latenciesMs().stream())
            .mapToDouble(LatencyPlot::decade)
            .summaryStatistics();
    firstDecade = (int) Math.floor(decades.getMin());
    lastDecade = Math.max(firstDecade + 1, (int) Math.ceil(decades.getMax()));
  }

  /** Plots arms that each have at least one latency. */
  public static String render(List<ArmResult> arms, String deviceLabel) {
    LatencyPlot plot = new LatencyPlot(arms);
    plot.add("<svg viewBox='0 0 900 364' role='img' aria-label='Latency distributions'>");
    plot.axes(deviceLabel);
    for (int i = 0; i < arms.size(); i++) {
      plot.curve(arms.get(i), i, colour(arms.get(i).name(), i));
    }
    plot.add("</svg>");
    return plot.svg.toString();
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

  private void axes(String deviceLabel) {
    for (int percent : new int[] {0, 25, 50, 75, 95, 100}) {
      double y = y(percent / 100.0);
      add("<path class='grid' d='M%d %.1fH%d'/>", LEFT, y, RIGHT);
      add("<text x='%d' y='%.1f' text-anchor='end'>%d%%</text>", LEFT - 8, y + 4, percent);
    }
    for (int decade = firstDecade; decade <= lastDecade; decade++) {
      for (int step : decade == lastDecade ? new int[] {1} : new int[] {1, 2, 5}) {
        BigDecimal ms = BigDecimal.valueOf(step).scaleByPowerOfTen(decade);
        double x = x(ms.doubleValue());
        add("<path class='grid' d='M%.1f %dV%d'/>", x, TOP, BOTTOM);
        add(
            "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
            x, BOTTOM + 18, ms.toPlainString());
      }
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>Share of operations done within this many"
            + " milliseconds (log scale), on %s</text>",
        (LEFT + RIGHT) / 2, BOTTOM + 42, escapeHtml4(deviceLabel));
  }

  private void curve(ArmResult arm, int place, String colour) {
    List<Double> latencies = arm.latenciesMs();
    int points = Math.min(latencies.size(), MOST_POINTS);
    add("<path class='curve' stroke='%s' d='M%.1f %d", colour, x(latencies.get(0)), BOTTOM);
    for (long point = 1; point <= points; point++) {
      int rank = (int) (point * latencies.size() / points);
      add("H%.1fV%.1f", x(latencies.get(rank - 1)), y((double) rank / latencies.size()));
    }
    add("'/>");
    int y = TOP + 10 + 22 * place;
    add("<path class='curve' stroke='%s' d='M%d %dh22'/>", colour, RIGHT + 16, y);
    add("<text x='%d' y='%d'>%s</text>", RIGHT + 44, y + 4, escapeHtml4(arm.name()));
  }

  private static double decade(double ms) {
    return Math.log10(Math.max(ms, LEAST_MS));
  }

  private double x(double ms) {
    return LEFT + (RIGHT - LEFT) * (decade(ms) - firstDecade) / (lastDecade - firstDecade);
  }

  private static double y(double share) {
    return BOTTOM - (BOTTOM - TOP) * share;
  }

  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values));
  }
}
