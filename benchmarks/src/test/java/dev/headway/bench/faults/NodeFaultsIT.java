package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.SLOW;
import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.host.LinuxFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes that die, and disks that freeze or fail. The first of three nodes has two disks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NodeFaultsIT {
  private static final AtomicLong NAMES = new AtomicLong();
  private static FaultRig rig;
  private static FaultNode first;

  /** Each file that has been closed, and its length. */
  private final Map<SeededFile, Long> written = new ConcurrentHashMap<>();

  @BeforeAll
  static void start() throws IOException {
    rig =
        new FaultRig(
            "node-faults",
            Map.of(
                // Writers are paused after a few MiB, and a wait is given up after 12.5 s.
                "headway.turn.bytes", "4m",
                "dfs.client.socket-timeout", "30000",
                // A lone reader takes turns too.
                "headway.chunk.quiet.bytes", "256k",
                "headway.shares", "capped cap=1%",
                "dfs.namenode.reconstruction.pending.timeout-sec", "5",
                "dfs.datanode.disk.check.min.gap", "0"));
    // XFS shuts down when its log fails, which is what Hadoop's disk check can see.
    first =
        rig.add(
            "", List.of(rig.newDrive(Filesystem.EXT4, SLOW), rig.newDrive(Filesystem.XFS, SLOW)));
    rig.fillUp();
  }

  @AfterAll
  static void nothingIsLeftOpen() throws IOException {
    try (FaultRig last = rig) {
      last.awaitIdle();
    }
  }

  @Test
  void aDataNodeThatIsKilledUnderWritesLosesNoAcknowledgedByte() throws IOException {
    Random random = new Random(SeededFile.SEED);
    FaultNode victim = rig.nodes.get(random.nextInt(3));
    SeededFile lone = new SeededFile("/lone");
    int loneBytes = 3 * MIB + random.nextInt(MIB);
    try (Workers workers = new Workers()) {
      startWriters(workers);
      lone.write(flushedAfter(lone, loneBytes, victim), loneBytes, 100);
      victim.kill();
      rig.client("p=low,t=capped").getClient().closeAllFilesBeingWritten(true);
      workers.awaitProgress();
      victim.start();
      workers.awaitProgress();
    }
    recover(lone);
    lone.verify(rig.hdfs(), loneBytes);
    assertThatEveryFileHasThreeRightReplicas();
  }

  @Test
  void clientsThatStopReadingOrDieInTheirTurnsHoldUpNobody() throws IOException {
    FaultNode node = rig.nodes.get(1);
    long faults = node.count("Faults");
    List<Replica> replicas = rig.store("/stalled", 5, 12 * MIB, node);
    List<Replica.Connection> connections = new ArrayList<>();
    List<Replica.Reply> replies = new ArrayList<>();
    for (Replica replica : replicas.subList(1, 5)) {
      connections.add(replica.connect());
      replies.add(connections.get(replies.size()).stream("p=low", 0));
      replies.get(replies.size() - 1).read(MIB);
    }
    await("the stalled readers to leave the scheduler", () -> node.waiters() == 0);
    replicas.get(0).readUncached("p=low");

    for (int i = 0; i < 2; i++) {
      replies.get(i).read(3 * MIB);
      connections.get(i).close();
      replicas.get(0).readUncached("p=low");
    }
    for (int i = 2; i < 4; i++) {
      replies.get(i).read(11 * MIB);
      connections.get(i).close();
    }
    assertThat(node.count("Faults")).isEqualTo(faults);
  }

  @Test
  void leaseRecoveryInterruptsAPausedWritersThreadAndKeepsItsBytes() throws IOException {
    FaultNode node = rig.nodes.get(2);
    long faults = node.count("Faults");
    long pauses = node.count("SlowedWrites");
    SeededFile file = new SeededFile("/interrupted");
    FSDataOutputStream out = flushedAfter(file, 8 * MIB, node);
    CompletableFuture<Void> writer = Workers.once(random -> file.write(out, 8 * MIB, 56 * MIB));
    await("the writer to be paused", () -> node.count("SlowedWrites") > pauses + 3);

    recover(file);

    await("the writer to fail", writer::isCompletedExceptionally);
    rig.client("p=low,t=capped").getClient().closeAllFilesBeingWritten(true);
    assertThat(Files.readString(node.cluster().log(Daemon.DATANODE)))
        .containsPattern(
            "Exception for \\S*blk_"
                + rig.blocks(file).get(0).getBlock().getBlockId()
                + "_.*\n.*Interrupt");
    file.verify(rig.hdfs(), 8 * MIB);
    rig.hdfs().delete(file.path(), false);
    assertThat(node.count("Faults")).isEqualTo(faults);
  }

  @Test
  void aFrozenDiskHoldsUpNoOtherAndIsScheduledAgainWhenItThaws() throws IOException {
    FaultNode control = rig.nodes.get(1);
    ModelledDrive frozen = first.drives().get(0);
    ModelledDrive neighbour = first.drives().get(1);
    // Hadoop takes a node's volumes in turn, so each of the three disks gets the same work.
    List<Replica> replicas = new ArrayList<>(rig.store("/frozen", 6, 8 * MIB, first));
    replicas.addAll(rig.store("/control", 3, 8 * MIB, control));
    long faults = first.count("Faults");
    try (Workers workers = new Workers()) {
      Streams.saturate(workers, replicas);
      SeededFile file = new SeededFile("/frozen-output");
      FSDataOutputStream out = createOn(frozen, file);
      Counters neighbourBefore = neighbour.counters();
      Counters controlBefore = control.drive().counters();
      long heartbeats = first.activity("HeartbeatsNumOps");
      CompletableFuture<Void> writer;
      try (Closeable thaw = frozen.fault("freeze")) {
        writer = Workers.once(random -> file.write(out, 1, 24 * MIB));
        await("a reader to give its wait up", () -> first.count("Faults") > faults);
        long beside = neighbour.counters().since(neighbourBefore).get("read_bytes");
        long elsewhere = control.drive().counters().since(controlBefore).get("read_bytes");
        System.out.printf("Beside a frozen disk %d bytes, elsewhere %d%n", beside, elsewhere);
        assertThat(beside).isGreaterThan(elsewhere * 3 / 4);
        assertThat(first.activity("HeartbeatsNumOps")).isGreaterThan(heartbeats + 3);
        assertThat(frozen.counters().get("held_replies")).isPositive();
      }
      writer.join();
      out.close();
      file.verify(rig.hdfs(), 1 + 24 * MIB);
      workers.awaitProgress();
    }
    for (Replica replica : replicas.subList(0, 2)) {
      long inTurns = first.count("TurnReadBytes");
      replica.readUncached("p=low");
      assertThat(first.count("TurnReadBytes")).isGreaterThan(inTurns + replica.bytes() / 2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"high", "normal", "low"})
  void theDataNodeReportsABlockWithABadSector(String priority) throws IOException {
    FaultNode node = rig.nodes.get(1);
    Replica replica = rig.store("/bad-" + priority, 1, 512 * KIB, node, rig.nodes.get(2)).get(0);
    LinuxFile.Extent extent = LinuxFile.extents(replica.files().data().paths().get(0)).get(0);
    long sector = extent.startBytes() + extent.bytes() - 512;
    try (Closeable mend = node.drive().fault("bad " + sector + " " + (sector + 512))) {
      assertThatIOException()
          .isThrownBy(() -> replica.readUncached("p=" + priority))
          .withMessageNotContaining("wrong bytes");
      await("the NameNode to drop the replica", () -> !rig.holders(replica.file()).contains(node));
    }
    await("a new replica", () -> rig.holders(replica.file()).size() == 2);
    replica.file().verify(rig.hdfs(), replica.bytes());
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aVolumeThatFailsIsTakenOutAndItsBlocksAreCopiedAgain() throws IOException {
    ModelledDrive failing = first.drives().get(1);
    // Hadoop checks a volume only after an error there, and gives no new block to one that has
    // shut down. A stream that never syncs lasts until then, and so meets that error.
    FSDataOutputStream unsynced = createOn(failing, new SeededFile("/unsynced"));
    try (Workers workers = new Workers()) {
      startWriters(workers);
      try (Closeable mend = failing.fault("bad 0 " + Long.MAX_VALUE)) {
        await("the filesystem to shut down", () -> !takesAByte(unsynced));
        await("Hadoop to find the volume", () -> first.activity("VolumeFailures") > 0);
      }
      await(
          "Headway to let the disk go",
          () -> first.cluster().headwayStatus().required("disks").size() == 1);
      workers.awaitProgress();
    }
    assertThatEveryFileHasThreeRightReplicas();
  }

  private void startWriters(Workers workers) throws IOException {
    for (String tag : List.of("p=low", "p=normal", "p=high,k=wal")) {
      workers.start(random -> write(tag, random));
    }
    workers.awaitProgress();
  }

  private void write(String tag, Random random) throws IOException {
    SeededFile file = new SeededFile("/output/" + NAMES.incrementAndGet());
    long bytes = 0;
    try (FSDataOutputStream out = rig.create(tag, file, rig.nodes)) {
      for (int i = 0; i < 8; i++) {
        int length = 1 + random.nextInt(256 * KIB);
        file.write(out, bytes, length);
        bytes += length;
        if (random.nextBoolean()) {
          out.hsync();
        } else {
          out.hflush();
        }
        Wait.pause(Duration.ofMillis(200));
      }
    }
    written.put(file, bytes);
  }

  private void assertThatEveryFileHasThreeRightReplicas() throws IOException {
    for (Map.Entry<SeededFile, Long> entry : written.entrySet()) {
      SeededFile file = entry.getKey();
      await("three replicas of " + file, () -> rig.holders(file).equals(Set.copyOf(rig.nodes)));
      for (FaultNode node : rig.nodes) {
        Replica replica = rig.replica(file, node);
        assertThat(replica.bytes()).isEqualTo(entry.getValue());
        replica.read("p=normal", 0, replica.bytes());
      }
    }
  }

  /** A stream of the capped tenant, whose acknowledged bytes mostly still wait for a turn. */
  private static FSDataOutputStream flushedAfter(SeededFile file, int bytes, FaultNode node)
      throws IOException {
    FSDataOutputStream out = rig.create("p=low,t=capped", file, List.of(node));
    file.write(out, 0, bytes);
    out.hflush();
    return out;
  }

  /** A stream that has written one byte to a block on this drive of the first node. */
  private static FSDataOutputStream createOn(ModelledDrive drive, SeededFile file)
      throws IOException {
    for (int tries = 0; tries < 4; tries++) {
      FSDataOutputStream out = rig.create("", file, List.of(first));
      file.write(out, 0, 1);
      out.hsync();
      if (rig.replica(file, first).files().paths().get(0).startsWith(drive.mount())) {
        return out;
      }
      out.close();
    }
    throw new IOException("no block went to " + drive.mount());
  }

  private static boolean takesAByte(FSDataOutputStream out) {
    try {
      out.write(0);
      out.hflush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static void recover(SeededFile file) throws IOException {
    rig.hdfs().recoverLease(file.path());
    await("the recovery of " + file, () -> rig.hdfs().isFileClosed(file.path()));
  }
}
