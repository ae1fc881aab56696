package dev.headway.datanode;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** The streams of one disk, as far as it takes to tell that one of them is alone. Takes no lock. */
final class Company {
  /** Longer than a writer's pause between two blocks, or between two turns. */
  static final long AFTER_WRITE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LongSupplier clock;
  private final AtomicInteger readers = new AtomicInteger();
  private volatile long wroteNanos;

  Company(LongSupplier clock) {
    this.clock = clock;
    this.wroteNanos = clock.getAsLong() - AFTER_WRITE_NANOS;
  }

  void readerJoins() {
    readers.incrementAndGet();
  }

  void readerLeaves() {
    readers.decrementAndGet();
  }

  /** Notes that a chunk is being written out. */
  void writes() {
    wroteNanos = clock.getAsLong();
  }

  boolean hasNoReader() {
    return readers.get() == 0;
  }

  /** For a reader that has joined. */
  boolean isOneReader() {
    return readers.get() == 1 && clock.getAsLong() - wroteNanos >= AFTER_WRITE_NANOS;
  }
}
