package dev.headway.datanode.read;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/**
 * Keeps reads that wait for a disk from using up the DataNode's transfer threads, after which it
 * would refuse every connection. A waiting thread does not notice that its client has hung up, so
 * one client can leave thousands behind.
 */
public final class TransferThreads {
  /** Waiting reads may have three quarters of the threads that everything else leaves. */
  private static final int WAITING_PER_FREE = 3;

  private final IntSupplier inUse;
  private final IntSupplier limit;
  private final AtomicInteger waiting = new AtomicInteger();
  private volatile int lastLimit;

  /** {@code limit} can change, and may be slow to ask. */
  public TransferThreads(IntSupplier inUse, IntSupplier limit) {
    this.inUse = inUse;
    this.limit = limit;
    this.lastLimit = limit.getAsInt();
  }

  /** Whether the calling thread may wait. If so, it calls {@link #waited} afterwards. */
  boolean mayWait() {
    if (areScarce()) {
      lastLimit = limit.getAsInt();
      if (areScarce()) {
        return false;
      }
    }
    waiting.incrementAndGet();
    return true;
  }

  void waited() {
    waiting.decrementAndGet();
  }

  private boolean areScarce() {
    return waiting.get() > WAITING_PER_FREE * ((long) lastLimit - inUse.getAsInt());
  }
}
