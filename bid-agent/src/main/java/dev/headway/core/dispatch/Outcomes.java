package dev.headway.core.dispatch;

import dev.headway.core.device.Attainment;
import dev.headway.core.device.Objective;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;

/**
 * How the reads under one objective have ended, and the part of its time that a batch may plan for.
 *
 * <p>A p99 at ten reads a second tells something new only every ten seconds. So the prediction does
 * the steering, and this only trims it: a read that its wait has made late takes a step off, and
 * timely ones give it back, such that half as many are late as the objective allows.
 */
final class Outcomes {
  private static final long SLICE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long WINDOW_NANOS = TimeUnit.MINUTES.toNanos(5);

  // A verdict is of the last minute, or of as much of the window as has room for ten late reads.
  private static final long LEAST_WINDOW_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int ENOUGH_LATE = 10;

  /** The rest is left for what the scheduler does not see: the DataNode, the network and HBase. */
  private static final double MOST_PLANNED = 0.92;

  private static final double LEAST_PLANNED = 0.5;
  private static final double STEP = 0.04;

  /** A read that takes over this part of the time may well be late for its client. */
  private static final double NEARLY_LATE = 0.96;

  private static final class Slice {
    long startNanos;
    long reads;
    long late;
    long crowded;
  }

  private final Objective objective;
  private final Deque<Slice> slices = new ArrayDeque<>();
  private double planned = MOST_PLANNED;

  Outcomes(Objective objective) {
    this.objective = objective;
  }

  /** How long after it was asked for a read should be planned to end. */
  long plannedNanos() {
    return (long) (planned * objective.nanos());
  }

  /**
   * Notes a read that has ended.
   *
   * @param behindNanos the disk time that other high reads had meanwhile
   * @param heldNanos how long it had waited for company
   */
  void add(long latencyNanos, long behindNanos, long heldNanos, long nowNanos) {
    Slice slice = slices.peekLast();
    if (slice == null || nowNanos - slice.startNanos >= SLICE_NANOS) {
      forgetOld(nowNanos);
      slice = new Slice();
      slice.startNanos = nowNanos;
      slices.add(slice);
    }
    boolean late = latencyNanos > objective.nanos();
    slice.reads++;
    slice.late += late ? 1 : 0;
    slice.crowded += late && 3 * behindNanos >= latencyNanos ? 1 : 0;
    double mostNanos = NEARLY_LATE * objective.nanos();
    boolean overshot = latencyNanos > mostNanos && latencyNanos - heldNanos <= mostNanos;
    planned += STEP * (objective.lateShare() / 2 - (overshot ? 1 : 0));
    planned = Math.max(LEAST_PLANNED, Math.min(MOST_PLANNED, planned));
  }

  /** Whether it has had no read in the window. */
  boolean isEmpty(long nowNanos) {
    forgetOld(nowNanos);
    return slices.isEmpty();
  }

  /** The two times are as for {@link Attainment}. */
  Attainment sum(long ownNanos, long dueNanos, long nowNanos) {
    Slice sum = new Slice();
    for (Iterator<Slice> back = slices.descendingIterator(); back.hasNext(); ) {
      Slice slice = back.next();
      if (nowNanos - slice.startNanos > LEAST_WINDOW_NANOS
          && sum.reads * objective.lateShare() >= ENOUGH_LATE) {
        break;
      }
      sum.reads += slice.reads;
      sum.late += slice.late;
      sum.crowded += slice.crowded;
    }
    return new Attainment(objective, sum.reads, sum.late, sum.crowded, ownNanos, dueNanos);
  }

  private void forgetOld(long nowNanos) {
    while (!slices.isEmpty() && nowNanos - slices.getFirst().startNanos > WINDOW_NANOS) {
      slices.removeFirst();
    }
  }
}
