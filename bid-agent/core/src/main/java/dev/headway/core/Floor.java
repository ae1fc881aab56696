package dev.headway.core;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a share of disk time for work that more urgent requests would otherwise starve.
 *
 * <p>The share accrues as a debt while the work waits, and is paid in one run when it has grown
 * large enough to be worth a seek. During a run no urgent request is admitted. Occasional urgent
 * requests never meet a run, because the gaps between them pay the debt first.
 */
final class Floor {
  /** Urgent requests already at the disk get this long to end; a stuck one cannot stop a run. */
  private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final double share;
  private final long runNanos;
  private double owedNanos;
  private boolean due;
  private long dueForNanos;

  Floor(double share, long runNanos) {
    this.share = share;
    this.runNanos = runNanos;
  }

  /** Accounts for time in which the work wanted the disk. */
  void elapse(long nanos, boolean urgentAtDisk) {
    owedNanos += share * nanos - (holdsBack(urgentAtDisk) ? 0 : nanos);
    owedNanos = Math.max(0, Math.min(owedNanos, runNanos + share * DRAIN_NANOS));
    dueForNanos = due ? dueForNanos + nanos : 0;
    due = due ? owedNanos > 0 : owedNanos >= runNanos;
  }

  /** The work wants nothing, so nothing is owed. */
  void forgive() {
    owedNanos = 0;
    due = false;
  }

  /** Whether new urgent requests must wait. */
  boolean isDue() {
    return due;
  }

  /** Whether the work must wait now. */
  boolean holdsBack(boolean urgentAtDisk) {
    return urgentAtDisk && !(due && dueForNanos >= DRAIN_NANOS);
  }
}
