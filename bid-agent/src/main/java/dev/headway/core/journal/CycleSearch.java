package dev.headway.core.journal;

import static dev.headway.core.journal.WriteCycle.WRITE_BYTES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Finds a drive's write cycle in the times of sequential writes.
 *
 * <p>A busy host makes some writes look slow, and a filesystem's commit restarts the cycle. So
 * every figure is a median, and a cycle is a spacing that most of the slow writes keep.
 */
public final class CycleSearch {
  /** The third longest write of a sequence is taken for a usual slow one. */
  private static final int RANK_OF_SLOW = 3;

  private static final double NEAR = 0.05;

  private final List<Long> fastNanos = new ArrayList<>();
  private final List<Long> middleNanos = new ArrayList<>();
  private final List<Long> slowNanos = new ArrayList<>();

  // In writes.
  private final List<Long> fastWindows = new ArrayList<>();
  private final List<Long> middleWindows = new ArrayList<>();

  private CycleSearch() {}

  /**
   * The cycle, if there is one.
   *
   * @param sequences the nanoseconds of unbroken writes of {@link WriteCycle#WRITE_BYTES}, each
   *     sequence begun after a flush
   */
  public static Optional<WriteCycle> in(List<long[]> sequences) {
    List<Long> levels = new ArrayList<>();
    for (long[] sequence : sequences) {
      long[] sorted = sequence.clone();
      Arrays.sort(sorted);
      levels.add(sorted.length < RANK_OF_SLOW ? 0 : sorted[sorted.length - RANK_OF_SLOW]);
    }
    long level = quantile(levels, 0.5);
    // The lower line suits a drive whose slow writes vary, and the higher one a busy host.
    Optional<WriteCycle> cycle = above(level / 2, sequences);
    return cycle.isPresent() ? cycle : above(level * 3 / 4, sequences);
  }

  private static Optional<WriteCycle> above(long leastSlowNanos, List<long[]> sequences) {
    CycleSearch search = new CycleSearch();
    sequences.forEach(sequence -> search.split(sequence, leastSlowNanos));
    return search.cycle(sequences.size());
  }

  private void split(long[] sequence, long leastSlowNanos) {
    boolean first = true;
    long writes = 0;
    for (long nanos : sequence) {
      if (nanos < leastSlowNanos) {
        (first ? fastNanos : middleNanos).add(nanos);
        writes++;
      } else {
        slowNanos.add(nanos);
        (first ? fastWindows : middleWindows).add(writes);
        first = false;
        writes = 0;
      }
    }
  }

  private Optional<WriteCycle> cycle(int sequences) {
    List<Long> fast = regular(fastWindows);
    List<Long> middle = regular(middleWindows);
    if (2 * fast.size() <= sequences
        || 2 * middle.size() <= middleWindows.size()
        || middle.size() < 2 * sequences) {
      return Optional.empty();
    }
    List<Long> strayPermille = new ArrayList<>();
    long fastBytes = usualBytes(fast, strayPermille);
    long middleBytes = usualBytes(middle, strayPermille);
    try {
      return Optional.of(
          new WriteCycle(
              quantile(fastNanos, 0.5),
              quantile(middleNanos, 0.5),
              quantile(slowNanos, 0.5),
              fastBytes,
              middleBytes,
              quantile(strayPermille, 0.9)));
    } catch (IllegalArgumentException noStaircase) {
      return Optional.empty();
    }
  }

  private static List<Long> regular(List<Long> windows) {
    long median = quantile(windows, 0.5);
    List<Long> near = new ArrayList<>(windows);
    near.removeIf(writes -> Math.abs(writes - median) > 1 + NEAR * median);
    return near;
  }

  /** A window ended somewhere inside its slow write, which adds half a write to both figures. */
  private static long usualBytes(List<Long> windows, List<Long> strayPermille) {
    double sum = 0;
    for (long writes : windows) {
      sum += writes;
    }
    double mean = sum / windows.size();
    for (long writes : windows) {
      strayPermille.add(Math.round(1000 * (Math.abs(writes - mean) + 0.5) / (mean + 0.5)));
    }
    return Math.round((mean + 0.5) * WRITE_BYTES);
  }

  private static long quantile(List<Long> values, double share) {
    List<Long> sorted = new ArrayList<>(values);
    Collections.sort(sorted);
    return sorted.isEmpty() ? 0 : sorted.get((int) (share * sorted.size()));
  }
}
