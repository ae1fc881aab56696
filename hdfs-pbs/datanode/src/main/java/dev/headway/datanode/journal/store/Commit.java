package dev.headway.datanode.journal.store;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A record on its way into a log. */
final class Commit {
  final SyncRecord record;
  final boolean mayUseReserve;

  /** How long its writer waits before it turns to the SSD. Only the writer's thread uses it. */
  long resendNanos = Long.MAX_VALUE;

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean durable;

  Commit(SyncRecord record, boolean mayUseReserve) {
    this.mayUseReserve = mayUseReserve;
    this.record = record;
  }

  void finish(boolean isDurable) {
    durable = isDurable;
    finished.countDown();
  }

  /** Waits for as long as the steering allows; true if the log has not answered by then. */
  boolean isLate() {
    return resendNanos != Long.MAX_VALUE && !await(resendNanos) && finished.getCount() > 0;
  }

  /**
   * Whether it became durable within this time. One that is given up may still land, which is
   * harmless.
   */
  boolean await(long mostNanos) {
    try {
      return finished.await(mostNanos, TimeUnit.NANOSECONDS) && durable;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
