package dev.headway.datanode.books;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Counts times under bounds that all nodes have in common, so that they can be summed. */
public final class Buckets {
  /** In milliseconds. They are closest where a hard disk's small reads lie. */
  private static final int[] BOUNDS = {1, 5, 10, 15, 20, 30, 50, 100, 250, 500, 1000, 2500, 10_000};

  private final long[] counts;
  private long sumNanos;

  Buckets() {
    counts = new long[BOUNDS.length + 1];
  }

  Buckets(Buckets original) {
    counts = original.counts.clone();
    sumNanos = original.sumNanos;
  }

  public static int[] boundsMillis() {
    return BOUNDS.clone();
  }

  void add(long nanos) {
    int bucket = 0;
    while (bucket < BOUNDS.length && nanos > TimeUnit.MILLISECONDS.toNanos(BOUNDS[bucket])) {
      bucket++;
    }
    counts[bucket]++;
    sumNanos += Math.max(0, nanos);
  }

  /** How many were no longer than this, which is one of the bounds. */
  public long countUpTo(int boundMillis) {
    return Arrays.stream(counts, 0, Arrays.binarySearch(BOUNDS, boundMillis) + 1).sum();
  }

  public long count() {
    return Arrays.stream(counts).sum();
  }

  public long sumNanos() {
    return sumNanos;
  }
}
