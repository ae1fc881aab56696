package dev.headway.bench.shortest;

import dev.headway.bench.Background;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/**
 * Hadoop's Teragen or Terasort, submitted from this JVM. A client JVM for each job would take
 * seconds to start, and so decide the order of submission.
 */
public record ExampleJob(LocalCluster cluster, Yarn yarn, String tag) {
  private static final String TOOLS = "org.apache.hadoop.examples.terasort.";
  private static final int ROW_BYTES = 100;
  private static final int SORT_TASKS = 2;
  private static final Duration SUBMISSION_LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(500);

  /** Returns once the ResourceManager has the job. */
  public static ExampleJob teragen(
      LocalCluster cluster, Yarn yarn, long bytes, String folder, Map<String, String> settings)
      throws IOException {
    return submit(cluster, yarn, settings, "TeraGen", Long.toString(bytes / ROW_BYTES), folder);
  }

  /** Writes what {@link #terasort} reads: random rows, in a file for each of its maps. */
  static void writeRows(FileSystem hdfs, long bytes, String folder) throws IOException {
    Random random = new Random(bytes);
    byte[] row = new byte[ROW_BYTES];
    for (int file = 0; file < SORT_TASKS; file++) {
      try (OutputStream out = hdfs.create(new Path(folder, "part-" + file))) {
        for (long rows = bytes / ROW_BYTES / SORT_TASKS; rows > 0; rows--) {
          random.nextBytes(row);
          out.write(row);
        }
      }
    }
  }

  /** As {@link #teragen}, and with as many tasks at once. */
  static ExampleJob terasort(
      LocalCluster cluster, Yarn yarn, String input, String output, Map<String, String> settings)
      throws IOException {
    Map<String, String> all = new HashMap<>(settings);
    all.put("mapreduce.input.fileinputformat.split.minsize", "" + Long.MAX_VALUE);
    all.put("mapreduce.job.reduces", "" + SORT_TASKS);
    // The keys are even already, and sampling them would read the input before the submission.
    all.put("mapreduce.terasort.simplepartitioner", "true");
    return submit(cluster, yarn, all, "TeraSort", input, output);
  }

  private static ExampleJob submit(
      LocalCluster cluster,
      Yarn yarn,
      Map<String, String> settings,
      String tool,
      String... arguments)
      throws IOException {
    ExampleJob job = new ExampleJob(cluster, yarn, UUID.randomUUID().toString());
    Configuration conf = cluster.configuration();
    conf.set("mapreduce.job.tags", job.tag);
    conf.set("mapreduce.jobhistory.address", "");
    conf.setLong("mapreduce.client.progressmonitor.pollinterval", 4 * POLL.toMillis());
    settings.forEach(conf::set);
    Background<Integer> client =
        new Background<>(
            tool + "'s client",
            () ->
                ToolRunner.run(
                    conf,
                    ReflectionUtils.newInstance(
                        Class.forName(TOOLS + tool).asSubclass(Tool.class), conf),
                    arguments));
    Wait.until(
        tool + " to be submitted",
        SUBMISSION_LIMIT,
        () -> {
          boolean ended = client.endsWithin(Duration.ZERO);
          boolean submitted = !yarn.tagged(job.tag).isEmpty();
          if (ended && !submitted) {
            throw new IOException(tool + "'s client ended with status " + client.result());
          }
          return submitted;
        });
    return job;
  }

  /** The job as the ResourceManager has it now. */
  public ApplicationReport report() throws IOException {
    List<ApplicationReport> reports = yarn.tagged(tag);
    if (reports.isEmpty()) {
      throw new IOException("the ResourceManager has forgotten a job");
    }
    return reports.get(0);
  }

  /** Waits for the job's end, and throws unless it succeeded. */
  public ApplicationReport await(Duration limit) throws IOException {
    Wait.until(
        "a job to end",
        limit,
        () -> {
          cluster.checkAlive();
          Wait.pause(POLL);
          return report().getFinishTime() > 0;
        });
    ApplicationReport report = report();
    if (report.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED) {
      String why = report.getDiagnostics().strip().lines().findFirst().orElse("");
      throw new IOException(
          report.getName() + " failed in " + report.getApplicationId() + ": " + why);
    }
    return report;
  }
}
