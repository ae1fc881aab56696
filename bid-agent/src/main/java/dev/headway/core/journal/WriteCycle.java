package dev.headway.core.journal;

import java.util.Locale;

/**
 * The staircase of a drive's sequential writes: a window of fast ones, and then a slow one and a
 * window of middle ones in turn.
 */
public final class WriteCycle {
  /** The size of the writes that the times are for. */
  public static final int WRITE_BYTES = 64 << 10;

  static final long LEAST_WINDOW_BYTES = 8L * WRITE_BYTES;
  static final long MOST_WINDOW_BYTES = 1L << 30;
  static final long MOST_SLOW_NANOS = 1_000_000_000;
  static final int MOST_SPREAD_PERMILLE = 250;

  /** Any closer, and a write's time would not tell whether it was slow. */
  static final int LEAST_SLOW_FACTOR = 8;

  public final long fastNanos;
  public final long middleNanos;
  public final long slowNanos;
  public final long fastBytes;
  public final long middleBytes;

  /** How far a window's size strays from the usual, in thousandths. */
  public final long spreadPermille;

  /** Throws IllegalArgumentException, with the reason, for figures that are no such cycle. */
  public WriteCycle(
      long fastNanos,
      long middleNanos,
      long slowNanos,
      long fastBytes,
      long middleBytes,
      long spreadPermille) {
    if (Math.min(fastNanos, middleNanos) <= 0
        || Math.max(fastNanos, middleNanos) > slowNanos / LEAST_SLOW_FACTOR
        || slowNanos > MOST_SLOW_NANOS) {
      throw new IllegalArgumentException(
          "a slow write has to take at least 8 times as long as the others, and at most 1 s");
    }
    if (Math.min(fastBytes, middleBytes) < LEAST_WINDOW_BYTES
        || Math.max(fastBytes, middleBytes) > MOST_WINDOW_BYTES) {
      throw new IllegalArgumentException("a window of writes has to hold 512 KiB to 1 GiB");
    }
    if (spreadPermille < 0 || spreadPermille > MOST_SPREAD_PERMILLE) {
      throw new IllegalArgumentException("a window of writes may stray by at most a quarter");
    }
    this.fastNanos = fastNanos;
    this.middleNanos = middleNanos;
    this.slowNanos = slowNanos;
    this.fastBytes = fastBytes;
    this.middleBytes = middleBytes;
    this.spreadPermille = spreadPermille;
  }

  /** Whether a write of this size that took this long waited for the platter. */
  public boolean isSlow(int bytes, long tookNanos) {
    return tookNanos > slowNanos / 2 + middleNanos * (bytes / WRITE_BYTES);
  }

  /** The time to write this much out of the buffer, at the pace of an unbroken cycle. */
  long writeOutNanos(long bytes) {
    double cycleNanos = slowNanos + (double) middleNanos * middleBytes / WRITE_BYTES;
    return slowNanos + (long) (cycleNanos * bytes / middleBytes);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "fast %.2f ms for %.1f MiB, then slow %.1f ms and middle %.2f ms for %.1f MiB in turn",
        fastNanos / 1e6,
        fastBytes / 1048576.0,
        slowNanos / 1e6,
        middleNanos / 1e6,
        middleBytes / 1048576.0);
  }
}
