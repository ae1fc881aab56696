package dev.headway.core.jobs;

import java.util.ArrayList;
import java.util.List;

/** How far a job has come, as one node sees it. */
public final class Standing {
  /** Checksums, retried tasks and reading ahead all add to an honest job's bytes. */
  private static final double SLACK = 1.25;

  private static final long SLACK_BYTES = 16 << 20;

  /** Less than this on one node says nothing of how a job is spread. */
  private static final long LEAST_SAMPLE_BYTES = 32 << 20;

  private final String job;
  private final JobSize size;
  private final long hereBytes;
  private final long elsewhereBytes;
  private final long spilledBytes;

  /**
   * Describes a job.
   *
   * @param hereBytes what it has moved of its size on this node
   * @param elsewhereBytes the same on all other nodes
   * @param spilledBytes what it has moved on this node that no size covers
   */
  public Standing(
      String job, JobSize size, long hereBytes, long elsewhereBytes, long spilledBytes) {
    this.job = job;
    this.size = size;
    this.hereBytes = bounded(hereBytes);
    this.elsewhereBytes = bounded(elsewhereBytes);
    this.spilledBytes = bounded(spilledBytes);
  }

  public String job() {
    return job;
  }

  public JobSize size() {
    return size;
  }

  /** What it has moved of its size, on all nodes. */
  public long movedBytes() {
    return hereBytes + elsewhereBytes;
  }

  /** All that it has moved on this node. */
  public long nodeBytes() {
    return hereBytes + spilledBytes;
  }

  /** Whether it has moved clearly more than it declared. */
  public boolean hasOutrun() {
    return size.source() == JobSize.Source.DECLARED && !isWithinSize();
  }

  /** With no size to go by, a job is taken to be halfway: most jobs are short, and a few not. */
  public long remainingBytes() {
    return isWithinSize() ? Math.max(0, size.bytes() - movedBytes()) : movedBytes() + spilledBytes;
  }

  /** How many bytes it moves in the whole cluster for each one on this node. */
  double spread() {
    return 1 + (double) elsewhereBytes / Math.max(nodeBytes(), LEAST_SAMPLE_BYTES);
  }

  private boolean isWithinSize() {
    return size.source() != JobSize.Source.UNKNOWN
        && movedBytes() <= SLACK * size.bytes() + SLACK_BYTES;
  }

  private static long bounded(long bytes) {
    return Math.max(0, Math.min(bytes, 2 * JobSize.MOST_BYTES));
  }

  /** Their jobs, in the same order. */
  public static List<String> jobs(List<Standing> standings) {
    List<String> jobs = new ArrayList<>();
    standings.forEach(standing -> jobs.add(standing.job()));
    return jobs;
  }
}
