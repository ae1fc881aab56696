package dev.headway.core.stream;

import java.util.concurrent.TimeUnit;

/** BID's wait timer: when more work can be expected, from a weighted mean of the last few gaps. */
public final class WaitTimer {
  /** The paper's k. A long gap, such as a wait for a turn, is forgotten after this many. */
  static final int GAPS = 4;

  /** Gaps scatter about their mean, so the timer runs for this many of them. */
  private static final int MARGIN = 4;

  private static final long LEAST_HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long LONGEST_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** The newest first. */
  private final long[] gapNanos = new long[GAPS];

  private int known;

  /** Notes one more gap. */
  public void add(long nanos) {
    for (int i = GAPS - 1; i > 0; i--) {
      gapNanos[i] = gapNanos[i - 1];
    }
    gapNanos[0] = Math.max(0, Math.min(nanos, LONGEST_GAP_NANOS));
    known = Math.min(GAPS, known + 1);
  }

  /** After how long a silence nothing more is expected: never less than {@code leastNanos}. */
  public long silenceNanos(long leastNanos) {
    return known == 0 ? leastNanos : Math.max(leastNanos, MARGIN * meanNanos());
  }

  /** How long the disk should stand idle for more. 0 unless that is clearly cheaper than a seek. */
  public long holdNanos(long positioningNanos) {
    return known == 0 || 2 * meanNanos() > positioningNanos
        ? 0
        : Math.min(positioningNanos, silenceNanos(LEAST_HOLD_NANOS));
  }

  long meanNanos() {
    long sum = 0;
    long weights = 0;
    for (int i = 0; i < known; i++) {
      sum += (GAPS - i) * gapNanos[i];
      weights += GAPS - i;
    }
    return sum / Math.max(1, weights);
  }
}
