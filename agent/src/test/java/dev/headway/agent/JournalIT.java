package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.test.MetricsAsserts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The sync journal in a real DataNode that keeps running. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JournalIT {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final byte[] BYTES = ScheduledHdfs.random(12 * ScheduledHdfs.MIB);

  @TempDir(factory = InBuildFolder.class)
  static java.nio.file.Path folder;

  private static ScheduledHdfs hdfs;

  @BeforeAll
  static void start() throws IOException {
    hdfs =
        new ScheduledHdfs(
            folder.resolve("hdfs"),
            1,
            Map.of(
                "headway.journal.folder", folder.resolve("ssd").toString(),
                "headway.journal.bytes", "4m",
                "dfs.replication", "1"));
  }

  @AfterAll
  static void stop() throws IOException {
    List<java.nio.file.Path> volumes = volumes();
    sync(hdfs.fs.create(new Path("/open")), 2, 100);
    assertThat(volumes).anyMatch(Crashes::isMarked);
    hdfs.fs.getClient().closeAllFilesBeingWritten(true);
    hdfs.close();
    assertThat(volumes).noneMatch(Crashes::isMarked);
    assertThat(hdfs.openBlockFiles()).isZero();
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void onlyAWritersFirstSyncAndItsLargeOnesReachTheBlockFile() throws IOException {
    long journaled = hdfs.count("JournalSyncs");
    long hadoops = hadoopsSyncs();
    Path path = new Path("/syncs");
    try (FSDataOutputStream out = hdfs.fs.create(path)) {
      sync(out, 10, 1001);
      assertThat(hdfs.count("JournalSyncs") - journaled).isEqualTo(9);
      assertThat(hadoopsSyncs() - hadoops).isEqualTo(1);

      sync(out, 1, 2 * ScheduledHdfs.MIB);
      sync(out, 1, 7);
      assertThat(hdfs.count("JournalSyncs") - journaled).isEqualTo(10);
      assertThat(hadoopsSyncs() - hadoops).isEqualTo(2);
    }
    assertHolds(path, 10 * 1001 + 2 * ScheduledHdfs.MIB + 7);
  }

  @Test
  void blocksGoOutInTurnsAndTheLogIsUsedAgain() throws IOException {
    long written = hdfs.count("JournalSsdBytes");
    long inTurns = hdfs.count("TurnWriteBytes");
    Path path = new Path("/laps");
    try (FSDataOutputStream out = hdfs.fs.create(path)) {
      for (int lap = 0; lap < 6; lap++) {
        long cleanUps = hdfs.count("JournalCleanUps");
        sync(out, 20, 100_001);
        await().atMost(LIMIT).until(() -> hdfs.count("JournalCleanUps") > cleanUps);
      }
      assertThat(hdfs.count("JournalSsdBytes") - written).isGreaterThan(8 * ScheduledHdfs.MIB);
      assertThat(hdfs.count("TurnWriteBytes")).isGreaterThan(inTurns);
    }
    assertHolds(path, 120 * 100_001);
    await().atMost(LIMIT).until(() -> hdfs.openBlockFiles() == 0);
  }

  @Test
  void appendTruncateAndLeaseRecoveryKeepEveryByte() throws Exception {
    Path path = new Path("/changed");
    try (FSDataOutputStream out = hdfs.fs.create(path)) {
      sync(out, 5, 777);
    }
    hdfs.fs.truncate(path, 1000);
    await().atMost(LIMIT).until(() -> hdfs.fs.isFileClosed(path));
    assertHolds(path, 1000);

    long journaled = hdfs.count("JournalSyncs");
    FSDataOutputStream out = hdfs.fs.append(path);
    sync(out, 4, 333);
    assertThat(hdfs.count("JournalSyncs") - journaled).isGreaterThanOrEqualTo(3);
    DFSTestUtil.abortStream((DFSOutputStream) out.getWrappedStream());
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofSeconds(2))
        .until(() -> hdfs.fs.recoverLease(path));
    assertHolds(path, 1000 + 4 * 333);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aVolumeIsSwappedOutAndInWhateverItHasOfTheJournal() throws Exception {
    for (int i = 0; i < 2; i++) {
      sync(hdfs.fs.create(new Path("/swap" + i)), 3, 100);
    }
    List<java.nio.file.Path> volumes = volumes();
    assertThat(volumes).hasSize(2).allMatch(Crashes::isMarked);
    java.nio.file.Path swapped = volumes.get(1);
    java.nio.file.Path added = folder.resolve("added");
    serve(volumes.get(0), swapped, added);
    hdfs.fs.getClient().closeAllFilesBeingWritten(true);

    serve(volumes.get(0));
    serve(volumes.get(0), swapped);
    assertThat(hdfs.count("JournalSetAside")).isZero();

    serve(volumes.get(0));
    await().atMost(LIMIT).until(() -> !Crashes.isMarked(swapped));
    Files.writeString(
        swapped.resolve("headway-journal.properties"), "format=1\nlog.0=" + folder + "/dead/log");
    serve(volumes.get(0), swapped);

    assertThat(volumes()).hasSize(2);
    assertThat(hdfs.count("JournalSetAside")).isPositive();
    assertThat(ScheduledHdfs.status().path("set_aside").findValuesAsText("folder"))
        .containsExactly(swapped.resolve("headway-set-aside").toString());
  }

  private static void serve(java.nio.file.Path... volumes) throws Exception {
    // Hadoop's reconfigureProperty holds a lock that the thread which adds a volume needs.
    dataNode()
        .reconfigurePropertyImpl(
            "dfs.datanode.data.dir",
            Arrays.stream(volumes).map(it -> "file:" + it).collect(Collectors.joining(",")));
  }

  private static void sync(FSDataOutputStream out, int times, int bytes) throws IOException {
    for (int i = 0; i < times; i++) {
      out.write(BYTES, (int) out.getPos(), bytes);
      out.hsync();
    }
  }

  private static void assertHolds(Path path, int bytes) throws IOException {
    assertThat(Arrays.mismatch(hdfs.read(path), Arrays.copyOf(BYTES, bytes))).isEqualTo(-1);
  }

  private static long hadoopsSyncs() {
    return MetricsAsserts.getLongCounter(
        "FsyncCount", MetricsAsserts.getMetrics(dataNode().getMetrics().name()));
  }

  private static DataNode dataNode() {
    return hdfs.cluster.getDataNodes().get(0);
  }

  private static List<java.nio.file.Path> volumes() {
    return Crashes.volumesOf(dataNode());
  }
}
