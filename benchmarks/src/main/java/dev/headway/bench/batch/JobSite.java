package dev.headway.bench.batch;

import dev.headway.bench.Installation;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Cluster;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.cluster.SiteFiles;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.ycsb.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Where jobs run: a cluster, a folder in its HDFS, and client settings that keep them in it. */
public final class JobSite implements Cluster, Closeable {
  private static final Duration LONGEST_JOB = Duration.ofHours(24);
  private static final Duration HISTORY_LIMIT = Duration.ofMinutes(1);

  /**
   * Hadoop drops an empty value from a file, but not one that expands to nothing. A job's master
   * needs some host there, or it never finishes its history; YARN sets this variable for it.
   */
  private static final String EMPTY_FOR_CLIENTS = "${env.NM_HOST:-}";

  private final Closer closer = Closer.create();
  private final Cluster cluster;
  private final DistributedFileSystem hdfs;
  private final Tables tables;
  private final String folder;
  private final int tasks;
  private final String tag = "headway-bench-" + UUID.randomUUID();
  private final Map<String, String> settings = new TreeMap<>();
  private final Path confFolder;
  private final Yarn yarn;
  private final Set<String> seenApplications = new HashSet<>();
  private List<JobHistory> lastJobs = List.of();

  /**
   * Changes nothing in the cluster yet.
   *
   * @param more settings for clients, which win over the cluster's
   */
  public JobSite(
      Cluster cluster,
      DistributedFileSystem hdfs,
      Tables tables,
      String folder,
      int tasks,
      Map<String, String> more)
      throws IOException {
    this.cluster = cluster;
    this.hdfs = hdfs;
    this.tables = tables;
    this.folder = folder;
    this.tasks = tasks;
    settings.putAll(more);
    settings.put(Yarn.TAGS, tag);
    settings.put("yarn.app.mapreduce.am.staging-dir", folder + "/staging");
    settings.put("dfs.user.home.dir.prefix", folder + "/home");
    // We read the jobs' history, so no history server may take it away, or be asked for it.
    settings.put("mapreduce.jobhistory.intermediate-done-dir", folder + "/history");
    settings.put("mapreduce.jobhistory.address", EMPTY_FOR_CLIENTS);
    confFolder =
        closer.register(new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")))).path();
    SiteFiles.copy(cluster.clientFolder(), settings, confFolder);
    yarn = closer.register(Yarn.of(this));
  }

  /** The folder in HDFS for a job's input and output. */
  public String folder() {
    return folder;
  }

  /** How many map tasks, and how many reduce tasks, a job should have. */
  public int tasks() {
    return tasks;
  }

  /** The cluster's HDFS. The site's owner closes it. */
  public DistributedFileSystem hdfs() {
    return hdfs;
  }

  /** The benchmark's tables. */
  public Tables tables() {
    return tables;
  }

  /** How many nodes run tasks. */
  public int nodeCount() throws IOException {
    return yarn.nodeCount();
  }

  @Override
  public Configuration configuration() {
    Configuration configuration = cluster.configuration();
    settings.forEach(configuration::set);
    return configuration;
  }

  @Override
  public Map<String, String> departures() {
    return cluster.departures();
  }

  /** Jobs that start with these files are found, timed and cleaned up. */
  @Override
  public Path clientFolder() {
    return confFolder;
  }

  @Override
  public String clientClassPath() throws IOException {
    return Cluster.super.clientClassPath() + ":" + Installation.jobJars() + "/*";
  }

  @Override
  public void checkAlive() throws IOException {
    cluster.checkAlive();
  }

  /** Runs a program, and returns its seconds. Throws if it failed. */
  public double run(Example example, Path log) throws IOException {
    long startNanos = System.nanoTime();
    try (Yarn.Run run = yarn.start(example, log)) {
      run.await(LONGEST_JOB);
      return (System.nanoTime() - startNanos) / 1e9;
    }
  }

  /** The length of all files under a path. */
  public long bytesIn(String path) throws IOException {
    return hdfs.getContentSummary(new org.apache.hadoop.fs.Path(path)).getLength();
  }

  /** Deletes a path, if it is there. */
  public void delete(String path) throws IOException {
    hdfs.delete(new org.apache.hadoop.fs.Path(path), true);
  }

  /** Reads the history of the jobs that have run since the last call. Throws if one failed. */
  public List<JobHistory> collectJobs() throws IOException {
    List<JobHistory> jobs = new ArrayList<>();
    for (ApplicationReport report : yarn.tagged(tag)) {
      String application = report.getApplicationId().toString();
      if (seenApplications.add(application)) {
        String job = application.replace("application_", "job_");
        var files = new org.apache.hadoop.fs.Path(folder + "/history/*/" + job + "-*.jhist");
        Wait.until("the history of " + job, HISTORY_LIMIT, () -> hdfs.globStatus(files).length > 0);
        jobs.add(JobHistory.read(hdfs, hdfs.globStatus(files)[0].getPath()));
      }
    }
    lastJobs = List.copyOf(jobs);
    return lastJobs;
  }

  /** What {@link #collectJobs} last returned. */
  public List<JobHistory> lastJobs() {
    return lastJobs;
  }

  /** Kills the jobs that are still running. */
  public void killJobs() throws IOException {
    yarn.killAll(tag);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
