package dev.headway.core.device;

import java.util.concurrent.TimeUnit;

/** Predicts the disk time of a request, and learns the device's costs from the chunks that end. */
public final class CostModel {
  private static final double SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LEAST_SAMPLE_BYTES = 64 << 10;
  private static final double SPEED_MEMORY_BYTES = 64 << 20;
  private static final double POSITIONING_MEMORY = 32;

  /** A sample counts for at most this many times the estimate, or this fraction of it. */
  private static final double OUTLIER = 4;

  private static final double LEAST_POSITIONING_NANOS = 1e6;
  private static final double MOST_POSITIONING_NANOS = 30e6;

  /** 0 until there is a sample. */
  private double readNanosPerByte;

  private double writeNanosPerByte;

  /** The slower of the two, since a write cache makes writes look faster than the platter. */
  private double nanosPerByte;

  private double positioningNanos;

  public CostModel(DiskCosts start) {
    this.nanosPerByte = SECOND_NANOS / start.sequentialBytesPerSecond();
    this.positioningNanos = start.positioningNanos();
  }

  /** Learns from a chunk, which either followed its stream's last one or had to seek. */
  void learn(boolean write, long bytes, long nanos, boolean sought) {
    if (sought && !write) {
      double sample = Math.min(MOST_POSITIONING_NANOS, nanos - transferNanos(bytes));
      positioningNanos += (sample - positioningNanos) / POSITIONING_MEMORY;
      positioningNanos = Math.max(LEAST_POSITIONING_NANOS, positioningNanos);
    } else if (!sought && bytes >= LEAST_SAMPLE_BYTES) {
      if (write) {
        writeNanosPerByte = blend(writeNanosPerByte, bytes, nanos);
      } else {
        readNanosPerByte = blend(readNanosPerByte, bytes, nanos);
      }
      nanosPerByte = Math.max(readNanosPerByte, writeNanosPerByte);
    }
  }

  private double blend(double ownEstimate, long bytes, long nanos) {
    double estimate = ownEstimate == 0 ? nanosPerByte : ownEstimate;
    double sample =
        Math.max(estimate / OUTLIER, Math.min(OUTLIER * estimate, (double) nanos / bytes));
    return estimate + (sample - estimate) * Math.min(1, bytes / SPEED_MEMORY_BYTES);
  }

  /** Whether it knows the speed from reads, which no write cache can flatter. */
  boolean hasTimedReads() {
    return readNanosPerByte > 0;
  }

  /** 0 until there is a sample. */
  long timedBytesPerSecond(boolean write) {
    double timed = write ? writeNanosPerByte : readNanosPerByte;
    return timed == 0 ? 0 : (long) (SECOND_NANOS / timed);
  }

  public long transferNanos(long bytes) {
    return (long) (bytes * nanosPerByte);
  }

  /** How much a stream moves in this time. */
  public long bytesIn(long nanos) {
    return (long) (nanos / nanosPerByte);
  }

  public long positioningNanos() {
    return (long) positioningNanos;
  }

  public DiskCosts costs() {
    return new DiskCosts(Math.max(1, (long) (SECOND_NANOS / nanosPerByte)), positioningNanos());
  }
}
