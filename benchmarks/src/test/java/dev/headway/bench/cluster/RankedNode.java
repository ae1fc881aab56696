package dev.headway.bench.cluster;

import dev.headway.bench.ModelledDrive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the tests of shortest job first share. Limits only ever go on their own modelled drives. */
final class RankedNode {
  static final Duration LIMIT = Duration.ofMinutes(6);
  static final long MB = 1_000_000;

  private RankedNode() {}

  /** Slow, so that small jobs last. */
  static ModelledDrive drive(int mbPerSecond) throws IOException {
    return ModelledDrive.start(List.of("--speed", "" + mbPerSecond));
  }

  static ClusterOptions options(ModelledDrive drive, int containers) throws IOException {
    return ClusterOptions.on(List.of(Files.createDirectory(drive.mount().resolve("volume"))))
        .hdfsOnly()
        .withYarn(containers)
        .withAgentOn(Daemon.DATANODE, Daemon.NODEMANAGER)
        .withSettings(
            Map.of(
                "headway.jobs.ranking", "steep",
                "headway.jobs.poll", "1s",
                "headway.turn.bytes", "4m",
                "dfs.datanode.synconclose", "true",
                "dfs.blocksize", "8m",
                "mapreduce.job.maps", "1",
                "yarn.scheduler.capacity.maximum-am-resource-percent", "1"));
  }

  static Path logs() throws IOException {
    return Files.createTempDirectory(Path.of("target"), "jobs-logs-");
  }

  static ConditionFactory patiently() {
    return Awaitility.await().atMost(LIMIT).pollInterval(Duration.ofMillis(500));
  }

  /** One field of each running job, in the order of the DataNode's ranks. */
  static List<String> ranked(LocalCluster node, String field) throws IOException {
    return node.headwayStatus().path("jobs").findValuesAsText(field);
  }
}
