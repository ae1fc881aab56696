package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code bench interference --conf} on a real cluster, which it must leave as it found it. */
@EnabledIfSystemProperty(
    named = "slow.interference",
    matches = "true",
    disabledReason = "make test-interference runs it")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class GivenClusterIT {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private LocalCluster cluster;
  private Path conf;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster =
        LocalCluster.start(
            ClusterOptions.on(List.of(Files.createDirectory(folder.resolve("volume"))))
                .withYarn(3)
                .withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER)
                .withSettings(Map.of("headway.disk.kind", "hdd", "headway.read.path", "plain")),
            folder.resolve("logs"));
    conf = cluster.clientFolder();
  }

  @AfterAll
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  void comparesByModeAndLeavesNothing(@TempDir Path out) throws IOException {
    assertThat(Launch.of("mode", "reset", "--conf", conf).code()).isZero();

    Launch launch = Launch.of(bench(out, "--arms", "stock,headway", "--threads", "1,2").toArray());

    assertThat(launch.code()).as(launch.err()).isZero();
    JsonNode result = new ObjectMapper().readTree(out.resolve("result.json").toFile());
    assertThat(result.path("device").asText()).isEqualTo("given");
    assertThat(result.at("/arms/stock/job_valid").asBoolean()).isTrue();
    assertThat(result.at("/arms/stock/cpu_busy_percent").asDouble()).isPositive();
    assertThat(result.at("/arms/headway/threads/2/reads").asInt()).isPositive();
    assertThat(result.at("/arms/headway/ran_as_claimed").asBoolean()).as(launch.out()).isTrue();
    assertAsItWas("on", "settings");
  }

  @Test
  void ctrlCDuringTheJobRestoresEverything(@TempDir Path out) throws IOException {
    assertThat(Launch.of("mode", "observe", "--conf", conf).code()).isZero();
    // A shell's background jobs ignore SIGINT, and so would their children.
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "--default-signal=INT",
                System.getProperty("headway.home") + "/bin/headway"));
    command.addAll(bench(out, "--arms", "stock", "--workload", "A"));
    Path said = out.resolve("said");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(said.toFile()).start();
    try {
      Wait.until(
          "the job to run",
          LIMIT,
          () -> {
            assertThat(process.isAlive()).as(Files.readString(said)).isTrue();
            return Files.readString(said).contains("measuring") && runningJobs() > 0;
          });
      assertThat(cluster.headwayStatus().path("mode").asText()).isEqualTo("off");

      Program.run("sh", "-c", "kill -s INT " + process.pid());
      Wait.until("the benchmark to end", LIMIT, () -> !process.isAlive());
    } finally {
      process.destroyForcibly();
    }

    assertThat(process.exitValue()).isEqualTo(130);
    assertThat(said).content().doesNotContain("could not");
    assertAsItWas("observe", "command");
  }

  private List<String> bench(Path out, String... more) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "bench interference --quick --job dfsio-write --size 8 --tasks 2 --regions 1"
                    .split(" ")));
    words.addAll(List.of("--conf", conf.toString(), "--out", out.toString()));
    words.addAll(List.of(more));
    return words;
  }

  private int runningJobs() throws IOException {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(cluster.configuration());
      yarn.start();
      return yarn.getApplications(EnumSet.of(YarnApplicationState.RUNNING)).size();
    } catch (YarnException e) {
      throw new IOException(e);
    }
  }

  private void assertAsItWas(String mode, String modeFrom) throws IOException {
    assertThat(cluster.headwayStatus().path("mode").asText()).isEqualTo(mode);
    assertThat(cluster.headwayStatus().path("mode_from").asText()).isEqualTo(modeFrom);
    assertThat(runningJobs()).isZero();
    try (Yarn yarn = cluster.newYarn()) {
      yarn.awaitIdle();
    }
    try (var hdfs = cluster.newFileSystem();
        Connection connection = ConnectionFactory.createConnection(cluster.configuration());
        Admin admin = connection.getAdmin()) {
      assertThat(hdfs.listStatus(new org.apache.hadoop.fs.Path("/")))
          .extracting(file -> file.getPath().getName())
          .containsExactly("hbase");
      assertThat(admin.listTableNames()).isEmpty();
      assertThat(admin.listSnapshots()).isEmpty();
    }
  }
}
