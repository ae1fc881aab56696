package dev.headway.core.device;

/**
 * The writes that a drive has acknowledged and has yet to make, as the time that they will take.
 *
 * <p>They are in flight as much as a queued command is: a flush holds every read until they are
 * made, and some firmware makes them before any read. No drive tells of them. So they are reckoned
 * from the speed that reads have shown, and only time without reads counts against them.
 */
public final class WriteCache {
  /** The reckoning gets no correction, so it must err towards an empty cache. Zones differ. */
  private static final double MARGIN = 1.2;

  private static final double MEMORY_WRITES = 8;

  private final CostModel costs;

  /** The part of recent writes to a new place that were too quick for the head to have moved. */
  private double quickShare;

  private long heldNanos;

  WriteCache(CostModel costs) {
    this.costs = costs;
  }

  /** Whether the device acknowledges writes before it makes them. */
  public boolean isPresent() {
    return quickShare > 0.5;
  }

  /** Learns from a write that had to seek, and that ended this long after it was sent. */
  void learn(long bytes, long responseNanos) {
    boolean quick = responseNanos < costs.transferNanos(bytes) + costs.positioningNanos() / 4;
    quickShare += ((quick ? 1 : 0) - quickShare) / MEMORY_WRITES;
  }

  /** Counts a write as it is sent. */
  void add(long bytes, boolean seeks) {
    if (isPresent() && costs.hasTimedReads()) {
      heldNanos += (long) (MARGIN * costs.transferNanos(bytes));
      heldNanos += seeks ? costs.positioningNanos() : 0;
    }
  }

  /** Notes time in which the drive was free to write. */
  void drain(long nanos) {
    heldNanos = Math.max(0, heldNanos - nanos);
  }

  long heldNanos() {
    return heldNanos;
  }
}
