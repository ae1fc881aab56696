package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Point;
import dev.headway.bench.report.Plot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * LBA over time: a map of the whole replay, and the head's path through two seconds from its
 * middle. Both are grids, so their size does not depend on the trace's.
 */
final class HeadPlot {
  private static final int ROWS = 70;
  private static final int COLUMNS = 200;
  private static final int DOT = 3;
  private static final int MOST_PATH_POINTS = 3000;
  private static final long PATH_NANOS = 2_000_000_000;
  private static final double MILLION_SECTORS = 512e6;
  private static final String SECONDS = "Seconds, on the modelled drive";

  private final double low;
  private final double high;
  private final BitSet reads = new BitSet();
  private final BitSet writes = new BitSet();
  private final List<Point> path = new ArrayList<>();
  private long columnNanos;
  private long bytesToMiddle;
  private long pathStartNanos = -1;

  /** Plots a trace that moves so many bytes between two places, and is about so long. */
  HeadPlot(long lowBytes, long highBytes, long totalBytes, long spanNanos) {
    low = lowBytes / MILLION_SECTORS;
    high = highBytes / MILLION_SECTORS;
    bytesToMiddle = totalBytes / 2;
    columnNanos = Math.max(1000, (spanNanos + spanNanos / 16) / COLUMNS);
  }

  void served(Request request, long startNanos, long endNanos) {
    while (endNanos / columnNanos >= COLUMNS) {
      columnNanos *= 2;
      halve(reads);
      halve(writes);
    }
    double place = request.offsetBytes() / MILLION_SECTORS;
    int row = (int) ((place - low) / (high - low) * ROWS);
    (request.isRead() ? reads : writes).set(row * COLUMNS + (int) (endNanos / columnNanos));
    bytesToMiddle -= request.lengthBytes();
    if (pathStartNanos < 0 && bytesToMiddle < 0) {
      pathStartNanos = startNanos;
    }
    long sinceNanos = endNanos - pathStartNanos;
    if (pathStartNanos >= 0 && sinceNanos < PATH_NANOS && path.size() < MOST_PATH_POINTS) {
      long column = sinceNanos * COLUMNS / PATH_NANOS;
      Point point = middle(row, pathStartNanos + column * PATH_NANOS / COLUMNS);
      if (path.isEmpty() || !path.get(path.size() - 1).equals(point)) {
        path.add(point);
      }
    }
  }

  List<Plot> plots(String policy) {
    Axis lba = Axis.linear("LBA, in millions", low, high);
    Chart map = new Chart(Axis.linear(SECONDS, COLUMNS * columnNanos / 1e9), lba, ROWS * DOT);
    map.marks("reads", "#0072b2", DOT, points(reads));
    map.marks("writes", "#d55e00", DOT, points(writes));
    double from = Math.max(0, pathStartNanos) / 1e9;
    Chart head = new Chart(Axis.linear(SECONDS, from, from + PATH_NANOS / 1e9), lba, ROWS * DOT);
    head.line("head", "#333", path);
    return List.of(
        new Plot(policy + ": all reads and writes", map.svg()),
        new Plot(policy + ": the head's path, once half the bytes are served", head.svg()));
  }

  private List<Point> points(BitSet cells) {
    return cells.stream().mapToObj(n -> middle(n / COLUMNS, n % COLUMNS * columnNanos)).toList();
  }

  private Point middle(int row, long nanos) {
    return new Point(nanos / 1e9, low + (row + 0.5) * (high - low) / ROWS);
  }

  /** Makes room for as much time again, by joining the columns in pairs. */
  private static void halve(BitSet cells) {
    int[] set = cells.stream().toArray();
    cells.clear();
    for (int cell : set) {
      cells.set(cell - cell % COLUMNS + cell % COLUMNS / 2);
    }
  }
}
