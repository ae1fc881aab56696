package dev.headway.jobs;

import dev.headway.core.jobs.JobSize;
import dev.headway.settings.Settings;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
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
  /** A notice that has not been renewed for this long was left by a NodeManager that died. */
  public static final Duration LEASE = Duration.ofMinutes(10);

  /** The rest of a longer listing is ignored. */
  static final int MOST_FILES = 10_000;

  private static final Pattern REPORT = Pattern.compile("([^,]+),(\\d{1,18})");
  private static final int BUFFER_BYTES = 4096;

  private final Configuration conf;
  private final Path sizes;
  private final Path moved;
  private @Nullable FileSystem connected;

  /** Connects at the first use. Throws IllegalArgumentException if the setting is wrong. */
  public Board(Configuration conf) {
    this.conf = new Configuration(conf);
    Path folder = new Path(Settings.JOBS_FOLDER.in(conf::get), "v1");
    this.sizes = new Path(folder, "sizes");
    this.moved = new Path(folder, "moved");
  }

  /** The notices of all jobs, by job. */
  public Map<String, Notice> notices() throws IOException {
    Map<String, Notice> notices = new HashMap<>();
    for (FileStatus file : list(sizes)) {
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
      fs().mkdirs(new Path(moved, notice.job()));
      fs().mkdirs(sizes);
      create(file);
    }
    fs().setTimes(file, System.currentTimeMillis(), -1);
  }

  /** Takes down a job's notice and its reports. */
  public void withdraw(Notice notice) throws IOException {
    fs().delete(new Path(sizes, notice.fileName()), false);
    fs().delete(new Path(moved, notice.job()), true);
  }

  /** Says what a job has moved on one DataNode. Nothing happens if the job has no notice. */
  public void report(String job, String node, long bytes, long formerBytes) throws IOException {
    Path folder = new Path(moved, job);
    Path file = new Path(folder, node + "," + bytes);
    if (formerBytes == 0 || !move(new Path(folder, node + "," + formerBytes), file)) {
      try {
        fs().getFileStatus(folder);
        create(file);
      } catch (FileNotFoundException jobHasEnded) {
        // Making the folder again would leave it behind.
      }
    }
  }

  /** The sum of the DataNodes' reports on a job. */
  public long reportedBytes(String job) throws IOException {
    Map<String, Long> byNode = new HashMap<>();
    for (FileStatus file : list(new Path(moved, job))) {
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
    long staleMillis = nowMillis - LEASE.toMillis();
    Set<String> living = new HashSet<>();
    for (FileStatus file : list(sizes)) {
      Optional<Notice> notice = Notice.parse(file.getPath().getName());
      if (notice.isPresent() && file.getModificationTime() < staleMillis) {
        fs().delete(file.getPath(), false);
      } else {
        notice.ifPresent(fresh -> living.add(fresh.job()));
      }
    }
    for (FileStatus folder : list(moved)) {
      String job = folder.getPath().getName();
      if (!living.contains(job) && folder.getModificationTime() < staleMillis) {
        fs().delete(folder.getPath(), true);
      }
    }
  }

  @Override
  public void close() throws IOException {
    FileSystem fs = connected;
    connected = null;
    if (fs != null) {
      fs.close();
    }
  }

  private boolean move(Path from, Path to) throws IOException {
    try {
      return from.equals(to) ? fs().exists(to) : fs().rename(from, to);
    } catch (FileNotFoundException gone) {
      return false;
    }
  }

  private void create(Path file) throws IOException {
    short replicas = fs().getDefaultReplication(file);
    long blockBytes = fs().getDefaultBlockSize(file);
    fs().createNonRecursive(file, true, BUFFER_BYTES, replicas, blockBytes, null).close();
  }

  private List<FileStatus> list(Path folder) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    try {
      RemoteIterator<FileStatus> listing = fs().listStatusIterator(folder);
      while (files.size() < MOST_FILES && listing.hasNext()) {
        files.add(listing.next());
      }
    } catch (FileNotFoundException nothingYet) {
      files.clear();
    }
    return files;
  }

  /** Our own client, as closing the daemon's shared one would break it. */
  private FileSystem fs() throws IOException {
    FileSystem fs = connected;
    if (fs == null) {
      fs = FileSystem.newInstance(sizes.toUri(), conf);
      connected = fs;
    }
    return fs;
  }
}
