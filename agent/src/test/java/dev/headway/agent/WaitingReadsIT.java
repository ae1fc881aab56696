package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNodeFaultInjector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Reads that wait for longer than their clients' time-out, which no DataNode knows. A high read
 * that never ends stands for a flood of them. With a floor of 1%, the rest then get the disk once
 * in four seconds, however fast it is.
 */
@EnabledIfSystemProperty(named = "slow.reads", matches = "true")
class WaitingReadsIT {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final String RS = "RS-3-2-1024k";
  private static final int LENGTH = MIB / 2 + 77;

  /** A read that finds this much of a block cached begins at once, and waits in mid-block. */
  private static final int HEAD_BYTES = 200_000;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final DataNodeFaultInjector usual = DataNodeFaultInjector.get();
  private final Semaphore floodEnds = new Semaphore(0);
  private ScheduledHdfs hdfs;

  @TempDir(factory = InBuildFolder.class)
  private java.nio.file.Path folder;

  @AfterEach
  void stop() {
    DataNodeFaultInjector.set(usual);
    floodEnds.release(floodEnds.getQueueLength());
    threads.shutdownNow();
    hdfs.close();
  }

  @Test
  void anErasureCodedPreadGetsTheRightBytesAndSoDoesARepairsTarget() throws Exception {
    start(5, Map.of("dfs.namenode.redundancy.interval.seconds", "1"));
    Path striped = new Path("/striped");
    byte[] bytes = ScheduledHdfs.random(6 * MIB);
    hdfs.fs.enableErasureCodingPolicy(RS);
    try (FSDataOutputStream out = hdfs.fs.createFile(striped).ecPolicyName(RS).build()) {
      out.write(bytes);
    }
    Path copied = new Path("/copied");
    hdfs.write(copied, 2 * MIB);
    hdfs.evict();
    // Hadoop's client goes wrong when it has had a whole cell of the block that times out.
    // In the other order, these reads would be a series and bring in more.
    readHigh(striped, 3 * MIB, HEAD_BYTES);
    readHigh(striped, 0, MIB);
    // One node alone is slow, so that the client has enough cells to decode from.
    flood(striped);

    assertThat(pread("low", true, striped, bytes)).succeedsWithin(LONG_ENOUGH).isEqualTo(true);

    long early = hdfs.count("KeepAliveBytes");
    assertThat(early).isPositive();
    flood(copied);
    hdfs.fs.setReplication(copied, (short) 2);
    await().atMost(LONG_ENOUGH).until(() -> hdfs.count("KeepAliveBytes") > early);
    floodEnds.release(2);
    // The target checks the copy's checksums.
    await()
        .atMost(LONG_ENOUGH)
        .until(() -> hdfs.fs.getFileBlockLocations(copied, 0, 1)[0].getHosts().length == 2);
  }

  @Test
  void noReadTimesOutBeforeItsReplyOrInMidBlock() throws Exception {
    start(1, Map.of());
    assertThatNoKindOfReadTimesOut();
  }

  @Test
  void norDoesOneOverAnEncryptedConnection() throws Exception {
    start(
        1,
        Map.of(
            "dfs.block.access.token.enable", "true",
            "dfs.encrypt.data.transfer", "true",
            "dfs.encrypt.data.transfer.cipher.suites", "AES/CTR/NoPadding"));
    assertThatNoKindOfReadTimesOut();
  }

  private void start(int dataNodes, Map<String, String> more) throws IOException {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("headway.floor", "1%");
    hdfs = new ScheduledHdfs(folder, dataNodes, settings);
  }

  /** A low read waits for turns, and a normal one for passes. */
  private void assertThatNoKindOfReadTimesOut() throws Exception {
    byte[] bytes = ScheduledHdfs.random(LENGTH);
    // Over the small size, so that a read of it begins with what is cached.
    byte[] longer = ScheduledHdfs.random(MIB + LENGTH);
    for (int i = 0; i < 8; i++) {
      hdfs.write(new Path("/" + i), i % 2 == 0 ? longer.length : LENGTH);
    }
    hdfs.evict();
    for (int i = 0; i < 8; i += 2) {
      readHigh(new Path("/" + i), 0, HEAD_BYTES);
    }
    flood(new Path("/0"));

    List<Future<Boolean>> reads = new ArrayList<>();
    for (String priority : List.of("low", "normal")) {
      for (boolean checksums : List.of(true, false)) {
        reads.add(pread(priority, checksums, new Path("/" + reads.size()), longer));
        reads.add(pread(priority, checksums, new Path("/" + reads.size()), bytes));
      }
      // The disk's thread learns of the flood when it has a turn to give.
      await().atMost(LONG_ENOUGH).until(() -> requests() >= reads.size());
    }

    for (Future<Boolean> read : reads) {
      assertThat(read).succeedsWithin(LONG_ENOUGH).isEqualTo(true);
    }
    assertThat(requests()).as("requests, with those repeated").isEqualTo(reads.size());
    assertThat(hdfs.count("KeepAliveBytes")).isPositive();
    assertThat(hdfs.count("Faults")).isZero();
  }

  /** Starts a high read of a file's first byte, which stays where Hadoop opens its checksums. */
  private void flood(Path file) {
    int before = floodEnds.getQueueLength();
    AtomicInteger opened = new AtomicInteger();
    DataNodeFaultInjector.set(
        new DataNodeFaultInjector() {
          @Override
          public void throwTooManyOpenFiles() {
            if (opened.getAndIncrement() == 0) {
              floodEnds.acquireUninterruptibly();
            }
          }
        });
    threads.submit(() -> readHigh(file, 0, 1));
    await().atMost(LONG_ENOUGH).until(() -> floodEnds.getQueueLength() > before);
  }

  private Void readHigh(Path file, long offset, int length) throws IOException {
    try (FSDataInputStream in = hdfs.fs.open(file)) {
      PriorityReads.readFully(in, offset, new byte[length], 0, length, Priority.HIGH);
    }
    return null;
  }

  private Future<Boolean> pread(String priority, boolean checksums, Path file, byte[] right) {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.setLong("dfs.client.socket-timeout", TIMEOUT.toMillis());
    conf.set("headway.priority", priority);
    return threads.submit(
        () -> {
          byte[] bytes = new byte[right.length];
          try (FileSystem fs = FileSystem.newInstance(hdfs.fs.getUri(), conf)) {
            fs.setVerifyChecksum(checksums);
            try (FSDataInputStream in = fs.open(file)) {
              in.readFully(0, bytes);
            }
          }
          return Arrays.equals(bytes, right);
        });
  }

  private long requests() {
    return hdfs.count("NormalReads") + hdfs.count("LowReads");
  }
}
