package dev.headway.core.journal;

import java.util.concurrent.TimeUnit;

/**
 * The work on a hard disk other than its log's. Changes are made under one lock, and any thread may
 * ask without it.
 */
public final class DiskUse {
  /** Bridges the gaps between a turn's chunks, and between a clean-up's syncs. */
  static final long AFTER_WORK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** A read may have to wait for the whole buffer, so a disk that has readers takes no records. */
  static final long AFTER_READ_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Bursts bursts;
  private volatile int underWay;
  private volatile long endedNanos;
  private volatile long readNanos;

  /** Nothing is known of the time before now, so work has just ended. */
  public DiskUse(long nowNanos) {
    this.bursts = new Bursts(nowNanos);
    this.endedNanos = nowNanos;
    this.readNanos = nowNanos - AFTER_READ_NANOS;
  }

  /** Work begins, or waits to. */
  public void begin() {
    underWay = underWay + 1;
  }

  /** Notes that the work is a read which somebody waits for. */
  public void read(long nowNanos) {
    readNanos = nowNanos;
  }

  /** Ends what {@link #begin} began. */
  public void end(long nowNanos) {
    endedNanos = nowNanos;
    underWay = underWay - 1;
  }

  /** How long work that can wait should leave the disk to its log; 0 if not at all. */
  public long keptForLogNanos(long nowNanos) {
    return hasReaders(nowNanos) ? 0 : bursts.keptNanos(nowNanos);
  }

  /** Notes a record that the log might take. The journal calls it, under its own lock. */
  void record(long nowNanos) {
    bursts.record(nowNanos);
  }

  boolean isFree(long nowNanos) {
    return isUntouchedSince(nowNanos - AFTER_WORK_NANOS) && !hasReaders(nowNanos);
  }

  private boolean hasReaders(long nowNanos) {
    return nowNanos - readNanos < AFTER_READ_NANOS;
  }

  boolean isUntouchedSince(long timeNanos) {
    return underWay == 0 && timeNanos - endedNanos >= 0;
  }
}
