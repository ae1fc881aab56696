package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Request;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * LBA over time, as SVG: a map of the whole replay, and the head's path through two seconds from
 * its middle. Both are grids, so their size does not depend on the trace's.
 */
final class HeadPlot implements BlockLayer.Observer {
  private static final int ROWS = 110;
  private static final int CELL = 2;
  private static final int TOP = 26;
  private static final int BOTTOM = TOP + ROWS * CELL;
  private static final int MAP_LEFT = 64;
  private static final int MAP_COLUMNS = 230;
  private static final int PATH_LEFT = 560;
  private static final int PATH_WIDTH = 320;
  private static final int MOST_PATH_POINTS = 3000;
  private static final long PATH_NANOS = 2_000_000_000;
  private static final double SECTOR_BYTES = 512;
  private static final String READ_COLOUR = "#0072b2";
  private static final String WRITE_COLOUR = "#d55e00";

  private record Point(int x, int y) {}

  private final long lowBytes;
  private final long highBytes;
  private final BitSet reads = new BitSet();
  private final BitSet writes = new BitSet();
  private final List<Point> path = new ArrayList<>();
  private final StringBuilder svg = new StringBuilder();
  private long columnNanos;
  private long bytesToMiddle;
  private long pathStartNanos = -1;

  /** Plots a trace that moves so many bytes between two places, and is about so long. */
  HeadPlot(long lowBytes, long highBytes, long totalBytes, long spanNanos) {
    this.lowBytes = lowBytes;
    this.highBytes = highBytes;
    bytesToMiddle = totalBytes / 2;
    columnNanos = Math.max(1000, (spanNanos + spanNanos / 16) / MAP_COLUMNS);
  }

  @Override
  public void served(Request request, long startNanos, long endNanos) {
    while (endNanos / columnNanos >= MAP_COLUMNS) {
      columnNanos *= 2;
      halve(reads);
      halve(writes);
    }
    int row = row(request.offsetBytes());
    (request.isRead() ? reads : writes).set(row * MAP_COLUMNS + (int) (endNanos / columnNanos));
    bytesToMiddle -= request.lengthBytes();
    if (pathStartNanos < 0 && bytesToMiddle < 0) {
      pathStartNanos = startNanos;
    }
    long sinceNanos = endNanos - pathStartNanos;
    if (pathStartNanos >= 0 && sinceNanos < PATH_NANOS && path.size() < MOST_PATH_POINTS) {
      Point point =
          new Point(PATH_LEFT + (int) (sinceNanos * PATH_WIDTH / PATH_NANOS), TOP + row * CELL + 1);
      if (path.isEmpty() || !path.get(path.size() - 1).equals(point)) {
        path.add(point);
      }
    }
  }

  String svg() {
    svg.setLength(0);
    add("<svg viewBox='0 0 900 %d' role='img' aria-label='LBA over time'>", BOTTOM + 44);
    add("<text x='0' y='14'>LBA</text><text x='%d' y='14'>All ", MAP_LEFT);
    add("<tspan fill='%s'>reads</tspan> and ", READ_COLOUR);
    add("<tspan fill='%s'>writes</tspan></text>", WRITE_COLOUR);
    add("<text x='%d' y='14'>The head's path, once half the bytes are served</text>", PATH_LEFT);
    sectorAxis();
    timeAxis(MAP_LEFT, MAP_COLUMNS * CELL, 0, MAP_COLUMNS * columnNanos / 1e9);
    timeAxis(PATH_LEFT, PATH_WIDTH, pathStartNanos / 1e9, (pathStartNanos + PATH_NANOS) / 1e9);
    cells(reads, READ_COLOUR);
    cells(writes, WRITE_COLOUR);
    add("<polyline fill='none' stroke='#333' stroke-width='.7' points='");
    path.forEach(point -> add("%d,%d ", point.x(), point.y()));
    add("'/></svg>");
    return svg.toString();
  }

  private int row(long offsetBytes) {
    double share = (double) (offsetBytes - lowBytes) / (highBytes - lowBytes);
    return Math.max(0, ROWS - 1 - (int) (share * ROWS));
  }

  /** Makes room for as much time again, by joining the columns in pairs. */
  private static void halve(BitSet cells) {
    int[] set = cells.stream().toArray();
    cells.clear();
    for (int cell : set) {
      cells.set(cell - cell % MAP_COLUMNS + cell % MAP_COLUMNS / 2);
    }
  }

  private void cells(BitSet cells, String colour) {
    add("<path stroke='%s' stroke-width='%d' opacity='.7' d='", colour, CELL);
    for (int from = cells.nextSetBit(0); from >= 0; ) {
      int row = from / MAP_COLUMNS;
      int to = Math.min(cells.nextClearBit(from), (row + 1) * MAP_COLUMNS);
      int x = MAP_LEFT + from % MAP_COLUMNS * CELL;
      add("M%d %dh%d", x, TOP + row * CELL + 1, (to - from) * CELL);
      from = cells.nextSetBit(to);
    }
    add("'/>");
  }

  private void sectorAxis() {
    double low = lowBytes / SECTOR_BYTES;
    double high = highBytes / SECTOR_BYTES;
    int thousands = Math.max(0, Math.min(5, (int) Math.log10(high) / 3));
    for (BigDecimal tick : ticks(low, high)) {
      double y = BOTTOM - (tick.doubleValue() - low) / (high - low) * (BOTTOM - TOP);
      add("<path class='grid' d='M%d %.1fh%d", MAP_LEFT, y, MAP_COLUMNS * CELL);
      add("M%d %.1fh%d'/>", PATH_LEFT, y, PATH_WIDTH);
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s%s</text>",
          MAP_LEFT - 6,
          y + 4,
          tick.movePointLeft(3 * thousands).stripTrailingZeros().toPlainString(),
          tick.signum() == 0 ? "" : " kMGTP".substring(thousands, thousands + 1).strip());
    }
  }

  private void timeAxis(int left, int width, double from, double to) {
    add("<rect x='%d' y='%d' width='%d' height='%d'", left, TOP, width, BOTTOM - TOP);
    add(" fill='none' stroke='#bbb'/>");
    for (BigDecimal tick : ticks(from, to)) {
      double x = left + (tick.doubleValue() - from) / (to - from) * width;
      add("<path class='grid' d='M%.1f %dV%d'/>", x, TOP, BOTTOM);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
          x, BOTTOM + 16, tick.toPlainString());
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>Seconds, on the modelled drive</text>",
        left + width / 2, BOTTOM + 36);
  }

  /** Round numbers in a range, three to seven of them. */
  private static List<BigDecimal> ticks(double from, double to) {
    int decade = (int) Math.floor(Math.log10((to - from) / 3));
    double room = (to - from) / 3 / Math.pow(10, decade);
    BigDecimal step = BigDecimal.valueOf(room >= 5 ? 5 : room >= 2 ? 2 : 1, -decade);
    return LongStream.rangeClosed(
            (long) Math.ceil(from / step.doubleValue()), (long) (to / step.doubleValue()))
        .mapToObj(multiple -> step.multiply(BigDecimal.valueOf(multiple)))
        .toList();
  }

  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values));
  }
}
