package dev.headway.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.Installation;
import dev.headway.bench.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A NodeManager that has only {@code -javaagent}, and a stock job from a stock client. */
class ContainerAgentIT {
  private static final Duration LIMIT = Duration.ofMinutes(4);
  private static final String AGENT = "headway.agent.jar";

  @TempDir Path folder;

  @Test
  void aJobsMarksArriveThoughThePackageIsRemovedUnderIt() throws IOException {
    Path logs = Files.createTempDirectory(Path.of("target"), "container-agent-logs-");
    Path volume = Files.createDirectory(folder.resolve("volume"));
    Path installed = Files.copy(Installation.agentJar(), folder.resolve("headway-agent.jar"));
    ClusterOptions options =
        ClusterOptions.on(List.of(volume))
            .hdfsOnly()
            .withYarn(2)
            .withAgentOn(Daemon.DATANODE, Daemon.NODEMANAGER);
    String built = System.setProperty(AGENT, installed.toString());
    try (LocalCluster cluster = LocalCluster.start(options, logs);
        DistributedFileSystem hdfs = cluster.newFileSystem();
        Yarn yarn = cluster.newYarn()) {
      try (OutputStream out = hdfs.create(new org.apache.hadoop.fs.Path("/in"))) {
        out.write("b a b\n".getBytes(UTF_8));
      }
      Example job = Example.of("wordcount", "/in", "/out").with("headway.priority", "low");

      try (Yarn.Run run = yarn.start(job, logs.resolve("job.log"))) {
        Wait.until("the job to be submitted", LIMIT, () -> Files.exists(jobsFolder(volume)));
        Files.delete(installed);
        run.await(LIMIT);
      }

      assertThat(hdfs.open(new org.apache.hadoop.fs.Path("/out/part-r-00000")))
          .hasContent("a\t1\nb\t2");
      Counters counters = cluster.headwayCounters();
      // The map reads its split and the input. The master writes a history, and the reduce a part.
      assertThat(counters.get("LowReads")).isGreaterThanOrEqualTo(2);
      assertThat(counters.get("LowWrites")).isGreaterThanOrEqualTo(2);
      assertThat(cluster.pluginMetrics().path("ContainersWithoutAgentTotal").asInt(-1)).isZero();
      assertThat(errorsOfContainers(volume))
          .hasSize(3)
          .allMatch(
              text -> text.contains("headway_loopback -javaagent:" + Yarn.localFolder(volume)))
          .noneMatch(text -> text.contains("Headway:"));
      assertThat(Files.readAllLines(cluster.log(Daemon.NODEMANAGER)))
          .noneMatch(line -> line.matches("Headway:.*|.* (WARN|ERROR) .*Headway.*"));
    } finally {
      System.setProperty(AGENT, built);
    }
  }

  private static Path jobsFolder(Path volume) {
    return Yarn.localFolder(volume).resolve("usercache").resolve(System.getProperty("user.name"));
  }

  private static List<String> errorsOfContainers(Path volume) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(volume.resolve("yarn-logs"))) {
      for (Path file : files.filter(each -> each.endsWith("stderr")).toList()) {
        texts.add(Files.readString(file));
      }
    }
    return texts;
  }
}
