package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** HDFS's own work, while twelve tenants saturate the disk of one of three DataNodes. */
class SaturatedDiskIT {
  private static final int TRANSFER_THREADS = 64;
  private static final String LIGHTEST = "p=low,t=lightest";
  private static final String XOR = "XOR-2-1-1024k";
  private static final Workers LOAD = new Workers();
  private static FaultRig rig;
  private static FaultNode busy;
  private static FaultNode idle;

  @BeforeAll
  static void start() throws IOException {
    rig =
        new FaultRig(
            "saturated",
            Map.of(
                "headway.shares", "lightest weight=0.01, paused weight=0.1",
                "headway.metrics.tenants", "200",
                // So that a writer is paused after 24 MiB.
                "headway.staging.bytes", "48m",
                "dfs.datanode.max.transfer.threads", "" + TRANSFER_THREADS,
                "dfs.blockreport.intervalMsec", "3000",
                "dfs.datanode.peer.stats.enabled", "true",
                "dfs.datanode.slow.io.warning.threshold.ms", "0",
                "dfs.datanode.fileio.profiling.sampling.percentage", "100"));
    rig.fillUp();
    busy = rig.nodes.get(0);
    idle = rig.nodes.get(1);
    Streams.saturate(LOAD, rig.store("/bulk", 12, 8 * MIB, busy));
  }

  @AfterEach
  void theDiskIsStillSaturated() throws IOException {
    LOAD.check();
    await("streams to wait for their turns", () -> busy.waiters() >= 6);
  }

  @AfterAll
  static void stop() throws IOException {
    try (FaultRig last = rig) {
      LOAD.close();
    }
  }

  @Test
  void heartbeatsAndBlockReportsKeepUpWithAnIdleNodes() throws IOException {
    try (Workers workers = new Workers()) {
      SeededFile file = new SeededFile("/beside-heartbeats");
      Streams.write(workers, file, rig.create("", file, List.of(busy)));
      long heartbeats = lead("HeartbeatsNumOps");
      long reports = lead("BlockReportsNumOps");
      long end = idle.activity("HeartbeatsNumOps") + 15;
      await("15 heartbeats", () -> idle.activity("HeartbeatsNumOps") >= end);
      assertThat(lead("HeartbeatsNumOps") - heartbeats).isLessThanOrEqualTo(2);
      assertThat(lead("BlockReportsNumOps") - reports).isLessThanOrEqualTo(2);
      assertThat(idle.activity("BlockReportsNumOps")).isGreaterThanOrEqualTo(4);
    }
  }

  @Test
  void theLightestWritersPipelineSurvivesItsPausesAndALongSync() throws IOException {
    SeededFile file = new SeededFile("/lightest");
    long pauses = busy.count("SlowedWrites");
    long bytes;
    try (FSDataOutputStream out = rig.create(LIGHTEST, file, rig.nodes)) {
      bytes = writeUntil(file, out, () -> busy.count("SlowedWrites") > pauses);
      long stamp = rig.blocks(file).get(0).getBlock().getGenerationStamp();
      out.hsync();
      assertThat(pipeline(out)).containsExactlyInAnyOrderElementsOf(rig.nodes);
      assertThat(rig.blocks(file).get(0).getBlock().getGenerationStamp()).isEqualTo(stamp);
    }
    file.verify(rig.hdfs(), bytes);
  }

  /**
   * A node is flagged if the mean time to send it a packet is over 5 ms and far over its peers'.
   * Hadoop shows that mean only after five minutes, so here it is summed from the sender's log.
   */
  @Test
  void aPausedWriterDoesNotMakeItsLastNodeASlowPeer() throws IOException {
    SeededFile file = new SeededFile("/paused");
    long bytes;
    try (FSDataOutputStream out = endingOnTheBusyNode("p=low,t=paused", file)) {
      bytes = writeUntil(file, out, () -> pausedSeconds() > 6);
    }
    file.verify(rig.hdfs(), bytes);

    long blockId = rig.blocks(file).get(0).getBlock().getBlockId();
    long sendMs =
        Pattern.compile("write packet to mirror took (\\d+)ms.*blockId=" + blockId + "\\b")
            .matcher(Files.readString(idle.cluster().log(Daemon.DATANODE)))
            .results()
            .mapToLong(line -> Long.parseLong(line.group(1)))
            .sum();
    double packets = bytes / (64.0 * KIB);
    double pausedMs = pausedSeconds() * 1000;
    System.out.printf(
        "A packet: %.2f ms paused, %.2f ms to send%n", pausedMs / packets, sendMs / packets);
    long thresholdMs = DFSConfigKeys.DFS_DATANODE_SLOWPEER_LOW_THRESHOLD_MS_DEFAULT;
    assertThat(pausedMs / packets).isGreaterThan(thresholdMs);
    assertThat(sendMs / packets).isLessThan(thresholdMs);
  }

