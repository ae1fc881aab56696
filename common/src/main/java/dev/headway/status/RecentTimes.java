package dev.headway.status;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.IntCountsHistogram;

/** The times of the last 30 to 60 seconds, to within 7%. Not thread-safe. */
public final class RecentTimes {
  public static final long HALF_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final long MOST_MICROS = TimeUnit.MINUTES.toMicros(10);
  private static final double SECOND_MICROS = 1e6;

  private IntCountsHistogram older = empty();
  private IntCountsHistogram newer = empty();
  private long newerSinceNanos;

  public RecentTimes(long nowNanos) {
    newerSinceNanos = nowNanos;
  }

  public void add(long nanos, long nowNanos) {
    age(nowNanos);
    newer.recordValue(Math.max(0, Math.min(MOST_MICROS, TimeUnit.NANOSECONDS.toMicros(nanos))));
  }

  public long count(long nowNanos) {
    age(nowNanos);
    return older.getTotalCount() + newer.getTotalCount();
  }

  /** Adds the three percentiles in seconds, or nothing if there are no recent times. */
  public <K> void putInto(Map<K, Number> figures, K p50, K p95, K p99, long nowNanos) {
    age(nowNanos);
    IntCountsHistogram both = older.copy();
    both.add(newer);
    if (both.getTotalCount() > 0) {
      figures.put(p50, both.getValueAtPercentile(50) / SECOND_MICROS);
      figures.put(p95, both.getValueAtPercentile(95) / SECOND_MICROS);
      figures.put(p99, both.getValueAtPercentile(99) / SECOND_MICROS);
    }
  }

  private void age(long nowNanos) {
    long halves = (nowNanos - newerSinceNanos) / HALF_NANOS;
    for (int i = 0; i < Math.min(2, halves); i++) {
      IntCountsHistogram spent = older;
      spent.reset();
      older = newer;
      newer = spent;
    }
    newerSinceNanos += halves * HALF_NANOS;
  }

  private static IntCountsHistogram empty() {
    return new IntCountsHistogram(MOST_MICROS, 1);
  }
}
