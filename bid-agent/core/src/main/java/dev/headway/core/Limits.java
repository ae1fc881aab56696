package dev.headway.core;

import java.time.Duration;

/** The figures that a {@link DiskScheduler} works to. */
public final class Limits {
  private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);
  private static final long EFFICIENT_BATCH_NANOS = Duration.ofMillis(100).toNanos();

  final long turnBytes;
  final double floorShare;
  private final long roundNanos;

  /**
   * Derives the time limits from the clients' time-out, so that no wait comes near it.
   *
   * @param turnBytes the longest turn
   * @param floorShare the part of disk time, between 0 and 1, that high reads leave to the rest
   * @param clientTimeout how long a client waits for a byte; zero if for ever
   */
  public Limits(long turnBytes, double floorShare, Duration clientTimeout) {
    if (turnBytes <= 0 || !(floorShare > 0 && floorShare < 1)) {
      throw new IllegalArgumentException(
          "a turn needs bytes and a floor lies between 0 and 1, not "
              + turnBytes
              + " and "
              + floorShare);
    }
    this.turnBytes = turnBytes;
    this.floorShare = floorShare;
    long sixth = clientTimeout.toNanos() / 6;
    this.roundNanos =
        sixth > 0 ? Math.min(sixth, LONGEST_ROUND.toNanos()) : LONGEST_ROUND.toNanos();
  }

  public long turnBytes() {
    return turnBytes;
  }

  /**
   * How long a batch may last when a round has so many. A round takes 4 s while that leaves batches
   * long enough to pay for their seeks, and then up to 8 s, which leaves room for overruns.
   */
  long longestBatchNanos(double batches) {
    double evenNanos = roundNanos / batches;
    return (long) Math.max(0.4 * evenNanos, Math.min(EFFICIENT_BATCH_NANOS, 0.8 * evenNanos));
  }

  /** How long a request waits before it is promoted: a little over a round. */
  public long patienceNanos() {
    return roundNanos + roundNanos / 4;
  }
}
