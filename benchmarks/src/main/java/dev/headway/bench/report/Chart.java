package dev.headway.bench.report;

import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Dots and lines over two axes, under lanes that mark stretches of x, as SVG that stands alone. */
public final class Chart {
  private static final int WIDTH = 900;
  private static final int LEFT = 124;
  private static final int RIGHT = 770;
  private static final int LANE = 17;
  private static final int MOST_DOTS = 2000;

  /** A place in the axes' own units. */
  public record Point(double x, double y) {}

  /** A stretch of x. */
  public record Span(double from, double to) {}

  /** An axis whose ends are round numbers. */
  public record Axis(String label, List<Double> ticks, boolean logarithmic) {
    private static final double LEAST = 0.01;
    private static final int MOST_STEPS = 10;

    /** From 0 to at least this value. */
    public static Axis linear(String label, double most) {
      return linear(label, 0, most > 0 ? most : 1);
    }

    /** Around two different values. */
    public static Axis linear(String label, double least, double most) {
      double decade = Math.pow(10, Math.floor(Math.log10((most - least) / MOST_STEPS)));
      double step =
          decade
              * DoubleStream.of(1, 2, 5)
                  .filter(n -> n * decade * MOST_STEPS >= most - least)
                  .findFirst()
                  .orElse(10);
      LongStream steps =
          LongStream.rangeClosed((long) (least / step), (long) Math.ceil(most / step));
      return new Axis(label, steps.mapToObj(n -> n * step).toList(), false);
    }

    /** Ticks at 1 and 3 times the powers of ten, around some values. */
    public static Axis logarithmic(String label, DoubleStream values) {
      DoubleSummaryStatistics range = values.summaryStatistics();
      List<Double> all =
          IntStream.range(-4, 16)
              .mapToObj(n -> Math.pow(10, n >> 1) * (n % 2 == 0 ? 1 : 3))
              .toList();
      int below = (int) all.stream().filter(tick -> tick <= range.getMin()).count();
      int first = range.getCount() == 0 ? 0 : Math.min(Math.max(0, below - 1), all.size() - 2);
      int last = (int) all.stream().filter(tick -> tick < range.getMax()).count();
      return new Axis(
          label, all.subList(first, Math.min(all.size(), Math.max(first + 1, last) + 1)), true);
    }

    /** How far along a value lies, from 0 to 1. */
    double share(double value) {
      DoubleUnaryOperator scale = logarithmic ? v -> Math.log10(Math.max(v, LEAST)) : v -> v;
      double least = scale.applyAsDouble(ticks.get(0));
      double most = scale.applyAsDouble(ticks.get(ticks.size() - 1));
      return Math.max(0, Math.min(1, (scale.applyAsDouble(value) - least) / (most - least)));
    }
  }

  private final Axis x;
  private final Axis y;
  private final int height;
  private final StringBuilder lanes = new StringBuilder();
  private final StringBuilder body = new StringBuilder();
  private int laneCount;
  private int seriesCount;

  /** The height is that of the area between the axes. */
  public Chart(Axis x, Axis y, int height) {
    this.x = x;
    this.y = y;
    this.height = height;
    for (double tick : x.ticks) {
      add(body, "<path stroke='#e4e4e4' d='M%.1f 0V%d'/>", x(tick), height);
      text(body, x(tick), height + 18, "middle", plain(tick));
    }
    for (double tick : y.ticks) {
      add(body, "<path stroke='#e4e4e4' d='M%d %.1fH%d'/>", LEFT, y(tick), RIGHT);
      text(body, LEFT - 8, y(tick) + 4, "end", plain(tick));
    }
    text(body, (LEFT + RIGHT) / 2.0, height + 40, "middle", x.label);
    add(body, "<g transform='rotate(-90)'>");
    text(body, -height / 2.0, LEFT - 62, "middle", y.label);
    add(body, "</g>");
  }

