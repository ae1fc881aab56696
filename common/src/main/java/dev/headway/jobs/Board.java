package dev.headway.jobs;

import dev.headway.core.jobs.JobSize;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The folder in HDFS through which sizes reach every node. For one thread at a time.
 *
 * <pre>
 * v1/sizes/JOB,SOURCE,SIZE,MOVED   by the NodeManager of the job's ApplicationMaster
 * v1/moved/JOB/NODE,BYTES          by each DataNode, and summed by that NodeManager
 * </pre>
 *
 * <p>The files are empty. So a node learns of all jobs in one call to the NameNode, a change is one
 * rename, and nothing here waits for the disks that it is about.
 */
public final class Board implements Closeable {
  private static final Pattern REPORT = Pattern.compile("([^,]+),(\\d{1,18})");
  private static final int BUFFER_BYTES = 4096;

  private final JobsFolder folder;
  private final Path sizes;
  private final Path moved;

  /** Connects at the first use. Throws IllegalArgumentException if the setting is wrong. */
  public Board(Configuration conf) {
    folder = new JobsFolder(conf);
    sizes = folder.resolve("sizes");
    moved = folder.resolve("moved");
  }

  /** The notices of all jobs, by job. */
  public Map<String, Notice> notices() throws IOException {
    Map<String, Notice> notices = new HashMap<>();
    for (FileStatus file : folder.list(sizes)) {
      Optional<Notice> notice = Notice.parse(file.getPath().getName());
      if (notice.isPresent()) {
        notices.merge(
            notice.get().job(),
            notice.get(),
            (one, other) -> one.movedBytes() >= other.movedBytes() ? one : other);
      }
    }
    return notices;
  }

  /** Puts up a notice in place of the job's former one, or renews it if they are the same. */
  public void post(Notice notice, @Nullable Notice former) throws IOException {
    Path file = new Path(sizes, notice.fileName());
    if (former == null || !move(new Path(sizes, former.fileName()), file)) {
      folder.makeFolders(new Path(moved, notice.job()));
      folder.makeFolders(sizes);
      create(file);
    }
    folder.fs().setTimes(file, System.currentTimeMillis(), -1);
  }

  /** Takes down a job's notice and its reports. */
  public void withdraw(Notice notice) throws IOException {
    folder.fs().delete(new Path(sizes, notice.fileName()), false);
    folder.fs().delete(new Path(moved, notice.job()), true);
  }

  /** Says what a job has moved on one DataNode. Nothing happens if the job has no notice. */
  public void report(String job, String node, long bytes, long formerBytes) throws IOException {
    Path reports = new Path(moved, job);
    Path file = new Path(reports, node + "," + bytes);
    if (formerBytes == 0 || !move(new Path(reports, node + "," + formerBytes), file)) {
      try {
        folder.fs().getFileStatus(reports);
        create(file);
      } catch (FileNotFoundException jobHasEnded) {
        // Making the folder again would leave it behind.
      }
    }
  }

  /** The sum of the DataNodes' reports on a job. */
  public long reportedBytes(String job) throws IOException {
    Map<String, Long> byNode = new HashMap<>();
    for (FileStatus file : folder.list(new Path(moved, job))) {
      Matcher report = REPORT.matcher(file.getPath().getName());
      if (report.matches()) {
        byNode.merge(report.group(1), Long.parseLong(report.group(2)), Math::max);
      }
    }
    return byNode.values().stream()
        .reduce(0L, (sum, bytes) -> Math.min(sum + bytes, JobSize.MOST_BYTES));
  }

  /** Removes what nobody has renewed within the lease. */
  public void sweep(long nowMillis) throws IOException {
    long staleMillis = nowMillis - JobsFolder.LEASE.toMillis();
    Set<String> living = new HashSet<>();
    for (FileStatus file : folder.list(sizes)) {
      Optional<Notice> notice = Notice.parse(file.getPath().getName());
      if (notice.isPresent() && file.getModificationTime() < staleMillis) {
        folder.fs().delete(file.getPath(), false);
      } else {
        notice.ifPresent(fresh -> living.add(fresh.job()));
      }
    }
    for (FileStatus reports : folder.list(moved)) {
      String job = reports.getPath().getName();
      if (!living.contains(job) && reports.getModificationTime() < staleMillis) {
        folder.fs().delete(reports.getPath(), true);
      }
    }
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }

  private boolean move(Path from, Path to) throws IOException {
    try {
      return from.equals(to) ? folder.fs().exists(to) : folder.fs().rename(from, to);
    } catch (FileNotFoundException gone) {
      return false;
    }
  }

  private void create(Path file) throws IOException {
    short replicas = folder.fs().getDefaultReplication(file);
    long blockBytes = folder.fs().getDefaultBlockSize(file);
    folder.fs().createNonRecursive(file, true, BUFFER_BYTES, replicas, blockBytes, null).close();
  }
}
