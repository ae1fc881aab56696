package dev.headway.core;

import java.util.concurrent.TimeUnit;

/**
 * Measures disk time, and learns the disk's costs from it.
 *
 * <p>A drive serves one command at a time, however many it has queued. So the time since the
 * previous completion belongs to the request that completes now.
 */
final class Meter {
  /** Anything longer is a disk that froze, for which no tenant should pay. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final double SECOND_NANOS = 1e9;
  private static final long LEAST_SAMPLE_BYTES = 64 << 10;
  private static final double SPEED_MEMORY = 256;
  private static final double POSITIONING_MEMORY = 32;
  private static final double LEAST_NANOS_PER_BYTE = 0.5;
  private static final double OUTLIER = 4;
  private static final double LEAST_POSITIONING_NANOS = 1e6;
  private static final double MOST_POSITIONING_NANOS = 30e6;

  private double nanosPerByte;
  private double positioningNanos;
  private long completedAtNanos;

  Meter(DiskCosts start, long nowNanos) {
    this.nanosPerByte = SECOND_NANOS / start.sequentialBytesPerSecond();
    this.positioningNanos = start.positioningNanos();
    this.completedAtNanos = nowNanos;
  }

  /** The disk time of a request that has just completed. */
  long complete(long startedAtNanos, long nowNanos) {
    long nanos = Math.min(nowNanos - startedAtNanos, nowNanos - completedAtNanos);
    completedAtNanos = nowNanos;
    return Math.max(0, Math.min(nanos, LONGEST_NANOS));
  }

  /** Learns from a chunk, which either followed its stream's last one or had to seek. */
  void learn(long bytes, long nanos, boolean sought) {
    if (sought) {
      double sample = Math.min(MOST_POSITIONING_NANOS, nanos - transferNanos(bytes));
      positioningNanos += (sample - positioningNanos) / POSITIONING_MEMORY;
      positioningNanos = Math.max(LEAST_POSITIONING_NANOS, positioningNanos);
    } else if (bytes >= LEAST_SAMPLE_BYTES) {
      double sample = Math.min(OUTLIER * nanosPerByte, (double) nanos / bytes);
      nanosPerByte += (sample - nanosPerByte) / SPEED_MEMORY;
      nanosPerByte = Math.max(LEAST_NANOS_PER_BYTE, nanosPerByte);
    }
  }

  long transferNanos(long bytes) {
    return (long) (bytes * nanosPerByte);
  }

  long positioningNanos() {
    return (long) positioningNanos;
  }

  DiskCosts costs() {
    return new DiskCosts(Math.max(1, (long) (SECOND_NANOS / nanosPerByte)), positioningNanos());
  }
}
