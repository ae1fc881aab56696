package dev.headway.core.device;

import java.util.concurrent.TimeUnit;

/**
 * How long other programs' I/O keeps our requests waiting, for as long as it goes on doing so. It
 * is the disk time that the cost model cannot explain. One flush or one burst does not count.
 */
final class OutsideDelay {
  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Others are at work in a window if over this part of its disk time is unexplained. */
  private static final double UNEXPLAINED = 1.0 / 3;

  private long measuredNanos;
  private long predictedNanos;
  private long longestStallNanos;
  private boolean disturbedBefore;
  private long delayNanos;

  void observe(long measured, long predicted) {
    measuredNanos += measured;
    predictedNanos += predicted;
    longestStallNanos = Math.max(longestStallNanos, measured - predicted);
    if (measuredNanos >= WINDOW_NANOS) {
      boolean disturbed = predictedNanos < (1 - UNEXPLAINED) * measuredNanos;
      long stallNanos =
          disturbed && disturbedBefore ? Math.min(longestStallNanos, LONGEST_NANOS) : 0;
      delayNanos = Math.max(stallNanos, delayNanos / 2);
      disturbedBefore = disturbed || delayNanos > WINDOW_NANOS / 10;
      measuredNanos = 0;
      predictedNanos = 0;
      longestStallNanos = 0;
    }
  }

  void forget() {
    disturbedBefore = false;
    delayNanos = 0;
  }

  long nanos() {
    return delayNanos;
  }
}
