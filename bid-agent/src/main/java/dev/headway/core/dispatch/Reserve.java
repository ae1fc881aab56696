package dev.headway.core.dispatch;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a share of disk time for the work that one rank holds back, and would otherwise starve.
 *
 * <p>The share accrues as a debt while the work waits, and is paid in one run when it has grown
 * large enough to be worth a seek. During a run no request of that rank is admitted. Occasional
 * requests never meet a run, because the gaps between them pay the debt first.
 */
final class Reserve {
  /** Requests at the disk get this long to leave it. So one that is stuck stops nobody. */
  static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final int EXCEPTIONS_A_RUN = 4;

  private final long runNanos;
  private double share;
  private double owedNanos;
  private boolean due;
  private long dueForNanos;
  private int exceptions;

  Reserve(double share, long runNanos) {
    this.share = share;
    this.runNanos = runNanos;
  }

  void keep(double newShare) {
    share = newShare;
  }

  /** Accounts for time in which the work wanted the disk. */
  void elapse(long nanos, boolean urgentAtDisk) {
    owedNanos += share * nanos - (holdsBack(urgentAtDisk) ? 0 : nanos);
    owedNanos = Math.max(0, Math.min(owedNanos, runNanos + share * DRAIN_NANOS));
    dueForNanos = due ? dueForNanos + nanos : 0;
    exceptions = due ? exceptions : 0;
    due = due ? owedNanos > 0 : owedNanos >= runNanos;
  }

  /** How long until an answer of this class changes, if the work goes on wanting the disk. */
  long untilChangeNanos(boolean urgentAtDisk) {
    if (!holdsBack(urgentAtDisk)) {
      return due ? (long) (owedNanos / (1 - share)) + 1 : Long.MAX_VALUE;
    }
    return due ? DRAIN_NANOS - dueForNanos : (long) ((runNanos - owedNanos) / share) + 1;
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

  /** Whether one more urgent request may go, though it is due. A run has room for a few. */
  boolean allowsException() {
    return !due || exceptions++ < EXCEPTIONS_A_RUN;
  }

  /** Whether the work must wait now. */
  boolean holdsBack(boolean urgentAtDisk) {
    return urgentAtDisk && !(due && dueForNanos >= DRAIN_NANOS);
  }
}
