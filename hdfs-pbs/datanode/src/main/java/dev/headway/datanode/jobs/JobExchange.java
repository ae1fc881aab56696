package dev.headway.datanode.jobs;

import dev.headway.jobs.Board;
import dev.headway.jobs.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A DataNode's calls to the board. With no job at its disks it makes none. */
final class JobExchange {
  private final Board board;
  private final String node;
  private final long periodNanos;
  private final Set<JobTally> askedAbout = new HashSet<>();
  private long askedAtNanos;

  JobExchange(Board board, String node, Duration period) {
    this.board = board;
    this.node = node;
    this.periodNanos = period.toNanos();
  }

  /**
   * Learns the jobs' sizes and reports their progress: once a period, and for a new job at once.
   */
  void exchange(List<JobTally> running, long nowNanos) throws IOException {
    if (running.isEmpty()
        || (askedAbout.containsAll(running) && nowNanos - askedAtNanos < periodNanos)) {
      return;
    }
    askedAtNanos = nowNanos;
    askedAbout.clear();
    askedAbout.addAll(running);
    Map<String, Notice> notices = board.notices();
    running.removeIf(tally -> !notices.containsKey(tally.tenant.job()));
    // Every size first, as a DataNode that may not write here can still rank.
    for (JobTally tally : running) {
      Notice notice = notices.get(tally.tenant.job());
      if (notice != null) {
        tally.learn(notice);
      }
    }
    for (JobTally tally : running) {
      long formerBytes = tally.reportedBytes();
      long bytes = tally.bytesToReport();
      if (bytes != formerBytes) {
        board.report(tally.tenant.job(), node, bytes, formerBytes);
        tally.reported(bytes);
      }
    }
  }
}
