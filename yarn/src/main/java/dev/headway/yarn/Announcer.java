package dev.headway.yarn;

import dev.headway.core.jobs.JobSize;
import dev.headway.jobs.Board;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a notice up for each job whose master runs here, and reads those of all jobs. */
final class Announcer {
  private static final long RENEWAL_NANOS = JobsFolder.LEASE.toNanos() / 10;

  private final Board board;
  private final long periodNanos;
  private final Tally tally;
  private final Map<String, Announcement> own = new HashMap<>();
  private long dueNanos;
  private long renewalDueNanos;
  private volatile Map<String, Notice> notices = Collections.emptyMap();

  Announcer(Board board, Duration period, Tally tally, long nowNanos) {
    this.board = board;
    this.periodNanos = period.toNanos();
    this.tally = tally;
    this.dueNanos = nowNanos;
    this.renewalDueNanos = nowNanos;
  }

  /** All jobs' notices as they last were. For any thread. */
  Map<String, Notice> notices() {
    return notices;
  }

  /**
   * Calls the NameNode once a period while there is work, and at once for a new job.
   *
   * @param masters by job
   * @param wantsNotices whether anything on this node needs the other jobs' sizes
   */
  void step(Map<String, Submission> masters, boolean wantsNotices, long nowNanos)
      throws IOException {
    boolean news = !own.keySet().containsAll(masters.keySet());
    masters.forEach(
        (job, master) ->
            own.computeIfAbsent(job, any -> new Announcement(Sizing.of(job, master, tally))));
    if ((own.isEmpty() && !wantsNotices) || (!news && nowNanos - dueNanos < 0)) {
      return;
    }
    dueNanos = nowNanos + periodNanos;
    boolean renews = !own.isEmpty() && nowNanos - renewalDueNanos >= 0;
    for (Map.Entry<String, Announcement> entry : new ArrayList<>(own.entrySet())) {
      if (masters.containsKey(entry.getKey())) {
        update(entry.getKey(), entry.getValue(), renews);
      } else {
        withdraw(entry.getKey());
      }
    }
    if (renews) {
      renewalDueNanos = nowNanos + RENEWAL_NANOS;
      board.sweep(System.currentTimeMillis());
    }
    if (wantsNotices) {
      notices = board.notices();
    }
  }

  private void update(String job, Announcement announcement, boolean renews) throws IOException {
    Notice former = announcement.posted;
    if (former == null) {
      // After a restart, or from an earlier master of the job on another node.
      former = board.notices().get(job);
    }
    long movedBytes = Math.max(board.reportedBytes(job), former == null ? 0 : former.movedBytes());
    if (renews
        || announcement.posted == null
        || former == null
        || movedBytes != former.movedBytes()) {
      Notice notice = new Notice(job, announcement.size, movedBytes);
      board.post(notice, former);
      announcement.posted = notice;
    }
  }

  /** If that fails, the lease takes it down. */
  private void withdraw(String job) throws IOException {
    Announcement ended = own.remove(job);
    if (ended != null && ended.posted != null) {
      board.withdraw(ended.posted);
    }
  }

  private static final class Announcement {
    private final JobSize size;
    private @Nullable Notice posted;

    Announcement(JobSize size) {
      this.size = size;
    }
  }
}
