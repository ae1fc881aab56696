package dev.headway.core.dispatch;

import java.util.concurrent.TimeUnit;

/** The requests of one rank that go out of turn: those that wait, and whom the others hold back. */
final class Rank {
  /** Urgent work pays its reserve in shorter runs, since new urgent work waits them out. */
  private static final long URGENT_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private static final long RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
  private static final double LEFT_TO_THE_REST = 0.5;

  final int number;
  final Reserve reserve;
  final DeadlineQueue waiting = new DeadlineQueue();

  /** For each rank, how many of these requests at the disk hold it back. */
  private final int[] holding = new int[ServiceClass.TURNS + 1];

  /** The most urgent rank that any of its requests has held back. */
  private int reach = ServiceClass.TURNS;

  Rank(int number, double floorShare) {
    this.number = number;
    this.reserve =
        number == ServiceClass.URGENT
            ? new Reserve(floorShare, URGENT_RUN_NANOS)
            : new Reserve(LEFT_TO_THE_REST, RUN_NANOS);
  }

  /** Notes that a request has gone to the disk (1), or left it (-1). */
  void atDisk(ServiceClass service, int change) {
    reach = Math.min(reach, service.holdsBackFrom);
    for (int lower = service.holdsBackFrom; lower < holding.length; lower++) {
      holding[lower] += change;
    }
  }

  boolean anyAtDisk() {
    return holding[ServiceClass.TURNS] > 0;
  }

  boolean mayHoldBack(int rank) {
    return rank >= reach;
  }

  boolean holdsBack(int rank) {
    return reserve.holdsBack(holding[rank] > 0);
  }
}
