package dev.headway.bench.shortest;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.headway.bench.report.ArmResult;
import java.util.List;
import java.util.Locale;

/** The jobs' shares of the disk through one arm, stacked, as SVG. */
final class JobsPlot {
  private static final int LEFT = 56;
  private static final int WIDTH = 680;
  private static final int TOP = 14;
  private static final int HEIGHT = 160;
  private static final int TICKS = 6;
  private static final List<String> COLOURS = List.of("#0072b2", "#009e73", "#d55e00");

  private JobsPlot() {}

  /** {@code longestSeconds} is the same for all arms, so that their plots line up. */
  static String render(ArmResult arm, double longestSeconds, String deviceLabel) {
    int tickSeconds = (int) Math.ceil(longestSeconds / TICKS / 5) * 5;
    double perSecond = (double) WIDTH / (TICKS * tickSeconds);
    int bottom = TOP + HEIGHT;
    StringBuilder svg =
        new StringBuilder("<svg viewBox='0 0 900 224' role='img' aria-label='Shares of the disk'>");
    for (int percent = 0; percent <= 100; percent += 50) {
      int y = bottom - HEIGHT * percent / 100;
      svg.append(format("<path class='grid' d='M%d %dh%d'/>", LEFT, y, WIDTH));
      svg.append(text(LEFT - 8, y + 4, "end", percent + "%"));
    }
    for (int second = 0; second <= TICKS * tickSeconds; second += tickSeconds) {
      svg.append(text(LEFT + second * perSecond, bottom + 18, "middle", second + " s"));
    }
    double[] below = new double[arm.series("jobs.long.disk_percent").size()];
    for (Size size : Size.values()) {
      String colour = COLOURS.get(size.ordinal());
      List<Double> percents = arm.series("jobs." + size.label() + ".disk_percent");
      double width = Measurement.STEP_SECONDS * perSecond;
      svg.append("<path opacity='.8' fill='").append(colour).append("' d='");
      for (int i = 0; i < percents.size(); i++) {
        double height = Math.min(HEIGHT - below[i], HEIGHT * percents.get(i) / 100);
        svg.append(
            format(
                "M%.1f %.1fv%.1fh%.2fv%.1fz",
                LEFT + i * width, bottom - below[i], -height, width, height));
        below[i] += height;
      }
      double ended = arm.figure("jobs." + size.label() + ".ended_s").orElse(0);
      int y = TOP + 10 + 22 * size.ordinal();
      svg.append(
          format(
              "'/><path class='curve' stroke='%s' d='M%.1f %dv%dM%d %dh14'/>",
              colour, LEFT + ended * perSecond, TOP - 10, HEIGHT + 14, LEFT + WIDTH + 12, y));
      svg.append(
          text(LEFT + WIDTH + 32, y + 4, "start", format("%s ends, %.0f s", size.label(), ended)));
    }
    String caption =
        "Each job's share of the time of " + deviceLabel + ", from the first submission";
    return svg.append(text(LEFT + WIDTH / 2.0, bottom + 42, "middle", caption))
        .append("</svg>")
        .toString();
  }

  private static String text(double x, double y, String anchor, String text) {
    return format(
        "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escapeHtml4(text));
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
