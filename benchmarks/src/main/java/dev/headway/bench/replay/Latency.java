package dev.headway.bench.replay;

import java.util.DoubleSummaryStatistics;

/** The times from requests' arrivals in the trace to their ends. */
final class Latency {
  private long count;
  private double sumNanos;
  private double mostNanos;

  /** Ends the requests of the trace that one command served, which arrived at these times. */
  void end(DoubleSummaryStatistics arrivedNanos, long nowNanos) {
    count += arrivedNanos.getCount();
    sumNanos += arrivedNanos.getCount() * (nowNanos - arrivedNanos.getAverage());
    mostNanos = Math.max(mostNanos, nowNanos - arrivedNanos.getMin());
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
