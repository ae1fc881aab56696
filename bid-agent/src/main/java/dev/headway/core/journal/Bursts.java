package dev.headway.core.journal;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a disk for its log while records come in a burst, so that blocks are written out in the
 * pauses. The log gets at most half of the time, as the blocks must go out in the end.
 */
final class Bursts {
  /** A burst is over after this long with no record. */
  static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** A burst that is longer loses the disk, for as long again. */
  static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Time that was left to the blocks, less time that was kept from them. */
  private long creditNanos = LONGEST_NANOS;

  private boolean spent;
  private long recordNanos;
  private volatile long keptUntilNanos;

  Bursts(long nowNanos) {
    this.recordNanos = nowNanos - PAUSE_NANOS;
    this.keptUntilNanos = recordNanos;
  }

  /** Notes a record that the disk might take. Calls must not overlap. */
  void record(long nowNanos) {
    long gapNanos = nowNanos - recordNanos;
    long keptNanos = Math.max(0, Math.min(gapNanos, keptUntilNanos - recordNanos));
    recordNanos = nowNanos;
    creditNanos = Math.min(LONGEST_NANOS, creditNanos + gapNanos - 2 * keptNanos);
    spent = spent ? creditNanos < LONGEST_NANOS : creditNanos <= 0;
    if (!spent && gapNanos < PAUSE_NANOS) {
      keptUntilNanos = nowNanos + PAUSE_NANOS;
    }
  }

  /** How much longer the disk is kept if no record comes. Any thread may ask. */
  long keptNanos(long nowNanos) {
    return Math.max(0, keptUntilNanos - nowNanos);
  }
}
