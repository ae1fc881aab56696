package dev.headway.bench.shortest;

import dev.headway.bench.Background;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/**
 * Hadoop's Teragen, submitted from this JVM. A client JVM for each job would take seconds to start,
 * and so decide the order of submission.
 */
public record Teragen(LocalCluster cluster, Yarn yarn, String tag) {
  private static final String TOOL = "org.apache.hadoop.examples.terasort.TeraGen";
  private static final int ROW_BYTES = 100;
  private static final Duration SUBMISSION_LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(500);

  /** Returns once the ResourceManager has the job. */
  public static Teragen submit(
      LocalCluster cluster, Yarn yarn, long bytes, String folder, Map<String, String> settings)
      throws IOException {
    Teragen job = new Teragen(cluster, yarn, UUID.randomUUID().toString());
    Configuration conf = cluster.configuration();
    conf.set("mapreduce.job.tags", job.tag);
    conf.set("mapreduce.jobhistory.address", "");
    conf.setLong("mapreduce.client.progressmonitor.pollinterval", 4 * POLL.toMillis());
    settings.forEach(conf::set);
    String[] arguments = {Long.toString(bytes / ROW_BYTES), folder};
    Background<Integer> client =
        new Background<>(
            "Teragen's client",
            () ->
                ToolRunner.run(
                    conf,
                    ReflectionUtils.newInstance(Class.forName(TOOL).asSubclass(Tool.class), conf),
                    arguments));
    Wait.until(
        "Teragen to be submitted",
        SUBMISSION_LIMIT,
        () -> {
          boolean ended = client.endsWithin(Duration.ZERO);
          boolean submitted = !yarn.tagged(job.tag).isEmpty();
          if (ended && !submitted) {
            throw new IOException("Teragen's client ended with status " + client.result());
          }
          return submitted;
        });
    return job;
  }

  /** The job as the ResourceManager has it now. */
  public ApplicationReport report() throws IOException {
    List<ApplicationReport> reports = yarn.tagged(tag);
    if (reports.isEmpty()) {
      throw new IOException("the ResourceManager has forgotten a Teragen");
    }
    return reports.get(0);
  }

  /** Waits for the job's end, and throws unless it succeeded. */
  public ApplicationReport await(Duration limit) throws IOException {
    Wait.until(
        "Teragen to end",
        limit,
        () -> {
          cluster.checkAlive();
          Wait.pause(POLL);
          return report().getFinishTime() > 0;
        });
    ApplicationReport report = report();
    if (report.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED) {
      String why = report.getDiagnostics().strip().lines().findFirst().orElse("");
      throw new IOException("Teragen failed in " + report.getApplicationId() + ": " + why);
    }
    return report;
  }
}
