package dev.headway.core.device;

import java.util.concurrent.TimeUnit;

/**
 * The writes that a drive has acknowledged and has yet to make, as the time that they will take.
 *
 * <p>They are in flight as much as a queued command is: a flush holds every read until they are
 * made, and some firmware makes them before any read. No drive tells of them. So they are reckoned
 * from the platter's speed, and only time without reads counts against them.
 *
 * <p>A cache shows in writes that end before the head could have moved. A full one looks like none,
 * so a device that seems to have none is now and then left to empty it, for a trial.
 */
final class WriteCache {
  // The writes may lie in a slower zone than the reads, as they do on a disk that fills from its
  // rim. So the margin starts with some to spare. A stall raises it, and it sinks.
  private static final double LEAST_MARGIN = 1.15;
  private static final double FIRST_MARGIN = 1.35;
  private static final double MOST_MARGIN = 2;
  private static final double MARGIN_MEMORY_BYTES = 4e9;

  // Where the speed of their own zone is known, this part of the margin is enough.
  private static final double ZONE_PART = 0.85;
  private static final double LEAST_ZONE_MARGIN = 1.05;

  private static final long FULL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long ROOMY_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
  private static final long LONGEST_LAG_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int TRIAL_WRITES = 8;
  private static final int WRITES_BETWEEN_TRIALS = 512;

  private final CostModel costs;

  /** The part of recent writes to a new place that were too quick for the head to have moved. */
  private double quickShare;

  /** How many writes that is the mean of. */
  private int samples;

  /** Writes to a new place, since the last trial began. */
  private int seeks;

  private double margin = FIRST_MARGIN;

  /** What has been reckoned since the last stall. */
  private long writtenNanos;

  private long heldNanos;

  WriteCache(CostModel costs) {
    this.costs = costs;
  }

  /** Whether the device acknowledges writes before it makes them. */
  boolean isPresent() {
    return quickShare > 0.5;
  }

  /** Whether writes should keep to the platter's speed while there are reads to protect. */
  boolean needsPacing() {
    return costs.knowsPlatter() && (isPresent() || seeks < TRIAL_WRITES);
  }

  /** Learns from a write that had to seek, and that ended this long after it was sent. */
  void learn(long bytes, long responseNanos) {
    boolean hadRoom = heldNanos < ROOMY_NANOS + 4 * costs.transferNanos(bytes);
    if (costs.knowsPlatter() && (hadRoom || seeks >= TRIAL_WRITES)) {
      seeks = (seeks + 1) % WRITES_BETWEEN_TRIALS;
    }
    if (costs.knowsPlatter() && hadRoom) {
      boolean quick = responseNanos < costs.platterNanos(bytes) + costs.positioningNanos() / 4;
      samples = Math.min(samples + 1, TRIAL_WRITES);
      quickShare += ((quick ? 1 : 0) - quickShare) / samples;
    }
  }

  /** Counts a write as it is sent. {@code zoneNanos} is its time where it lies, or 0 if unknown. */
  void add(long bytes, long zoneNanos, boolean sought) {
    margin += (LEAST_MARGIN - margin) * bytes / MARGIN_MEMORY_BYTES;
    double zoneMargin = Math.max(LEAST_ZONE_MARGIN, ZONE_PART * margin);
    long nanos =
        (long) (zoneNanos > 0 ? zoneMargin * zoneNanos : margin * costs.transferNanos(bytes));
    writtenNanos = Math.min(LONGEST_LAG_NANOS, writtenNanos + nanos);
    heldNanos = Math.min(FULL_NANOS, heldNanos + nanos + (sought ? costs.positioningNanos() : 0));
  }

  /** Learns from a request that took this much longer than it should: a flush found writes left. */
  void observe(long stallNanos) {
    long leftNanos = stallNanos - heldNanos - 2 * costs.positioningNanos();
    if (isPresent() && leftNanos > 0 && leftNanos < writtenNanos) {
      margin = Math.min(MOST_MARGIN, margin * (1 + (double) leftNanos / writtenNanos));
      writtenNanos = 0;
    }
  }

  /** Notes time in which the drive was free to write. */
  void drain(long nanos) {
    heldNanos = Math.max(0, heldNanos - nanos);
  }

  long heldNanos() {
    return needsPacing() ? heldNanos : 0;
  }
}
