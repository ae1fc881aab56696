package dev.headway.datanode.disk;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Who streams at one disk: enough to tell whether one is alone, or in a hurry. Takes no lock. */
public final class Company {
  /** Longer than a writer's pause between two blocks, or between two turns. */
  static final long AFTER_WRITE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LongSupplier clock;
  private final AtomicInteger readers = new AtomicInteger();
  private volatile long wroteNanos;
  private volatile long bulkNanos;

  Company(LongSupplier clock) {
    this.clock = clock;
    this.wroteNanos = clock.getAsLong() - AFTER_WRITE_NANOS;
    this.bulkNanos = wroteNanos;
  }

  public void readerJoins() {
    readers.incrementAndGet();
  }

  public void readerLeaves() {
    readers.decrementAndGet();
  }

  /** Notes that a chunk is being written out. */
  public void writes() {
    wroteNanos = clock.getAsLong();
  }

  /** Notes a writer that has a whole turn's worth of dirty pages. */
  public void writesInBulk() {
    bulkNanos = clock.getAsLong();
  }

  /** Whether no stream would notice if the turns paused. */
  boolean isInNoHurry() {
    return hasNoReader() && clock.getAsLong() - bulkNanos >= AFTER_WRITE_NANOS;
  }

  public boolean hasNoReader() {
    return readers.get() == 0;
  }

  /** For a reader that has joined. */
  public boolean isOneReader() {
    return readers.get() == 1 && clock.getAsLong() - wroteNanos >= AFTER_WRITE_NANOS;
  }
}