  /** Adds a lane, unless it has no span. */
  public void lane(String name, String colour, List<Span> spans) {
    if (spans.isEmpty()) {
      return;
    }
    int middle = 12 + LANE * laneCount++;
    text(lanes, LEFT - 8, middle + 4, "end", name);
    add(lanes, "<path stroke='%s' stroke-width='11' d='", colour);
    spans.forEach(span -> add(lanes, "M%.1f %dH%.1f", x(span.from), middle, x(span.to)));
    add(lanes, "'/>");
  }

  /** Adds a cloud of dots. Of very many, it draws an evenly spaced sample. */
  public void dots(String name, String colour, List<Point> points) {
    int stride = (points.size() + MOST_DOTS - 1) / MOST_DOTS;
    List<Point> drawn =
        IntStream.range(0, points.size())
            .filter(i -> i % stride == 0)
            .mapToObj(points::get)
            .toList();
    marks(stride > 1 ? name + ", 1 in " + stride : name, colour, 3, drawn);
  }

  /** Adds a few large dots, which a line may join. */
  public void series(String name, String colour, List<Point> points, boolean joined) {
    if (points.isEmpty()) {
      return;
    }
    if (joined) {
      join(colour, points);
    }
    marks(name, colour, 9, points);
  }

  /** Adds a line with no dots. */
  public void line(String name, String colour, List<Point> points) {
    join(colour, points);
    legend(name, colour);
  }

  /** Adds a line that holds each value for one step of x, from 0 on. */
  public void steps(String name, String colour, double step, List<Double> values) {
    line(
        name,
        colour,
        IntStream.range(0, 2 * values.size())
            .mapToObj(i -> new Point(step * (i / 2 + i % 2), values.get(i / 2)))
            .toList());
  }

  /** Adds a dashed line across the chart. */
  public void level(String colour, double at) {
    add(body, "<path stroke='%s' stroke-dasharray='5 4'", colour);
    add(body, " d='M%d %.1fH%d'/>", LEFT, y(at), RIGHT);
  }

  private void join(String colour, List<Point> points) {
    add(body, "<polyline fill='none' stroke='%s' stroke-width='2' points='", colour);
    points.forEach(point -> add(body, "%.1f,%.1f ", x(point.x), y(point.y)));
    add(body, "'/>");
  }

  /** Writes a few characters beside a place. */
  public void label(Point point, String label) {
    text(body, x(point.x) + 7, y(point.y) - 6, "start", label);
  }

  /** The drawing. */
  public String svg() {
    int top = 14 + LANE * laneCount;
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img' aria-label='%s' font-family='sans-serif' font-size='13' fill='#333'>",
        WIDTH,
        top + height + 50,
        escapeXml10(y.label + " against: " + x.label));
    add(svg, "<rect width='100%%' height='100%%' fill='#fff'/>%s", lanes);
    add(svg, "<g transform='translate(0 %d)'>%s</g></svg>\n", top, body);
    return svg.toString();
  }

  /** Adds a dot of this size for every point. */
  public void marks(String name, String colour, int size, List<Point> points) {
    add(body, "<path stroke='%s' stroke-width='%d' stroke-linecap='round' d='", colour, size);
    points.forEach(point -> add(body, "M%.1f %.0fh0", x(point.x), y(point.y)));
    add(body, "'/>");
    legend(name, colour);
  }

  private void legend(String name, String colour) {
    int middle = 10 + 22 * seriesCount++;
    add(body, "<circle cx='%d' cy='%d' r='5' fill='%s'/>", RIGHT + 16, middle, colour);
    text(body, RIGHT + 26, middle + 4, "start", name);
  }

  private double x(double value) {
    return LEFT + (RIGHT - LEFT) * x.share(value);
  }

  private double y(double value) {
    return height * (1 - y.share(value));
  }

  private static String plain(double tick) {
    return new BigDecimal(tick, MathContext.DECIMAL32).stripTrailingZeros().toPlainString();
  }

  private static void text(StringBuilder to, double x, double y, String anchor, String text) {
    add(to, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escapeXml10(text));
  }

  private static void add(StringBuilder to, String pattern, Object... values) {
    to.append(String.format(Locale.ROOT, pattern, values));
  }
}
