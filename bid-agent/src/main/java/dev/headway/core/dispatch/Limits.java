package dev.headway.core.dispatch;

import dev.headway.core.device.CostModel;
import dev.headway.core.device.InFlightBudget;
import java.time.Duration;

/** The figures that a {@link DiskScheduler} works to. */
public final class Limits {
  private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);
  private static final long TURN_NANOS = Duration.ofMillis(250).toNanos();
  private static final int MOST_STRETCH = 4;
  private static final long EFFICIENT_TURN_NANOS = Duration.ofMillis(100).toNanos();

  public final Objectives objectives;

  private final long turnBytes;
  private final long mostTurnBytes;
  final double floorShare;
  final InFlightBudget.Goal goal;
  private final long roundNanos;

  /**
   * Derives the time limits from the clients' time-out, so that no wait comes near it.
   *
   * @param turnBytes the longest turn
   * @param floorShare the part of disk time, between 0 and 1, that high reads leave to the rest
   * @param goal what may be in flight ahead of an urgent read
   * @param clientTimeout how long a client waits for a byte; zero if for ever
   */
  public Limits(
      long turnBytes, double floorShare, InFlightBudget.Goal goal, Duration clientTimeout) {
    if (turnBytes <= 0 || !(floorShare > 0 && floorShare < 1)) {
      throw new IllegalArgumentException(
          "a turn needs bytes and a floor lies between 0 and 1, not "
              + turnBytes
              + " and "
              + floorShare);
    }
    this.turnBytes = turnBytes;
    this.mostTurnBytes = turnBytes;
    this.floorShare = floorShare;
    this.goal = goal;
    this.objectives = Objectives.NONE;
    long sixth = clientTimeout.toNanos() / 6;
    this.roundNanos =
        sixth > 0 ? Math.min(sixth, LONGEST_ROUND.toNanos()) : LONGEST_ROUND.toNanos();
  }

  private Limits(Limits others, long mostTurnBytes, Objectives objectives) {
    this.objectives = objectives;
    this.turnBytes = others.turnBytes;
    this.mostTurnBytes = mostTurnBytes;
    this.floorShare = others.floorShare;
    this.goal = others.goal;
    this.roundNanos = others.roundNanos;
  }

  /** The same, with longer turns on a device that gets through these quickly. */
  public Limits stretched() {
    return new Limits(this, MOST_STRETCH * turnBytes, objectives);
  }

  /** The same, with objectives for high reads. */
  public Limits aimingAt(Objectives newObjectives) {
    return new Limits(this, mostTurnBytes, newObjectives);
  }

  /** The longest turn on a slow device. */
  public long turnBytes() {
    return turnBytes;
  }

  /** The longest turn on this device. A seek costs a fast one more bytes. */
  long turnBytes(CostModel costs) {
    long bytes = costs.bytesIn(TURN_NANOS);
    return Math.max(turnBytes, Math.min(mostTurnBytes, bytes));
  }

  /**
   * How long a turn may last when a round has so many. A round takes 4 s while that leaves turns
   * long enough to pay for their seeks, and then up to 8 s, which leaves room for overruns.
   */
  long longestTurnNanos(double turns) {
    double evenNanos = roundNanos / turns;
    return (long) Math.max(0.4 * evenNanos, Math.min(EFFICIENT_TURN_NANOS, 0.8 * evenNanos));
  }

  /** How long a round takes, unless there are very many streams. */
  long usualRoundNanos() {
    return (long) (0.4 * roundNanos);
  }

  /** How long a request waits until it is due: a little over a round. */
  public long patienceNanos() {
    return roundNanos + roundNanos / 4;
  }
}
