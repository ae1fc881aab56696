package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.test.MetricsAsserts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads and writes through two real DataNodes with the agent on. */
class DataNodeIT {
  private static final Path BIG = new Path("/big");
  private static final int BIG_BYTES = 40 * MIB + 77;
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);

  private static ScheduledHdfs hdfs;
  private static byte[] big;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    // Hadoop counts a read as active for as long as its client keeps the socket.
    Map<String, String> settings =
        Map.of(
            "dfs.datanode.fileio.profiling.sampling.percentage", "100",
            "dfs.client.socketcache.capacity", "0");
    hdfs = new ScheduledHdfs(folder, 2, settings);
    big = hdfs.write(BIG, BIG_BYTES);
  }

  @AfterAll
  static void stop() throws IOException {
    hdfs.close();
    assertThat(ScheduledHdfs.sources()).isEmpty();
    await().until(() -> hdfs.openBlockFiles() == 0);
    await()
        .until(() -> Thread.getAllStackTraces().keySet().toString(), s -> !s.contains("-turns-"));
  }

  @BeforeEach
  void evict() throws IOException {
    // A read that the last test hung up on may still be staging, and would add to the counters.
    await()
        .atMost(LONG_ENOUGH)
        .until(() -> hdfs.cluster.getDataNodes().stream().noneMatch(DataNodeIT::isReading));
    hdfs.evict();
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void aLongReadStartsSmallAndThenTakesTurnsAcrossBlocks() throws IOException {
    long before = hdfs.count("TurnReadBytes");
    long smallBefore = hdfs.count("SmallReads");
    try (FileSystem fresh = client("fresh");
        FSDataInputStream in = fresh.open(BIG)) {
      assertThat(in.readAllBytes()).isEqualTo(big);
    }
    // Each block begins between chunks, and checksums add under 1%.
    assertThat(hdfs.count("TurnReadBytes") - before)
        .isBetween(BIG_BYTES - 4L * MIB, BIG_BYTES + BIG_BYTES / 100L);
    assertThat(hdfs.count("SmallReads") - smallBefore).isBetween(3L, 9L);
  }

  @Test
  void cachedDataNeverWaitsForTheDiskEvenWhenLow() throws IOException {
    Closeable inCache = hdfs.cacheAllBut("nothing");
    long turns = hdfs.count("TurnReadBytes");
    long small = hdfs.count("SmallReads");
    long cached = hdfs.count("CachedReads");
    try (inCache;
        PriorityScope scope = PriorityScope.open(Priority.LOW)) {
      assertThat(hdfs.read(BIG)).isEqualTo(big);
    }
    assertThat(hdfs.count("CachedReads") - cached).isEqualTo(3);
    assertThat(hdfs.count("TurnReadBytes")).isEqualTo(turns);
    assertThat(hdfs.count("SmallReads")).isEqualTo(small);
  }

  @Test
  void aShortReadIsCachedOnlyIfItsDataAndItsChecksumsBothAre() throws IOException {
    for (String evicted : List.of("nothing", "data", "checksums")) {
      Closeable inCache = hdfs.cacheAllBut(evicted);
      long cached = hdfs.count("CachedReads");
      long small = hdfs.count("SmallReads");
      int offset = 7 * MIB + 13;
      byte[] bytes = new byte[70_000];
      try (inCache;
          FSDataInputStream in = hdfs.fs.open(BIG)) {
        in.readFully(offset, bytes);
      }
      assertThat(bytes).isEqualTo(Arrays.copyOfRange(big, offset, offset + bytes.length));
      long hits = evicted.equals("nothing") ? 1 : 0;
      assertThat(hdfs.count("CachedReads") - cached).as(evicted).isEqualTo(hits);
      assertThat(hdfs.count("SmallReads") - small).as(evicted).isEqualTo(1 - hits);
    }
  }

  @Test
  void aShortReadOfAnyPriorityIsServedByItsOwnThread() throws IOException {
    Map<Priority, String> ways =
        Map.of(
            Priority.HIGH, "PlainReads",
            Priority.NORMAL, "SmallReads",
            Priority.LOW, "SmallReads");
    for (Priority priority : Priority.values()) {
      var names = List.of("PlainReads", "SmallReads", "TurnReadBytes");
      var before = names.stream().map(hdfs::count).toList();
      int offset = (priority.ordinal() + 1) * 3 * MIB + 13;
      byte[] bytes = new byte[70_000];
      try (FSDataInputStream in = hdfs.fs.open(BIG)) {
        PriorityReads.readFully(in, offset, bytes, 0, bytes.length, priority);
      }
      assertThat(bytes).isEqualTo(Arrays.copyOfRange(big, offset, offset + bytes.length));
      assertThat(names)
          .filteredOn(name -> hdfs.count(name) > before.get(names.indexOf(name)))
          .containsExactly(ways.get(priority));
    }
  }

  /** Without checksums Hadoop itself reads nothing: it only transfers. */
  @Test
  void hadoopsWatchForSlowDisksHearsOfEachReadFromTheDiskAndOfNoOther() throws IOException {
    try (FileSystem fs = client("timed")) {
      fs.setVerifyChecksum(false);
      for (Priority priority : Priority.values()) {
        for (boolean cached : List.of(false, true)) {
          long before = timedReads();
          try (FSDataInputStream in = fs.open(BIG)) {
            int offset = (priority.ordinal() + 1) * 3 * MIB;
            PriorityReads.readFully(in, offset, new byte[70_000], 0, 70_000, priority);
          }
          assertThat(timedReads() - before).as(priority.name()).isEqualTo(cached ? 0 : 1);
        }
      }
    }
  }

  private static long timedReads() throws IOException {
    long count = 0;
    for (DataNode datanode : hdfs.cluster.getDataNodes()) {
      try (var volumes = datanode.getFSDataset().getFsVolumeReferences()) {
        for (FsVolumeSpi volume : volumes) {
          count += volume.getMetrics().getReadIoSampleCount();
        }
      }
    }
    return count;
  }

  @Test
  void aHighReadBringsItsNeighbourAlong() throws IOException {
    long before = hdfs.count("PlainReads");
    int offset = 21 * MIB + 5;
    byte[] bytes = new byte[66_000 + 67_000];
    try (FSDataInputStream in = hdfs.fs.open(BIG)) {
      PriorityReads.readFully(in, offset, bytes, 0, 66_000, Priority.HIGH);
      PriorityReads.readFully(in, offset + 66_000, bytes, 66_000, 67_000, Priority.HIGH);
    }
    assertThat(bytes).isEqualTo(Arrays.copyOfRange(big, offset, offset + bytes.length));
    assertThat(hdfs.count("PlainReads") - before).isEqualTo(1);
  }

  @Test
  void aSeriesOfPreadsIsReadAhead() throws IOException {
    long before = hdfs.count("SmallReads");
    byte[] bytes = new byte[4 * MIB];
    try (FSDataInputStream in = hdfs.fs.open(BIG)) {
      for (int offset = 0; offset < bytes.length; offset += 65_536) {
        in.readFully(offset, bytes, offset, 65_536);
      }
    }
    assertThat(bytes).isEqualTo(Arrays.copyOf(big, bytes.length));
    assertThat(hdfs.count("SmallReads") - before).isBetween(4L, 12L);
  }

  @Test
  void aReadJustOverTheSmallSizeTakesNoTurn() throws IOException {
    long before = hdfs.count("TurnReadBytes");
    byte[] bytes = new byte[MIB + MIB / 2];
    try (FSDataInputStream in = hdfs.fs.open(BIG)) {
      in.readFully(5 * MIB, bytes);
    }
    assertThat(bytes).isEqualTo(Arrays.copyOfRange(big, 5 * MIB, 5 * MIB + bytes.length));
    assertThat(hdfs.count("TurnReadBytes")).isEqualTo(before);
  }

  @Test
  void aClientThatStopsReadingHoldsUpNobodyAndGetsLittleStaged() throws IOException {
    Path other = new Path("/other");
    byte[] otherBytes = hdfs.write(other, 8 * MIB);
    hdfs.evict();
    long before = hdfs.count("TurnReadBytes");
    try (FileSystem stalled = client("stalled");
        FSDataInputStream in = stalled.open(BIG)) {
      try (PriorityScope scope = PriorityScope.open(Priority.LOW)) {
        assertThat(in.read()).isEqualTo(big[0] & 0xff);
      }
      assertThat(hdfs.read(other)).isEqualTo(otherBytes);
      assertThat(hdfs.count("TurnReadBytes") - before).isLessThan(22L * MIB);
    }
  }

  @Test
  void writesGoOutInTurnsAndLeaveNoDescriptorOpen() throws IOException {
    await().atMost(LONG_ENOUGH).until(() -> hdfs.openBlockFiles() == 0);
    long before = hdfs.count("TurnWriteBytes");
    byte[] bytes = hdfs.write(new Path("/written"), 20 * MIB + 5);
    await().atMost(LONG_ENOUGH).until(() -> hdfs.openBlockFiles() == 0);
    assertThat(hdfs.count("TurnWriteBytes") - before).isBetween(20L * MIB, 21L * MIB);
    hdfs.evict();
    assertThat(hdfs.read(new Path("/written"))).isEqualTo(bytes);
  }

  @Test
  void hflushHsyncAppendAndTruncateKeepTheirMeaningDownAPipeline() throws IOException {
    Path path = new Path("/log");
    byte[] bytes = ScheduledHdfs.random(7 * MIB + 3);
    long before = hdfs.count("HighWrites");
    try (PriorityScope scope = PriorityScope.open(Priority.HIGH);
        FSDataOutputStream out = hdfs.fs.create(path, (short) 2)) {
      out.write(bytes, 0, 1001);
      out.hflush();
      assertThat(hdfs.read(path)).isEqualTo(Arrays.copyOf(bytes, 1001));
      out.write(bytes, 1001, 999);
      out.hsync();
    }
    assertThat(hdfs.count("HighWrites") - before).isEqualTo(2);
    var flags = EnumSet.of(CreateFlag.APPEND, CreateFlag.SYNC_BLOCK);
    try (FSDataOutputStream out = hdfs.fs.append(path, flags, 4096, null)) {
      out.write(bytes, 2000, bytes.length - 2000);
      out.hsync();
    }
    hdfs.evict();
    assertThat(hdfs.read(path)).isEqualTo(bytes);
    hdfs.fs.truncate(path, MIB + 1);
    await().atMost(LONG_ENOUGH).until(() -> hdfs.fs.isFileClosed(path));
    assertThat(hdfs.read(path)).isEqualTo(Arrays.copyOf(bytes, MIB + 1));
  }

  @Test
  void aBlockThatIsSyncedAsItEndsHasItsFoldersSyncScheduledToo() throws IOException {
    long before = hdfs.count("Syncs");
    try (FSDataOutputStream out =
        hdfs.fs.createFile(new Path("/durable")).replication((short) 1).syncBlock().build()) {
      out.write(1);
    }

    assertThat(hdfs.count("Syncs") - before).isEqualTo(2);
  }

  @Test
  void reReplicationTakesTurnsToo() throws Exception {
    Path path = new Path("/replicated");
    byte[] bytes = hdfs.write(path, 6 * MIB);
    hdfs.evict();
    long before = hdfs.count("TurnReadBytes");
    hdfs.fs.setReplication(path, (short) 2);
    DFSTestUtil.waitReplication(hdfs.fs, path, (short) 2);
    assertThat(hdfs.count("TurnReadBytes") - before).isGreaterThan(4L * MIB);
    assertThat(hdfs.read(path)).isEqualTo(bytes);
  }

  @Test
  void aCorruptReplicaIsStillFound() throws IOException {
    Path path = new Path("/corrupt");
    hdfs.write(path, 2 * MIB);
    hdfs.cluster.corruptBlockOnDataNodes(DFSTestUtil.getFirstBlock(hdfs.fs, path));
    assertThatIOException().isThrownBy(() -> hdfs.read(path)).withMessageContaining("Checksum");
  }

  @Test
  void aMalformedTagIsServedAsNormalAndCounted() throws IOException {
    long malformed = hdfs.count("MalformedTags");
    long normal = hdfs.count("NormalReads");
    byte[] bytes = new byte[100];
    try (FileSystem odd = client("odd#headway:v=1,p=urgent,x=");
        FSDataInputStream in = odd.open(BIG)) {
      in.readFully(0, bytes);
    }
    assertThat(bytes).isEqualTo(Arrays.copyOf(big, 100));
    assertThat(hdfs.count("MalformedTags") - malformed).isOne();
    assertThat(hdfs.count("NormalReads") - normal).isOne();
  }

  private static boolean isReading(DataNode node) {
    var metrics = MetricsAsserts.getMetrics(node.getMetrics().name());
    return MetricsAsserts.getIntGauge("DataNodeReadActiveXceiversCount", metrics) > 0;
  }

  /** A client of its own, with this text in its name. */
  private static FileSystem client(String name) throws IOException {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("mapreduce.task.attempt.id", name);
    return FileSystem.newInstance(hdfs.fs.getUri(), conf);
  }
}
