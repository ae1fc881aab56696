package dev.headway.core.jobs;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Orders the running jobs by the bytes that they have left, less their age. Not thread-safe.
 *
 * <p>Age is in bytes too, so one rule fits jobs of seconds and of days. A job gains half of what
 * the busiest job ahead of it moves, and loses twice what it moves itself. One that is not held
 * back therefore does not age. One that has watched twice its remainder go by comes first, and from
 * then on moves a byte for every two of the first job's, however many shorter jobs arrive. With no
 * size its remainder grows as it goes, and it gets one for every six.
 *
 * <p>Only bytes on this node hold a job back. They are scaled by how widely that job is spread.
 */
public final class ShortestFirst {
  /**
   * A job is ranked for this long after its last I/O. That is longer than a request is held back.
   */
  public static final long RUNNING_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final double GAIN = 0.5;
  private static final double LOSS = 2;

  private static final Comparator<Job> ORDER =
      Comparator.<Job>comparingDouble(job -> job.remainingBytes - job.ageBytes)
          .thenComparingLong(job -> job.serial);

  private List<Job> order = new ArrayList<>();
  private long serials;

  /** Takes the standings of all running jobs, and returns them in order. Others are forgotten. */
  public List<Standing> rank(Collection<Standing> running) {
    Map<String, Standing> unseen = new HashMap<>();
    running.forEach(standing -> unseen.put(standing.job(), standing));
    List<Job> jobs = new ArrayList<>();
    long mostAheadBytes = 0;
    for (Job job : order) {
      Standing now = unseen.remove(job.standing.job());
      if (now != null) {
        long ownBytes = Math.max(0, now.nodeBytes() - job.standing.nodeBytes());
        job.ageBytes += now.spread() * (GAIN * mostAheadBytes - LOSS * ownBytes);
        job.standing = now;
        mostAheadBytes = Math.max(mostAheadBytes, ownBytes);
        jobs.add(job);
      }
    }
    for (Standing standing : running) {
      if (unseen.remove(standing.job()) != null) {
        jobs.add(new Job(standing, serials++));
      }
    }
    weigh(jobs);
    jobs.sort(ORDER);
    order = jobs;
    List<Standing> ranked = new ArrayList<>();
    jobs.forEach(job -> ranked.add(job.standing));
    return ranked;
  }

  /** A job that has outrun its word starts again behind all that have kept theirs. */
  private static void weigh(List<Job> jobs) {
    long longestBytes = 0;
    for (Job job : jobs) {
      if (!job.standing.hasOutrun()) {
        longestBytes = Math.max(longestBytes, job.standing.remainingBytes());
      }
    }
    for (Job job : jobs) {
      job.remainingBytes =
          job.standing.remainingBytes() + (job.standing.hasOutrun() ? longestBytes : 0);
      job.ageBytes = Math.max(0, Math.min(job.ageBytes, job.remainingBytes));
    }
  }

  private static final class Job {
    private final long serial;
    private Standing standing;
    private double remainingBytes;
    private double ageBytes;

    Job(Standing standing, long serial) {
      this.standing = standing;
      this.serial = serial;
    }
  }
}
