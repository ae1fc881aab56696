package dev.headway.core.jobs;

import dev.headway.core.share.Ladder;
import dev.headway.core.share.Ranks;
import java.util.List;

/**
 * Turns ranks and caps into rate limits, for I/O that no scheduler of ours sees.
 *
 * <p>A fixed limit wastes what the others leave. So a job may have its share, or else all but twice
 * what those that it must give way to are using. The factor lets one that is being crowded out
 * double its use at each step, and when they stop the limit is gone.
 */
public final class Throttles {
  /** What stands for no limit. */
  public static final double NONE = 1;

  /** Less is a log line now and then, and no wish for the disk. */
  private static final double LEAST_USE = 0.005;

  private static final double HEADROOM = 2;
  private static final double NEARLY_ALL = 0.9;

  private Throttles() {}

  /**
   * The fraction of a disk that a job may use.
   *
   * @param all everyone on the disk, the job included
   */
  public static double limit(Claimant job, List<Claimant> all, Ranks ranks) {
    if (ranks.ladder() == Ladder.EQUAL) {
      return job.share.cap();
    }
    int rank = 0;
    int pooled = 1;
    double weights = job.share.weight();
    double othersUse = 0;
    for (Claimant other : all) {
      if (other == job || other.use < LEAST_USE) {
        continue;
      }
      boolean inPool = job.isPooledWith(other);
      boolean behind = inPool && ranks.compare(other.name, job.name) > 0;
      pooled += inPool ? 1 : 0;
      rank += inPool && !behind ? 1 : 0;
      weights += other.share.weight();
      othersUse += behind ? 0 : other.use;
    }
    double weight = pooled * job.share.weight() * ranks.ladder().fraction(rank, pooled);
    double limit =
        Math.max(Math.max(weight / weights, job.share.floor()), 1 - HEADROOM * othersUse);
    return Math.min(limit >= NEARLY_ALL ? NONE : limit, job.share.cap());
  }
}
