package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.datanode.journal.store.Drain;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Ends a real DataNode in the midst of syncs, on ext4 on modelled drives that lose what they have
 * not flushed.
 */
@EnabledIfSystemProperty(
    named = "journal.rounds",
    matches = "\\d+",
    disabledReason = "slow: make test-journal runs it")
class PowerCutIT {
  private enum Ending {
    POWER_CUT_THEN_DRAIN_AND_STOCK,
    POWER_CUT,
    KILL,
    POWER_CUT_THEN_UNKNOWN_FORMAT,
    ONE_DISK_LOSES_POWER_THEN_KILL,
    CLEAN_STOP_THEN_POWER_CUT_AND_STOCK
  }

  /** The hard disks first: syncs that the SSD acknowledges after that must survive too. */
  private static final List<ModelledDrive> DRIVES = new ArrayList<>();

  private static List<Path> volumes;
  private static Path ssd;
  private static LocalCluster cluster;
  private static boolean hasAgent;

  private final List<SyncedFile> files = new ArrayList<>();
  private final List<Thread> writers = new ArrayList<>();
  private final AtomicBoolean writing = new AtomicBoolean(true);
  private long overflows;

  @BeforeAll
  static void start() throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
    for (String options : List.of("volatile", "volatile", "volatile --ssd")) {
      List<String> words = List.of(("--power-loss " + options).split(" "));
      DRIVES.add(ModelledDrive.start(2048, ModelledDrive.Filesystem.EXT4, 1024, words));
    }
    volumes = List.of(DRIVES.get(0).mount().resolve("dfs"), DRIVES.get(1).mount().resolve("dfs"));
    ssd = DRIVES.get(2).mount().resolve("journal");
    cluster = LocalCluster.start(withJournal(0), Path.of("target/power-cut-logs"));
    hasAgent = true;
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
    for (ModelledDrive drive : DRIVES) {
      drive.close();
    }
  }

  static IntStream rounds() {
    return IntStream.range(0, Integer.getInteger("journal.rounds"));
  }

  @ParameterizedTest
  @MethodSource("rounds")
  void noAcknowledgedByteIsLostAndNothingComesBack(int round) throws Exception {
    if (!hasAgent) {
      cluster.restart(withJournal(round));
    }
    Ending ending = Ending.values()[round % Ending.values().length];
    String deleted;
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      try {
        deleted = work(hdfs, round);
        end(ending, round);
      } finally {
        stopWriters();
        hdfs.getClient().closeAllFilesBeingWritten(true);
      }
    }
    long bytesLeft = blockBytes();
    recover(ending, round);
    long bytesReplayed = blockBytes() - bytesLeft;
    System.out.printf(
        "Round %d, %s: %d overflows, and block files grew by %d bytes%n",
        round, ending, overflows, bytesReplayed);

    if (ending == Ending.POWER_CUT_THEN_DRAIN_AND_STOCK) {
      assertThat(bytesReplayed).as("bytes that only the journal had").isPositive();
    }
    assertThat(volumes).noneMatch(Drain::isNeededBy);
    assertThat(blockFiles()).noneMatch(file -> file.getName().equals(deleted));
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      for (SyncedFile file : files) {
        hdfs.recoverLease(file.path);
      }
      for (SyncedFile file : files) {
        file.check(hdfs, overflows > 0);
        hdfs.delete(file.path, false);
      }
    }
  }

  /** Leaves writers running. Returns the name of a block that has records and has been deleted. */
  private String work(DistributedFileSystem hdfs, int round) throws Exception {
    for (int i = 0; i < 3; i++) {
      keepSyncing(new SyncedFile(hdfs, "/" + round + "/log" + i, 10L * round + i, true));
    }
    SyncedFile gone = new SyncedFile(hdfs, "/" + round + "/deleted", round, false);
    gone.syncAndClose(10);
    String block =
        hdfs.getClient().getLocatedBlocks(gone.path.toString(), 0).get(0).getBlock().getBlockName();
    hdfs.delete(gone.path, false);
    List<SyncedFile> cut = new ArrayList<>();
    for (String name : List.of("/truncated", "/appended")) {
      SyncedFile file = new SyncedFile(hdfs, "/" + round + name, round + name.length(), false);
      file.syncAndClose(20);
      file.truncate(hdfs);
      cut.add(file);
    }
    await()
        .atMost(SyncedFile.LIMIT)
        .until(() -> blockFiles().stream().noneMatch(file -> file.getName().startsWith(block)));
    // Hadoop syncs neither its format, nor a deletion, nor a truncation.
    for (Path volume : volumes) {
      assertThat(new ProcessBuilder("sync", "-f", volume.toString()).start().waitFor()).isZero();
    }
    files.add(cut.get(0));
    cut.get(1).append(hdfs);
    keepSyncing(cut.get(1));
    int more = 20 + new Random(31L * round).nextInt(400);
    await().atMost(SyncedFile.LIMIT).until(() -> cut.get(1).syncs > 20 + more);
    assertThat(cluster.headwayCounters().get("JournalSyncs")).isPositive();
    assertThat(cluster.headwayCounters().get("Faults")).isZero();
    overflows = cluster.headwayCounters().get("JournalOverflows");
    // Its rename to finalized is still only in memory when the power goes.
    SyncedFile closed = new SyncedFile(hdfs, "/" + round + "/closed", round, false);
    closed.syncAndClose(5);
    files.add(closed);
    return block;
  }

  private void end(Ending ending, int round) throws Exception {
    List<ModelledDrive> cut =
        switch (ending) {
          case KILL -> List.of();
          case ONE_DISK_LOSES_POWER_THEN_KILL -> DRIVES.subList(0, 1);
          default -> DRIVES;
        };
    boolean clean = ending == Ending.CLEAN_STOP_THEN_POWER_CUT_AND_STOCK;
    if (clean) {
      stopWriters();
      cluster.endDataNode(false);
    }
    for (ModelledDrive drive : cut) {
      drive.cutPower(round % 4 == 0 ? 0 : round);
    }
    if (ending == Ending.ONE_DISK_LOSES_POWER_THEN_KILL) {
      await().atMost(SyncedFile.LIMIT).until(() -> !Drain.isNeededBy(volumes.get(1)));
    }
    if (!clean) {
      cluster.endDataNode(true);
    }
    for (ModelledDrive drive : cut) {
      drive.restorePower();
    }
  }

  private static void recover(Ending ending, int round) throws IOException {
    Path conf = cluster.confFolder(Daemon.DATANODE);
    if (ending == Ending.POWER_CUT_THEN_DRAIN_AND_STOCK) {
      assertThatThrownBy(() -> cluster.startDataNode(withJournal(round).withAgentOn()))
          .hasMessageContaining("ended with status");
      cluster.endDataNode(true);
      assertThat(cluster.log(Daemon.DATANODE)).content().contains("/storage (Is a directory)");
      Launch doctor = Launch.of("doctor", "--conf", conf, "--json");
      assertThat(doctor.json().findValuesAsText("id")).contains("undrained-journal");
      Launch drain = Launch.of("drain", "--conf", conf);
      assertThat(drain.code()).as(drain.err()).isZero();
      assertThat(drain.out()).contains("Replayed", "The journal is drained.");
    } else if (ending == Ending.POWER_CUT_THEN_UNKNOWN_FORMAT) {
      setFormat(2);
      cluster.startDataNode(withJournal(round));
      assertThat(cluster.headwayCounters().get("JournalSetAside")).isPositive();
      cluster.endDataNode(false);
      setFormat(1);
      mendAndRestore(conf);
    }
    hasAgent = !ending.name().endsWith("STOCK");
    cluster.startDataNode(hasAgent ? withJournal(round + 1) : withJournal(round).withAgentOn());
  }

  /** The log can be read again, so a drain makes whole what was set aside for want of it. */
  private static void mendAndRestore(Path conf) throws IOException {
    Launch drain = Launch.of("drain", "--conf", conf);
    assertThat(drain.code()).as(drain.err()).isZero();
    String blocks =
        drain
            .out()
            .lines()
            .filter(line -> line.startsWith("Set aside"))
            .map(line -> line.substring(line.lastIndexOf('/') + 1))
            .collect(Collectors.joining(","));
    Launch restore = Launch.of("drain", "--conf", conf, "--restore", blocks);
    assertThat(restore.code()).as(restore.err()).isZero();
    assertThat(Launch.of("drain", "--conf", conf, "--discard").code()).isZero();
  }

  private void keepSyncing(SyncedFile file) {
    Thread writer =
        new Thread(
            () -> {
              try {
                while (writing.get() && file.sync()) {
                  Thread.yield();
                }
              } catch (IOException dataNodeEnded) {
                return;
              }
            });
    files.add(file);
    writers.add(writer);
    writer.start();
  }

  private void stopWriters() throws InterruptedException {
    writing.set(false);
    for (Thread writer : writers) {
      writer.join();
    }
  }

  /** A large log keeps the deleted and truncated blocks' records. A small one is often cleaned. */
  private static ClusterOptions withJournal(int round) {
    boolean small = round % 6 != 0 && (round + round / 6) % 2 == 1;
    return ClusterOptions.on(volumes)
        .hdfsOnly()
        .withAgentOn(Daemon.DATANODE)
        .withSettings(
            Map.of(
                "headway.journal.folder",
                ssd.toString(),
                "headway.journal.bytes",
                small ? "4m" : "128m",
                "dfs.datanode.failed.volumes.tolerated",
                "1",
                "dfs.client.block.write.retries",
                "0"));
  }

  private static void setFormat(int format) throws IOException {
    try (RandomAccessFile log = new RandomAccessFile(ssd + "/headway-journal.log", "rw")) {
      log.seek(8);
      log.writeInt(format);
    }
  }

  private static long blockBytes() {
    return blockFiles().stream().mapToLong(File::length).sum();
  }

  private static List<File> blockFiles() {
    return volumes.stream()
        .flatMap(volume -> below(volume.toFile()))
        .filter(file -> file.getName().startsWith("blk_"))
        .toList();
  }

  /** Unlike {@code Files.walk}, it does not mind files that go meanwhile. */
  private static Stream<File> below(File folder) {
    File[] entries = folder.listFiles();
    return entries == null ? Stream.of(folder) : Stream.of(entries).flatMap(PowerCutIT::below);
  }
}
