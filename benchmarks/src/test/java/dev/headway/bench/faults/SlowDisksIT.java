package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile;
import dev.headway.status.JmxPages;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * High reads while modelled drives slow down and freeze. The first DataNode has two drives, and the
 * third is a stock one. Unlike in the other tests of faults, this JVM has the agent.
 */
@SuppressWarnings("try") // A fault is only held.
class SlowDisksIT {
  private static final int FILE_BYTES = 48 * MIB;
  private static final int READ_BYTES = 64 * KIB;
  private static final String SHORT_CIRCUIT = "dfs.client.read.shortcircuit";

  private static FaultRig rig;
  private static FaultNode usual;
  private static FaultNode other;
  private static FaultNode stock;
  private static ModelledDrive sick;

  /** On the sick drive and on the other node. */
  private static Replica shared;

  /** On the sick drive and on the stock node. */
  private static Replica halfStock;

  private final Random random = new Random(SeededFile.SEED);
  private final List<Reader> readers = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    // Hadoop refuses a socket below a folder that anybody may write to.
    Path sockets = Files.createTempDirectory(Path.of("/run"), "headway-sockets-");
    rig =
        new FaultRig(
            "slow-disks",
            Map.of(
                SHORT_CIRCUIT,
                "true",
                "dfs.domain.socket.path",
                sockets + "/_PORT",
                "dfs.datanode.fileio.profiling.sampling.percentage",
                "1",
                "dfs.datanode.outliers.report.interval",
                "2s",
                "dfs.datanode.slowdisk.low.threshold.ms",
                "1000000"));
    rig.own((Closeable) () -> PathUtils.deleteDirectory(sockets));
    sick = drive();
    usual = rig.add("", List.of(sick, drive()));
    other = rig.add("", List.of(drive()));
    stock = rig.add("", List.of(drive()));
    stock.cluster().restart(stock.options().withAgentOn());
    shared = onSickDrive(rig.store("/shared", 2, FILE_BYTES, usual, other));
    halfStock = onSickDrive(rig.store("/half-stock", 2, FILE_BYTES, usual, stock));
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  @AfterEach
  void nothingWasBlamedAndReadsReturn() throws Exception {
    for (Reader reader : readers) {
      assertThat((Map<?, ?>) FieldUtils.readField(reader.in.getWrappedStream(), "deadNodes", true))
          .isEmpty();
    }
    await("all disks to recover", () -> !isSlow(usual) && !isSlow(other));
    Reader reader = new Reader(shared.file());
    await("reads to return", () -> reader.servedBy(usual, 1) > 0);
    assertThat(rig.holders(shared.file())).containsExactlyInAnyOrder(usual, other);
    assertThat(usual.count("Faults") + other.count("Faults")).isZero();
    for (Reader each : readers) {
      each.client.close();
    }
  }

