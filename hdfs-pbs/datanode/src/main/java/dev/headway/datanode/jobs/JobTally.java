package dev.headway.datanode.jobs;

import dev.headway.core.jobs.JobSize;
import dev.headway.core.jobs.Standing;
import dev.headway.core.share.TenantId;
import dev.headway.jobs.Notice;

/** What one DataNode knows of one job. */
final class JobTally {
  /** A report costs a call to the NameNode, so they come ever more rarely. */
  private static final long LEAST_NEWS_BYTES = 32 << 20;

  private static final int NEWS_DIVISOR = 4;

  final TenantId tenant;
  private JobSize size = JobSize.UNKNOWN;
  private long hereBytes;
  private long reportedBytes;
  private long elsewhereBytes;
  private long usedAtNanos;

  JobTally(TenantId tenant, long nowNanos) {
    this.tenant = tenant;
    this.usedAtNanos = nowNanos;
  }

  synchronized void add(long bytes, long nowNanos) {
    hereBytes += bytes;
    usedAtNanos = nowNanos;
  }

  synchronized long idleNanos(long nowNanos) {
    return nowNanos - usedAtNanos;
  }

  /** The notice's sum may lack this node's last report, so the others' part only ever grows. */
  synchronized void learn(Notice notice) {
    size = notice.size();
    elsewhereBytes = Math.max(elsewhereBytes, notice.movedBytes() - reportedBytes);
  }

  synchronized long reportedBytes() {
    return reportedBytes;
  }

  /** What a report should say now; the same as the last one if there is too little news. */
  synchronized long bytesToReport() {
    long leastNews = Math.max(LEAST_NEWS_BYTES, reportedBytes / NEWS_DIVISOR);
    return hereBytes - reportedBytes >= leastNews ? hereBytes : reportedBytes;
  }

  synchronized void reported(long bytes) {
    reportedBytes = bytes;
  }

  synchronized Standing standing() {
    return new Standing(tenant.job(), size, hereBytes, elsewhereBytes, 0);
  }
}
