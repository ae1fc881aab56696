package dev.headway.core.device;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How one objective has fared on one disk, for those who only look. Immutable. */
public final class Attainment {
  /** Why an objective is not met. */
  public enum Cause {
    /** It is under the latency that this kind of disk has when it is idle. */
    IDLE_LATENCY,
    /** Other programs' I/O is in the way. */
    OUTSIDE_IO,
    /** Each read takes far longer than it should on this disk. */
    SLOW_DISK,
    /** The reads wait for each other. */
    TOO_MANY_READS,
    /** The reads wait for the bulk work or the flush that is already at the disk. */
    WORK_IN_FLIGHT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A disk is slow if its reads take this many times what they should. */
  private static final double SLOW = 2;

  /** Late reads must be this many standard deviations too many, so that chance raises no alarm. */
  private static final double DEVIATIONS = 2;

  private static final int LEAST_LATE_READS = 3;

  private final Objective objective;
  private final long reads;
  private final long lateReads;
  private final long crowdedReads;
  private final long ownNanos;
  private final long dueNanos;

  /**
   * Sums up the last few minutes.
   *
   * @param crowdedReads the late ones that spent much of their time behind other high reads
   * @param ownNanos the positioning time that high reads have lately had
   * @param dueNanos the one that the disk was taken to have when its scheduling began
   */
  public Attainment(
      Objective objective,
      long reads,
      long lateReads,
      long crowdedReads,
      long ownNanos,
      long dueNanos) {
    this.objective = objective;
    this.reads = reads;
    this.lateReads = lateReads;
    this.crowdedReads = crowdedReads;
    this.ownNanos = ownNanos;
    this.dueNanos = dueNanos;
  }

  public Objective objective() {
    return objective;
  }

  /** The high reads that went to the disk. */
  public long reads() {
    return reads;
  }

  /** The part of them that ended in time. */
  public double ratio() {
    return reads == 0 ? 1 : 1 - (double) lateReads / reads;
  }

  /** Whether no more reads were late than the objective and chance allow. */
  public boolean isMet() {
    double allowed = objective.lateShare() * reads;
    double deviation = Math.sqrt(allowed * (1 - objective.lateShare()));
    return lateReads < LEAST_LATE_READS || lateReads <= allowed + DEVIATIONS * deviation;
  }

  /** About the least that the objective's time could be, were the disk idle and as it is now. */
  public long idleNanos() {
    return BatchCost.idleNanos(ownNanos, objective);
  }

  /**
   * Null if it is met.
   *
   * @param outsideIo whether other programs delay high reads. To the scheduler that looks the same
   *     as a slow disk
   */
  public @Nullable Cause cause(boolean outsideIo) {
    if (isMet()) {
      return null;
    }
    if (objective.nanos() < BatchCost.idleNanos(Math.min(ownNanos, dueNanos), objective)) {
      return Cause.IDLE_LATENCY;
    }
    if (outsideIo) {
      return Cause.OUTSIDE_IO;
    }
    if (ownNanos > SLOW * dueNanos) {
      return Cause.SLOW_DISK;
    }
    if (objective.nanos() < idleNanos()) {
      return Cause.IDLE_LATENCY;
    }
    return 2 * crowdedReads > lateReads ? Cause.TOO_MANY_READS : Cause.WORK_IN_FLIGHT;
  }
}
