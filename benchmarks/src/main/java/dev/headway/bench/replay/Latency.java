package dev.headway.bench.replay;

/** The times from requests' arrivals in the trace to their ends. */
final class Latency {
  /** The requests of the trace that one command will end. */
  static final class Waiters {
    private long count;
    private long firstNanos;
    private double afterFirstNanos;

    /** They come in order of time. */
    void add(long arrivedNanos) {
      firstNanos = count++ == 0 ? arrivedNanos : firstNanos;
      afterFirstNanos += arrivedNanos - firstNanos;
    }
  }

  private long count;
  private double sumNanos;
  private long mostNanos;

  void end(Waiters waiters, long nowNanos) {
    if (waiters.count > 0) {
      long longestNanos = nowNanos - waiters.firstNanos;
      count += waiters.count;
      sumNanos += (double) waiters.count * longestNanos - waiters.afterFirstNanos;
      mostNanos = Math.max(mostNanos, longestNanos);
    }
  }

  long count() {
    return count;
  }

  double meanMs() {
    return sumNanos / count / 1e6;
  }

  double mostMs() {
    return mostNanos / 1e6;
  }
}
