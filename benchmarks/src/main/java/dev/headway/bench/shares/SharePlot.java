package dev.headway.bench.shares;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.headway.bench.report.ArmResult;
import java.util.List;
import java.util.Locale;

/** Each tenant's share of disk time through one arm, as SVG. */
final class SharePlot {
  private static final int LEFT = 56;
  private static final int RIGHT = 740;
  private static final int TOP = 14;
  private static final int BOTTOM = 194;
  private static final List<String> COLOURS = List.of("#d55e00", "#009e73", "#0072b2");

  private final StringBuilder svg = new StringBuilder();
  private final int seconds;

  private SharePlot(int seconds) {
    this.seconds = seconds;
  }

  /** Plots an arm in which all tenants ran. */
  static String render(ArmResult arm, String deviceLabel) {
    SharePlot plot = new SharePlot(arm.series("fairness_by_window").size() * Arm.WINDOW_SECONDS);
    plot.add("<svg viewBox='0 0 900 244' role='img' aria-label='Shares of disk time'>");
    plot.axes(deviceLabel);
    Tenant[] tenants = Tenant.values();
    for (int i = 0; i < tenants.length; i++) {
      plot.tenant(arm, tenants[i], i);
    }
    plot.add("</svg>");
    return plot.svg.toString();
  }

  private void axes(String deviceLabel) {
    for (int percent = 0; percent <= 100; percent += 25) {
      add("<path class='grid' d='M%d %.1fH%d'/>", LEFT, y(percent), RIGHT);
      add("<text x='%d' y='%.1f' text-anchor='end'>%d%%</text>", LEFT - 8, y(percent) + 4, percent);
    }
    for (int second = 0; second <= seconds; second += Arm.WINDOW_SECONDS) {
      add("<path class='grid' d='M%.1f %dV%d'/>", x(second), TOP, BOTTOM);
      add("<text x='%.1f' y='%d' text-anchor='middle'>%d s</text>", x(second), BOTTOM + 18, second);
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>Share of disk time on %s: by 10 s window (thick),"
            + " by second (thin) and wanted (dashed)</text>",
        (LEFT + RIGHT) / 2, BOTTOM + 42, escapeHtml4(deviceLabel));
  }

  private void tenant(ArmResult arm, Tenant tenant, int place) {
    String colour = COLOURS.get(place);
    String key = "tenants." + tenant.label() + ".";
    steps(arm.series(key + "percent_by_second"), colour, "opacity='.35'");
    steps(
        List.of(arm.figure(key + "wanted_percent").orElseThrow()),
        colour,
        "stroke-dasharray='5 4'");
    steps(arm.series(key + "percent_by_window"), colour, "class='curve'");
    int y = TOP + 10 + 22 * place;
    add("<path class='curve' stroke='%s' d='M%d %dh22'/>", colour, RIGHT + 16, y);
    add(
        "<text x='%d' y='%d'>%s, weight %d</text>",
        RIGHT + 44, y + 4, tenant.label(), tenant.weight());
  }

  private void steps(List<Double> percents, String colour, String style) {
    add("<path fill='none' stroke='%s' %s d='M%d %.1f", colour, style, LEFT, y(percents.get(0)));
    for (int i = 0; i < percents.size(); i++) {
      add("V%.1fH%.1f", y(percents.get(i)), x((i + 1.0) * seconds / percents.size()));
    }
    add("'/>");
  }

  private double x(double second) {
    return LEFT + (RIGHT - LEFT) * second / seconds;
  }

  private static double y(double percent) {
    return BOTTOM - (BOTTOM - TOP) * percent / 100;
  }

  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values));
  }
}
