package dev.headway.bench.replay.policy;

import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;

/** How soon and how near each process has followed one request with the next, of late. */
final class Habits {
  private static final int MOST_PROCESSES = 16_384;
  private static final double NEWEST_WEIGHT = 1.0 / 8;
  private static final long FAR_BYTES = 400 << 10;
  private static final int MOST_FAR_OF_32 = 4;

  /** One process's. */
  static final class Habit {
    private int outstanding;
    private long completedNanos;
    private long endBytes = -1;
    private int farJumps;

    /** The mean time from having nothing outstanding to the next request. */
    double thinkNanos;

    /** The mean distance from one request to the next. */
    double jumpBytes;

    boolean isIdle() {
      return outstanding == 0;
    }

    boolean isSeeky() {
      return Integer.bitCount(farJumps) > MOST_FAR_OF_32;
    }
  }

  private final Map<Long, Habit> habits = new LRUMap<>(MOST_PROCESSES, 16);
  private final long mostThinkNanos;

  /** A longer pause counts as the given one, so that a single rest is soon forgotten. */
  Habits(long mostThinkNanos) {
    this.mostThinkNanos = mostThinkNanos;
  }

  Habit of(long process) {
    return habits.computeIfAbsent(process, unknown -> new Habit());
  }

  void added(Request request, long nowNanos) {
    Habit habit = of(request.process());
    if (habit.endBytes >= 0) {
      long think = habit.outstanding > 0 ? 0 : nowNanos - habit.completedNanos;
      long jump = Math.abs(request.offsetBytes() - habit.endBytes);
      habit.thinkNanos += NEWEST_WEIGHT * (Math.min(think, mostThinkNanos) - habit.thinkNanos);
      habit.jumpBytes += NEWEST_WEIGHT * (jump - habit.jumpBytes);
      habit.farJumps = habit.farJumps << 1 | (jump > FAR_BYTES ? 1 : 0);
    }
    habit.outstanding++;
    habit.endBytes = request.endBytes();
  }

  void grew(Request request) {
    of(request.process()).endBytes = request.endBytes();
  }

  void completed(Request request, long nowNanos) {
    Habit habit = of(request.process());
    habit.outstanding = Math.max(0, habit.outstanding - 1);
    habit.completedNanos = nowNanos;
  }
}
