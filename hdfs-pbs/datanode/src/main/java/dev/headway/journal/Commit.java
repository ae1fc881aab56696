package dev.headway.journal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A record on its way into a log. */
final class Commit {
  final SyncRecord record;
  final boolean mayUseReserve;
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

  /** Whether it became durable by then. One that is given up may still land, which is harmless. */
  boolean await(long untilNanos) {
    try {
      return finished.await(untilNanos - System.nanoTime(), TimeUnit.NANOSECONDS) && durable;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