  /** A disk is flagged if one of three mean times is over 20 ms and far over its neighbours'. */
  @Test
  void waitsForTurnsDoNotMakeASlowDisk() throws IOException {
    long thresholdMs = DFSConfigKeys.DFS_DATANODE_SLOWDISK_LOW_THRESHOLD_MS_DEFAULT;
    List<JsonNode> samples = new ArrayList<>();
    try (Workers workers = new Workers()) {
      SeededFile file = new SeededFile("/beside-profiling");
      workers.awaitRounds(Streams.write(workers, file, rig.create("", file, List.of(busy))), MIB);
      await(
          "30 samples",
          () ->
              samples.add(busy.cluster().dataNodeBean("DataNodeVolume*")) && samples.size() == 30);
    }
    assertThat(busy.figure("priorities", "low", "wait_p95_seconds") * 1000)
        .isGreaterThan(thresholdMs);
    for (String rate : List.of("MetadataOperationRate", "ReadIoRate", "WriteIoRate")) {
      double[] means =
          samples.stream()
              .mapToDouble(s -> s.required(rate + "AvgTime").asDouble())
              .sorted()
              .toArray();
      assertThat(samples.get(29).required(rate + "NumOps").asLong()).as(rate).isPositive();
      assertThat(means[means.length / 2]).as(rate).isLessThan(thresholdMs);
    }
  }

  /** Each thread sends the cached head of a block, and waits for a turn when its client is gone. */
  @Test
  void readersThatWaitDoNotUseUpTheTransferThreads() throws IOException {
    List<Replica> replicas = rig.store("/heads", 4, 8 * MIB, busy);
    try (Workers workers = new Workers()) {
      replicas.forEach(replica -> workers.start(random -> readHeadAndHangUp(replica, random)));
      await(
          "as many reads to go without waiting as there are threads",
          () -> {
            workers.check();
            return busy.count("UnscheduledReads") >= TRANSFER_THREADS;
          });
      replicas.get(0).read("p=high", 4 * MIB, 64 * KIB);
    }
    assertThat(Files.readString(busy.cluster().log(Daemon.DATANODE)))
        .doesNotContain("exceeds the limit of concurrent xceivers");
    await("the threads to end", () -> busy.transferThreads() < TRANSFER_THREADS / 3);
  }

  @Test
  void anErasureCodedBlockIsReconstructedFromTheBusyDisk() throws IOException {
    FaultNode loser = rig.nodes.get(2);
    SeededFile file = new SeededFile("/striped");
    rig.hdfs().enableErasureCodingPolicy(XOR);
    try (FSDataOutputStream out = rig.hdfs().createFile(file.path()).ecPolicyName(XOR).build()) {
      file.write(out, 0, 24 * MIB);
    }
    Path lost = stripedBlock(loser);
    byte[] bytes = Files.readAllBytes(lost);
    FaultRig.writeOutAndEvict(stripedBlock(busy));
    double systemBytes = busy.figure("tenants", "system", "read_bytes_total");

    loser.kill();
    Files.delete(lost);
    loser.start();

    await("the reconstruction", () -> loser.activity("EcReconstructionTasks") > 0);
    assertThat(loser.activity("EcFailedReconstructionTasks")).isZero();
    await("the block to be finalized", () -> Files.exists(lost));
    assertThat(Files.readAllBytes(lost)).isEqualTo(bytes);
    assertThat(busy.figure("tenants", "system", "read_bytes_total") - systemBytes)
        .isGreaterThanOrEqualTo(bytes.length);
    file.verify(rig.hdfs(), 24 * MIB);
  }

  private static void readHeadAndHangUp(Replica replica, Random random) throws IOException {
    replica.files().evict();
    replica.read("p=normal,t=head" + random.nextInt(150), 0, 320 * KIB);
    try (Replica.Connection connection = replica.connect()) {
      connection.stream(LIGHTEST, 0).read(256 * KIB);
    }
  }

  /** How many more of something the idle node has done than the busy one. */
  private static long lead(String metric) throws IOException {
    return idle.activity(metric) - busy.activity(metric);
  }

  private static double pausedSeconds() throws IOException {
    return busy.figure("tenants", "paused", "wait_seconds_total");
  }

  /** Writes on within the first block, and returns the file's length. */
  private static long writeUntil(SeededFile file, FSDataOutputStream out, Wait.Condition done)
      throws IOException {
    while (!done.holds()) {
      assertThat(out.getPos()).as("bytes written with no pause").isLessThan(62 * MIB);
      file.write(out, out.getPos(), MIB);
    }
    return out.getPos();
  }

  /** The NameNode orders a pipeline at random. */
  private static FSDataOutputStream endingOnTheBusyNode(String tag, SeededFile file)
      throws IOException {
    List<FaultNode> wanted = List.of(idle, busy);
    for (int tries = 0; tries < 50; tries++) {
      FSDataOutputStream out = rig.create(tag, file, wanted);
      file.write(out, 0, 512);
      out.hflush();
      if (pipeline(out).equals(wanted)) {
        return out;
      }
      out.close();
    }
    throw new IOException("no pipeline ended on the busy node");
  }

  private static List<FaultNode> pipeline(FSDataOutputStream out) {
    return rig.nodesOf(((DFSOutputStream) out.getWrappedStream()).getPipeline()).toList();
  }

  /** Only the blocks of a striped file have negative numbers. */
  private static Path stripedBlock(FaultNode node) throws IOException {
    try (Stream<Path> files = Files.walk(node.options().volumes().get(0))) {
      return files.filter(path -> path.toString().matches(".*/blk_-\\d+")).findAny().orElseThrow();
    }
  }
}