  @Test
  void aSlowDiskIsLeftAndReportedAndGetsNoNewBlocks() throws IOException {
    // A probe of these would be quick on any disk.
    rig.store("/tiny", 20, KIB, usual);
    Reader reader = new Reader(shared.file());
    assertThat(reader.servedBy(usual, 60)).isEqualTo(60);
    try (Closeable mend = sick.fault("slow 10")) {
      reader.readUntilSlow(usual);
      assertThat(reader.servedBy(other, 30)).isEqualTo(30);
      Reader toStock = new Reader(halfStock.file());
      assertThat(toStock.servedBy(usual, 10)).isZero();

      assertThat(usual.cluster().dataNodeBean("DataNodeInfo").required("SlowDisks").asText())
          .contains(sick.mount().toString())
          .doesNotContain(usual.drives().get(1).mount().toString());
      await("the NameNode's report", () -> nameNodesReport().contains(sick.mount().toString()));
      assertThat(rig.store("/new", 4, READ_BYTES, usual)).noneMatch(SlowDisksIT::isOnSickDrive);
      for (String name : List.of("/logs/0", "/logs/1")) {
        SeededFile log = new SeededFile(name);
        try (FSDataOutputStream out = rig.create("p=high,k=wal", log, List.of(usual))) {
          log.write(out, 0, 100);
        }
        assertThat(isOnSickDrive(rig.replica(log, usual))).isFalse();
      }
    }
    await("it to recover with no client", () -> !isSlow(usual));
    assertThat(rig.store("/later", 2, READ_BYTES, usual)).anyMatch(SlowDisksIT::isOnSickDrive);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pread", "short-circuit", "stream", "seek"})
  void aReadThatAFrozenDiskSwallowsIsServedElsewhere(String kind) throws IOException {
    Reader reader = new Reader(shared.file(), SHORT_CIRCUIT, "" + kind.equals("short-circuit"));
    reader.files.evict();
    boolean streams = kind.equals("stream") || kind.equals("seek");
    if (streams) {
      reader.stream(0, READ_BYTES);
    }
    try (Closeable mend = sick.fault("freeze")) {
      if (kind.equals("stream")) {
        reader.stream(READ_BYTES, FILE_BYTES - READ_BYTES);
      } else if (kind.equals("seek")) {
        for (long at = 2 * READ_BYTES; at < FILE_BYTES - READ_BYTES; at += READ_BYTES) {
          reader.stream(at, 1);
        }
      } else {
        reader.pread();
      }
      assertThat(sick.counters().get("held_replies")).isPositive();
      await(
          "the verdict",
          () -> usual.cluster().headwayStatus().findValues("frozen").toString().contains("1"));
      long declined = usual.count("DeclinedReads");
      await(
          "reads to be declined",
          () -> {
            reader.pread();
            return usual.count("DeclinedReads") > declined;
          });
    }
  }

  @Test
  void theLastReplicaServesOnceItThaws() throws IOException {
    Reader reader = new Reader(shared.file());
    reader.files.evict();
    try (Workers workers = new Workers()) {
      try (Closeable first = sick.fault("freeze");
          Closeable second = other.drive().fault("freeze")) {
        AtomicLong reads = workers.start(any -> reader.pread());
        await("both verdicts", () -> isSlow(usual) && isSlow(other));
        assertThat(reads).hasValue(0);
      }
      workers.awaitProgress();
    }
  }

  @Test
  void whenEveryDiskIsSlowNothingFails() throws IOException {
    Reader reader = new Reader(shared.file());
    reader.servedBy(usual, 60);
    SeededFile log = new SeededFile("/log");
    try (Closeable first = sick.fault("slow 10");
        Closeable second = usual.drives().get(1).fault("slow 10");
        Closeable third = other.drive().fault("slow 10")) {
      reader.readUntilSlow(other);
      FSDataOutputStream out = rig.create("p=high,k=wal", log, List.of(usual, other));
      AtomicLong flushed = new AtomicLong();
      try (out;
          Workers workers = new Workers()) {
        workers.start(
            lengths -> {
              int length = 1 + lengths.nextInt(3000);
              log.write(out, flushed.get(), length);
              out.hflush();
              flushed.addAndGet(length);
              Wait.pause(Duration.ofMillis(2));
            });
        workers.awaitProgress();
        workers.start(
            any -> {
              rig.replica(log, usual);
              log.verify(reader.client, flushed.get());
            });
        assertThat(reader.servedBy(usual, 20)).as("as no other is faster").isPositive();
        workers.awaitProgress();
      }
    }
  }

  @Test
  void busyDisksAreNotSlow() throws IOException {
    long verdicts = usual.count("SlowDiskVerdicts") + other.count("SlowDiskVerdicts");
    List<Replica> inputs = new ArrayList<>(rig.store("/bulk/usual", 4, 32 * MIB, usual));
    inputs.addAll(rig.store("/bulk/other", 2, 32 * MIB, other));
    Path outside = Files.write(sick.mount().resolve("outside"), new byte[64 * MIB]);
    FaultRig.writeOutAndEvict(outside);
    Reader reader = new Reader(shared.file());
    try (Workers workers = new Workers()) {
      inputs.forEach(input -> Streams.read(workers, input, "p=normal"));
      for (String name : List.of("/bulk/out0", "/bulk/out1")) {
        workers.start(any -> writeAndSync(new SeededFile(name)));
      }
      assertThat(reader.servedBy(usual, 150)).isGreaterThanOrEqualTo(148);
      workers.start(places -> readFromOutside(outside, places));
      workers.start(places -> readFromOutside(outside, places));
      assertThat(reader.servedBy(usual, 100)).isGreaterThanOrEqualTo(99);
    }
    assertThat(usual.count("SlowDiskVerdicts") + other.count("SlowDiskVerdicts"))
        .isEqualTo(verdicts);
  }

  private static void writeAndSync(SeededFile file) throws IOException {
    try (FSDataOutputStream out = rig.create("", file, List.of(usual, other))) {
      file.write(out, 0, 32 * MIB);
      out.hsync();
    }
  }

  /** From 4 KiB to 16 MiB. */
  private static void readFromOutside(Path file, Random places) throws IOException {
    LinuxFile.evict(file);
    try (FileChannel channel = FileChannel.open(file)) {
      channel.read(ByteBuffer.allocate(4 * KIB << places.nextInt(13)), places.nextInt(48 * MIB));
    }
  }

  private static ModelledDrive drive() throws IOException {
    return rig.newDrive(Filesystem.EXT4, List.of());
  }

  private static Replica onSickDrive(List<Replica> replicas) {
    return replicas.stream().filter(SlowDisksIT::isOnSickDrive).findAny().orElseThrow();
  }

  private static boolean isOnSickDrive(Replica replica) {
    return replica.files().paths().get(0).startsWith(sick.mount());
  }

  private static boolean isSlow(FaultNode node) throws IOException {
    for (JsonNode disk : node.cluster().headwayStatus().required("disks")) {
      if (disk.required("slow").asInt() == 1) {
        return true;
      }
    }
    return false;
  }

  private static String nameNodesReport() throws IOException {
    Configuration conf = usual.cluster().configuration();
    InetSocketAddress page = conf.getSocketAddr("dfs.namenode.http-address", "", 0);
    return new JmxPages(conf, false, 30_000)
        .query(
            page.getHostString(), page.getPort(), "qry=Hadoop:service=NameNode,name=NameNodeStatus")
        .path("SlowDisksReport")
        .asText();
  }

  /** A client whose reads are high, with a stream that has the first DataNode as its usual one. */
  private final class Reader {
    final FileSystem client;
    final HdfsDataInputStream in;
    final SeededFile file;
    final BlockFiles files;

    Reader(SeededFile file) throws IOException {
      this(file, SHORT_CIRCUIT, "false");
    }

    Reader(SeededFile file, String key, String value) throws IOException {
      Configuration conf = usual.cluster().configuration();
      conf.set("headway.priority", "high");
      conf.set("dfs.client.context", "reader-" + System.identityHashCode(this));
      conf.set(key, value);
      this.file = file;
      this.client = FileSystem.newInstance(conf);
      List<Path> volumes = new ArrayList<>();
      rig.nodes.forEach(node -> volumes.addAll(node.options().volumes()));
      this.files = BlockFiles.of(rig.hdfs(), file.name(), volumes);
      for (Path path : files.paths()) {
        FaultRig.writeOutAndEvict(path);
      }
      HdfsDataInputStream opened;
      do {
        opened = (HdfsDataInputStream) client.open(file.path());
      } while (opened.getAllBlocks().get(0).getLocations()[0].getXferPort()
          != usual.address().getPort());
      this.in = opened;
      readers.add(this);
    }

    void pread() throws IOException {
      long offset = random.nextInt(FILE_BYTES - READ_BYTES);
      byte[] bytes = new byte[READ_BYTES];
      in.readFully(offset, bytes);
      file.check(offset, bytes, READ_BYTES);
    }

    void stream(long offset, int length) throws IOException {
      in.seek(offset);
      byte[] bytes = in.readNBytes(length);
      assertThat(bytes.length).isEqualTo(length);
      file.check(offset, bytes, length);
    }

    /** How many of so many preads from the disk a DataNode serves. */
    long servedBy(FaultNode node, int reads) throws IOException {
      long before = node.count("HighReads");
      for (int i = 0; i < reads; i++) {
        files.evict();
        pread();
      }
      return node.count("HighReads") - before;
    }

    void readUntilSlow(FaultNode node) throws IOException {
      await("the verdict", () -> servedBy(node, 3) >= 0 && isSlow(node));
    }
  }
}
