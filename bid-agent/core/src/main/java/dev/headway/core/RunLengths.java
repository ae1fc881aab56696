package dev.headway.core;

/**
 * A tenant's recent run length: how many small reads in a row lie close together.
 *
 * <p>The paper compares a request with the last one only. A tenant here has many threads, so a
 * request may continue any of the recent runs.
 */
final class RunLengths {
  static final long NEAR_BYTES = 128 << 10;
  static final int RUNS = 32;

  private final long[] lastAddress = new long[RUNS];
  private final long[] requests = new long[RUNS];
  private int runs;
  private int oldest;
  private long allRequests;

  void add(long address, long bytes) {
    allRequests++;
    for (int i = 0; i < runs; i++) {
      long distance = address - lastAddress[i];
      if (distance >= -NEAR_BYTES - bytes && distance <= NEAR_BYTES + bytes) {
        lastAddress[i] = address;
        requests[i]++;
        return;
      }
    }
    allRequests -= requests[oldest];
    lastAddress[oldest] = address;
    requests[oldest] = 1;
    oldest = (oldest + 1) % RUNS;
    runs = Math.min(RUNS, runs + 1);
  }

  /** The mean length of the recent runs, in requests; at least 1. */
  long mean() {
    return runs == 0 ? 1 : allRequests / runs;
  }
}
