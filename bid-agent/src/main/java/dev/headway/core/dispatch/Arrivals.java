package dev.headway.core.dispatch;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * How soon another high read comes, for each number of them that are under way. Many clients send
 * theirs regardless. A few that each wait for their answer send none once all are waiting, and it
 * would be in vain to hold those for company.
 */
final class Arrivals {
  private static final int MOST_READS = 32;
  private static final double MEMORY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A number that has never been seen is taken to bring a read this soon, which has it tried. */
  private static final double FIRST_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final double[] reads = new double[MOST_READS + 1];
  private final double[] nanos = new double[MOST_READS + 1];
  private int underWay;
  private long changedAtNanos;

  Arrivals() {
    Arrays.fill(reads, 1);
    Arrays.fill(nanos, FIRST_GAP_NANOS);
  }

  /** Notes that a read has come (1) or ended (-1). */
  void count(int change, long nowNanos) {
    int place = Math.min(underWay, MOST_READS);
    if (place > 0) {
      double elapsedNanos = Math.min(MEMORY_NANOS, nowNanos - changedAtNanos);
      double kept = 1 - elapsedNanos / (2 * MEMORY_NANOS);
      nanos[place] = kept * nanos[place] + elapsedNanos;
      reads[place] = kept * reads[place] + Math.max(0, change);
    }
    changedAtNanos = nowNanos;
    underWay += change;
  }

  /** How many more reads can be expected in this time. */
  double expectedIn(long waitNanos) {
    int place = Math.min(underWay, MOST_READS);
    return waitNanos * reads[place] / nanos[place];
  }
}
