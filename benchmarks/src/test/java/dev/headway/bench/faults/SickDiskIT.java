package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.host.LinuxFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop's own watch over a DataNode's six disks: a very slow one, a healthy one and fast ones. */
class SickDiskIT {
  private static final int READ_BYTES = 64 * KIB;
  private static final long THRESHOLD_MS =
      DFSConfigKeys.DFS_DATANODE_SLOWDISK_LOW_THRESHOLD_MS_DEFAULT;

  private static FaultRig rig;
  private static FaultNode node;
  private static ModelledDrive sick;
  private static List<Replica> replicas;

  @BeforeAll
  static void start() throws IOException {
    rig =
        new FaultRig(
            "sick-disk",
            Map.of(
                "headway.disk.kind", "hdd",
                "dfs.datanode.fileio.profiling.sampling.percentage", "100",
                "dfs.datanode.outliers.report.interval", "3s",
                "dfs.datanode.max.slowdisks.to.exclude", "1"));
    sick = rig.newDrive(Filesystem.EXT4, List.of("--speed", "2"));
    List<ModelledDrive> drives = new ArrayList<>(List.of(sick));
    while (drives.size() < 6) {
      drives.add(rig.newDrive(Filesystem.EXT4, drives.size() < 2 ? List.of() : List.of("--ssd")));
    }
    node = rig.add("", drives);
    // Hadoop takes the volumes in turn.
    replicas = rig.store("/read", 6, 2048 * KIB, node);
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  /** These read by raw commands, passes and turns. */
  @ParameterizedTest
  @ValueSource(strings = {"high", "normal", "low"})
  void theSlowDiskIsReportedAndGetsNoNewBlock(String priority) throws IOException {
    try (Workers workers = new Workers()) {
      // A look at Hadoop's metrics starts their means anew.
      figures(sick);
      List<AtomicLong> rounds = new ArrayList<>();
      for (Replica replica : replicas) {
        rounds.add(workers.start(random -> readCold(replica, priority, random)));
      }
      for (AtomicLong done : rounds) {
        workers.awaitRounds(done, 20);
      }
      double meanMs = figures(sick).required("ReadIoRateAvgTime").asDouble();
      double healthyMs = figures(node.drives().get(1)).required("ReadIoRateAvgTime").asDouble();
      System.out.printf("%s: mean read times of %.1f and %.1f ms%n", priority, meanMs, healthyMs);
      assertThat(meanMs).isGreaterThan(THRESHOLD_MS);
      assertThat(healthyMs).isLessThan(THRESHOLD_MS);
      await("the report", () -> slowDisks().contains(sick.mount().toString()));

      assertThat(slowDisks().split("/data")).hasSize(2);
      assertThat(rig.store("/new-" + priority, 12, READ_BYTES, node))
          .noneMatch(replica -> isOn(replica, sick));
    }
  }

  /** Our read fails first, and then Hadoop's own. */
  @ParameterizedTest
  @ValueSource(strings = {"normal", "low"})
  void anErrorCountsAgainstItsVolume(String priority) throws IOException {
    ModelledDrive drive = node.drives().get(priority.equals("low") ? 2 : 3);
    Replica replica = replicas.stream().filter(each -> isOn(each, drive)).findAny().orElseThrow();
    long sector = LinuxFile.extents(replica.files().data().paths().get(0)).get(0).startBytes();
    try (Closeable mend = drive.fault("bad " + sector + " " + (sector + 512))) {
      assertThatIOException().isThrownBy(() -> replica.readUncached("p=" + priority));
      await("errors", () -> figures(drive).required("TotalFileIoErrors").asLong() >= 2);
    }
  }

  /** Takes about 200 ms on the slow disk. Only a read of a known length goes raw. */
  private static void readCold(Replica replica, String priority, Random random) throws IOException {
    replica.files().evict();
    long offset = random.nextInt(1000) * 512L;
    if (priority.equals("high")) {
      replica.read("p=high", offset, 4 * READ_BYTES);
      return;
    }
    try (Replica.Connection connection = replica.connect()) {
      connection.stream("p=" + priority, offset).read(READ_BYTES);
    }
  }

  private static boolean isOn(Replica replica, ModelledDrive drive) {
    return replica.files().paths().get(0).startsWith(drive.mount());
  }

  private static JsonNode figures(ModelledDrive drive) throws IOException {
    return node.cluster().dataNodeBean("DataNodeVolume*" + drive.mount() + "*");
  }

  private static String slowDisks() throws IOException {
    return node.cluster().dataNodeBean("DataNodeInfo").required("SlowDisks").asText();
  }
}
