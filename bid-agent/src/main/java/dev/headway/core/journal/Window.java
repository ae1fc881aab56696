package dev.headway.core.journal;

import java.util.Arrays;

/** The bytes that a drive takes between slow writes, as its last ten such stages had it. */
final class Window {
  private final long[] recent = new long[10];
  private final long spreadPermille;
  private final long leastBytes;
  private int oldest;
  private long usualBytes;

  Window(long profiledBytes, long spreadPermille) {
    Arrays.fill(recent, profiledBytes);
    this.leastBytes = profiledBytes / 2;
    this.usualBytes = profiledBytes;
    this.spreadPermille = spreadPermille;
  }

  long usualBytes() {
    return usualBytes;
  }

  /** What surely fits. It errs on this side, since a slow write that comes early hits a user. */
  long safeBytes() {
    return usualBytes - usualBytes * spreadPermille / 1000;
  }

  /**
   * Takes the median where the paper takes the mean: a stall of the host looks like a slow write.
   */
  void learn(long bytes) {
    recent[oldest] = Math.max(bytes, leastBytes);
    oldest = (oldest + 1) % recent.length;
    long[] sorted = recent.clone();
    Arrays.sort(sorted);
    usualBytes = (sorted[sorted.length / 2 - 1] + sorted[sorted.length / 2]) / 2;
  }
}
