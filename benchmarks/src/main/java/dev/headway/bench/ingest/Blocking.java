package dev.headway.bench.ingest;

import java.util.function.LongSupplier;

/** How often a region refused puts, and for how long at least one client waited because of it. */
final class Blocking {
  private final LongSupplier clock;
  private int refusals;
  private int waiting;
  private long sinceNanos;
  private long totalNanos;

  Blocking(LongSupplier clock) {
    this.clock = clock;
  }

  /** Counts a refusal. The first of a batch begins a wait, which {@link #over} has to end. */
  synchronized void refused(boolean first) {
    refusals++;
    if (first && waiting++ == 0) {
      sinceNanos = clock.getAsLong();
    }
  }

  synchronized void over() {
    if (--waiting == 0) {
      totalNanos += clock.getAsLong() - sinceNanos;
    }
  }

  synchronized int refusals() {
    return refusals;
  }

  synchronized double seconds() {
    return totalNanos / 1e9;
  }
}
