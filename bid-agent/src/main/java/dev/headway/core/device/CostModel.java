package dev.headway.core.device;

import java.util.concurrent.TimeUnit;

/** Predicts the disk time of a request, and learns the device's costs from the chunks that end. */
public final class CostModel {
  /** No rotating device moves 4 GB a second: such a chunk was clean or cached already. */
  static final double LEAST_NANOS_PER_BYTE = 0.25;

  private static final double SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LEAST_SAMPLE_BYTES = 64 << 10;
  private static final double READ_MEMORY_BYTES = 64 << 20;
  private static final double WRITE_MEMORY_BYTES = 512 << 20;
  private static final long LONGEST_WRITE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A slow device must not be taken for a usual one for long, or its chunks last seconds. */
  private static final long ENOUGH_WRITE_NANOS = 3 * LONGEST_WRITE_NANOS;

  private static final double POSITIONING_MEMORY = 32;

  /** A sample counts for at most this many times the estimate, or this fraction of it. */
  private static final double OUTLIER = 4;

  private static final double LEAST_POSITIONING_NANOS = 1e6;
  private static final double MOST_POSITIONING_NANOS = 30e6;

  private final Zones zones = new Zones();

  /** 0 until there is a sample. */
  private double readNanosPerByte;

  private double writeNanosPerByte;
  private double timedWriteBytes;
  private double timedWriteNanos;

  /** The slower of the two, since a write cache makes writes look faster than the platter. */
  private double nanosPerByte;

  private double positioningNanos;

  public CostModel(DiskCosts start) {
    this.nanosPerByte = SECOND_NANOS / start.sequentialBytesPerSecond();
    this.positioningNanos = start.positioningNanos();
  }

  /** Learns from a chunk, which either followed its stream's last one or had to seek. */
  void learn(boolean write, long bytes, long nanos, boolean sought) {
    if (write) {
      learnWrite(bytes, Math.min(nanos, LONGEST_WRITE_NANOS) - (sought ? positioningNanos : 0));
    } else if (sought) {
      double sample = Math.min(MOST_POSITIONING_NANOS, nanos - transferNanos(bytes));
      positioningNanos += (sample - positioningNanos) / POSITIONING_MEMORY;
      positioningNanos = Math.max(LEAST_POSITIONING_NANOS, positioningNanos);
    } else if (bytes >= LEAST_SAMPLE_BYTES) {
      double estimate = hasTimedReads() ? readNanosPerByte : nanosPerByte;
      double sample =
          Math.max(estimate / OUTLIER, Math.min(OUTLIER * estimate, (double) nanos / bytes));
      readNanosPerByte = estimate + (sample - estimate) * Math.min(1, bytes / READ_MEMORY_BYTES);
    }
    double slower = Math.max(readNanosPerByte, writeNanosPerByte);
    nanosPerByte = slower > 0 ? slower : nanosPerByte;
  }

  /** Learns the speed at an address from a chunk of reads that followed its stream's last one. */
  public void learnZone(long address, long bytes, long nanos, long responseNanos) {
    if (bytes >= LEAST_SAMPLE_BYTES && responseNanos >= bytes * LEAST_NANOS_PER_BYTE) {
      zones.learn(address, bytes, Math.min(nanos, OUTLIER * transferNanos(bytes)));
    }
  }

  /** What the platter takes for these bytes at this address; 0 if that is not known. */
  public long zoneNanos(long address, long bytes) {
    return (long) (bytes * zones.nanosPerByte(address));
  }

  /** Behind a cache, a write's time comes later and in lumps. So only a long sum tells it. */
  private void learnWrite(long bytes, double nanos) {
    if (bytes >= LEAST_SAMPLE_BYTES) {
      double kept = Math.max(0, 1 - bytes / WRITE_MEMORY_BYTES);
      timedWriteBytes = kept * timedWriteBytes + bytes;
      timedWriteNanos = Math.max(0, kept * timedWriteNanos + nanos);
      if (timedWriteBytes >= READ_MEMORY_BYTES || timedWriteNanos >= ENOUGH_WRITE_NANOS) {
        writeNanosPerByte = Math.max(LEAST_NANOS_PER_BYTE, timedWriteNanos / timedWriteBytes);
      }
    }
  }

  /**
   * Drops the speed of writes, if reads can stand in. Writes that are paced are not timed again, so
   * a timing from short chunks, or from a full cache beside reads, would slow them for good.
   */
  void forgetWrites() {
    if (hasTimedReads()) {
      timedWriteBytes = 0;
      timedWriteNanos = 0;
      writeNanosPerByte = 0;
      nanosPerByte = readNanosPerByte;
    }
  }

  /** What the platter takes at best. Reads tell that, as no write cache flatters them. */
  long platterNanos(long bytes) {
    return hasTimedReads() ? (long) (bytes * readNanosPerByte) : transferNanos(bytes);
  }

  /** Whether it has timed reads, or so many writes that a cache flatters them little. */
  boolean knowsPlatter() {
    return hasTimedReads() || timedWriteBytes >= 0.6 * WRITE_MEMORY_BYTES;
  }

  private boolean hasTimedReads() {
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
