package dev.headway.jobs;

import dev.headway.client.internal.YarnNames;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The jobs that NodeManagers vouch for, in the folder that only they can write to. For one thread
 * at a time.
 *
 * <pre>
 * v1/jobs/JOB/IDENTITY   by a NodeManager that runs the job
 * v1/vouching            its time says when a NodeManager was last seen to keep the register
 * </pre>
 *
 * <p>All are empty folders. So a job appears in one call to the NameNode and is read in one, and
 * nothing here waits for the disks that it is about.
 */
public final class Register implements Closeable {
  /** The first NodeManager to find the register untended for this long tends it for all. */
  private static final Duration TENDING = JobsFolder.LEASE.dividedBy(5);

  private final JobsFolder folder;
  private final Path jobs;
  private final Path vouching;

  /** Connects at the first use. Throws IllegalArgumentException if the setting is wrong. */
  public Register(Configuration conf) {
    folder = new JobsFolder(conf);
    jobs = folder.resolve("jobs");
    vouching = folder.resolve("vouching");
  }

  /** Whether any NodeManager vouches for jobs, so that a job which is missing is not YARN's. */
  public boolean isKept(long nowMillis) throws IOException {
    return isYounger(vouching, JobsFolder.LEASE, nowMillis);
  }

  /** Whether {@code headway.jobs.folder} itself is there. */
  public boolean hasFolder() throws IOException {
    return folder.exists();
  }

  /** Empty if nobody vouches for the job. */
  public Optional<Identity> find(String job) throws IOException {
    // For a moment, a job that changes has its former entry too.
    return folder.list(folderOf(job)).stream()
        .sorted(Comparator.comparingLong(FileStatus::getModificationTime).reversed())
        .map(entry -> Identity.parse(job, entry.getPath().getName()))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  public Set<String> jobs() throws IOException {
    return folder.list(jobs).stream()
        .map(job -> job.getPath().getName())
        .collect(Collectors.toSet());
  }

  /** Whether the job is there, with at least half of its lease left. */
  public boolean isLookedAfter(String job, long nowMillis) throws IOException {
    return isYounger(folderOf(job), JobsFolder.LEASE.dividedBy(2), nowMillis);
  }

  /** Enters a job in place of what was said of it before, or renews its lease. */
  public void enter(Identity identity, long nowMillis) throws IOException {
    Path job = folderOf(identity.job());
    String entry = identity.entry();
    List<FileStatus> former = folder.list(job);
    if (!former.removeIf(same -> same.getPath().getName().equals(entry))) {
      folder.makeFolders(new Path(job, entry));
    }
    for (FileStatus outdated : former) {
      folder.fs().delete(outdated.getPath(), true);
    }
    folder.fs().setTimes(job, nowMillis, -1);
  }

  public void remove(String job) throws IOException {
    folder.fs().delete(folderOf(job), true);
  }

  /** Says that the register is kept, and removes what nobody has renewed within the lease. */
  public void tend(long nowMillis) throws IOException {
    if (isYounger(vouching, TENDING, nowMillis)) {
      return;
    }
    folder.makeFolders(vouching);
    folder.fs().setTimes(vouching, nowMillis, -1);
    for (FileStatus job : folder.list(jobs)) {
      if (YarnNames.isApplication(job.getPath().getName())
          && nowMillis - job.getModificationTime() > JobsFolder.LEASE.toMillis()) {
        folder.fs().delete(job.getPath(), true);
      }
    }
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }

  private Path folderOf(String job) {
    if (!YarnNames.isApplication(job)) {
      throw new IllegalArgumentException("a job is named by its YARN application's id");
    }
    return new Path(jobs, job);
  }

  private boolean isYounger(Path path, Duration age, long nowMillis) throws IOException {
    try {
      return nowMillis - folder.fs().getFileStatus(path).getModificationTime() < age.toMillis();
    } catch (FileNotFoundException missing) {
      return false;
    }
  }
}
