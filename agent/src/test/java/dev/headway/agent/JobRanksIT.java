package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.core.jobs.JobSize.Source.DECLARED;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.core.jobs.JobSize;
import dev.headway.jobs.Board;
import dev.headway.jobs.Identity;
import dev.headway.jobs.Notice;
import dev.headway.jobs.Register;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real DataNode's jobs, with this test in the place of the jobs' NodeManager. */
class JobRanksIT {
  private static final String LONG = "application_7_0001";
  private static final String SHORT = "application_7_0002";
  private static final String LIAR = "application_7_0003";
  private static final Map<String, String> SETTINGS =
      Map.of("dfs.replication", "1", "headway.jobs.poll", "250ms");

  @Test
  void ranksFollowSizesAndOtherNodesProgressOnceTheyAreTurnedOn(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws Exception {
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, SETTINGS);
        Board board = new Board(hdfs.fs.getConf())) {
      Notice longJob = new Notice(LONG, JobSize.of(DECLARED, 9000L * MIB), 0);
      board.post(longJob, null);
      board.post(new Notice(SHORT, JobSize.of(DECLARED, 1000L * MIB), 0), null);
      board.post(new Notice(LIAR, JobSize.of(DECLARED, MIB), 0), null);
      write(hdfs, LONG, 4);
      assertThat(ScheduledHdfs.status().path("jobs")).isEmpty();
      assertThat(jobThreads()).isEmpty();

      DataNode datanode = hdfs.cluster.getDataNodes().get(0);
      datanode.reconfigureProperty("headway.jobs.ranking", "steep");
      write(hdfs, LIAR, 40);
      write(hdfs, LONG, 4);
      write(hdfs, SHORT, 4);
      awaitOrder(SHORT, LONG, LIAR);
      await().until(() -> ScheduledHdfs.status().at("/jobs/2/outrun").asBoolean());
      Path reports = new Path("/headway/jobs/v1/moved/" + LIAR);
      await()
          .atMost(1, MINUTES)
          .ignoreException(FileNotFoundException.class)
          .untilAsserted(
              () -> {
                assertThat(hdfs.fs.listStatus(reports)).hasSize(1);
                assertThat(board.reportedBytes(LIAR)).isBetween(32L * MIB, 41L * MIB);
              });

      board.post(new Notice(LONG, longJob.size(), 8900L * MIB), longJob);
      awaitOrder(LONG, SHORT, LIAR);
      await()
          .until(
              () -> ScheduledHdfs.status().at("/disks/0/tenants").findValuesAsText("job_rank"),
              List.of("1", "2", "3")::equals);

      datanode.reconfigureProperty("headway.jobs.ranking", "off");
      awaitOrder();
      await().atMost(1, MINUTES).until(() -> jobThreads().isEmpty());
      assertThat(hdfs.count("Faults") + hdfs.count("JobFolderFailures")).isZero();
    }
  }

  @Test
  void withoutTokensOrRanksAJobGetsItsUsersRuleAndAnInventedOneIsItsHost(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws Exception {
    Map<String, String> settings =
        Map.of("dfs.replication", "1", "headway.shares", "user:alice weight=3");
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, settings);
        Register register = new Register(hdfs.fs.getConf())) {
      register.tend(System.currentTimeMillis());
      Identity job = new Identity(LONG, "alice").reported("root.etl", "a/b: " + "é".repeat(300));
      register.enter(job, System.currentTimeMillis());

      await()
          .atMost(1, MINUTES)
          .untilAsserted(
              () -> {
                write(hdfs, LONG, 1);
                JsonNode status = ScheduledHdfs.status();
                assertThat(status.at("/jobs/0/user").asText()).isEqualTo("alice");
                assertThat(status.at("/jobs/0/queue").asText()).isEqualTo("root.etl");
                assertThat(status.at("/jobs/0/title").asText()).startsWith("a/b: éé");
                assertThat(status.at("/disks/0/tenants").findValuesAsText("weight"))
                    .contains("3.0");
              });
      await()
          .atMost(1, MINUTES)
          .until(
              () -> {
                write(hdfs, LIAR, 1);
                return hdfs.count("UnknownJobs") > 0;
              });
      assertThat(ScheduledHdfs.status().at("/disks/0/tenants").findValuesAsText("name"))
          .contains(LONG, "host:127.0.0.1")
          .doesNotContain(LIAR);
      assertThat(hdfs.count("Faults") + hdfs.count("JobFolderFailures")).isZero();
    }
  }

  /** Writes and syncs a file as a MapReduce task would. */
  private static void write(ScheduledHdfs hdfs, String job, int mib) throws IOException {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("mapreduce.task.attempt.id", job.replace("application", "attempt") + "_m_000000_0");
    Path path = new Path("/" + job);
    byte[] bytes = ScheduledHdfs.random(mib * MIB);
    try (FileSystem fs = FileSystem.newInstance(hdfs.fs.getUri(), conf);
        FSDataOutputStream out = fs.create(path)) {
      out.write(bytes);
      out.hsync();
    }
    assertThat(hdfs.read(path)).isEqualTo(bytes);
  }

  private static void awaitOrder(String... jobs) {
    await()
        .atMost(1, MINUTES)
        .untilAsserted(
            () ->
                assertThat(ScheduledHdfs.status().path("jobs").findValuesAsText("name"))
                    .containsExactly(jobs));
  }

  private static List<String> jobThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("headway-job-"))
        .toList();
  }
}
