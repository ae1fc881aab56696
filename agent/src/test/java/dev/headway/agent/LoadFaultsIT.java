package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that strike three DataNodes under seeded bulk reads, high reads and synced writes. */
class LoadFaultsIT {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(2);
  private static final Path INPUT = new Path("/input");

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final List<Future<?>> loads = new ArrayList<>();
  private final List<AtomicInteger> rounds = new ArrayList<>();
  private ScheduledHdfs hdfs;
  private byte[] input;
  private List<java.nio.file.Path> inputReplicas;

  @BeforeEach
  void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws IOException {
    hdfs =
        new ScheduledHdfs(
            folder,
            3,
            Map.of(
                "dfs.client.block.write.replace-datanode-on-failure.policy", "NEVER",
                "dfs.client.retry.window.base", "50"));
    input = ScheduledHdfs.random(10 * MIB + 1);
    try (FSDataOutputStream out = hdfs.fs.create(INPUT, (short) 3)) {
      out.write(input);
    }
    inputReplicas = hdfs.blockFiles();
    Random offsets = new Random(1);
    Random lengths = new Random(2);
    repeat(this::readInTurns);
    repeat(() -> readHigh(offsets.nextInt(input.length - 70_000)));
    repeat(() -> write(1 + lengths.nextInt(6 * MIB)));
    awaitProgress();
  }

  @AfterEach
  void everyLoadGoesOnAndNothingIsLeftOpen() throws Exception {
    try (ScheduledHdfs last = hdfs) {
      awaitProgress();
      stopping.set(true);
      for (Future<?> load : loads) {
        load.get(LONG_ENOUGH.toSeconds(), TimeUnit.SECONDS);
      }
      await().atMost(LONG_ENOUGH).until(() -> hdfs.openBlockFiles() == 0);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aSchedulerThatDiesLeavesItsDiskToStockAndSaysSo() {
    List<Thread> schedulers = threadsNamed("headway-turns-");
    assertThat(schedulers).hasSize(3);

    schedulers.forEach(Thread::interrupt);

    await().atMost(LONG_ENOUGH).until(() -> threadsNamed("headway-turns-").isEmpty());
    assertThat(hdfs.count("Faults")).isEqualTo(3);
  }

  @Test
  void clientsThatHangUpInTheirTurnsHoldUpNobody() throws IOException {
    for (int i = 0; i < 10; i++) {
      evictInput();
      try (PriorityScope scope = PriorityScope.open(Priority.LOW);
          FSDataInputStream in = hdfs.fs.open(INPUT)) {
        assertThat(in.readNBytes(300_000)).isEqualTo(Arrays.copyOf(input, 300_000));
      }
    }
    assertThat(threadsNamed("headway-turns-")).hasSize(3);
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void aDataNodeThatStopsUnderWritesLosesNoAcknowledgedByte() {
    hdfs.cluster.stopDataNode(0);

    await().atMost(LONG_ENOUGH).until(() -> threadsNamed("headway-turns-").size() == 2);
  }

  private boolean readInTurns() throws IOException {
    evictInput();
    try (PriorityScope scope = PriorityScope.open(Priority.LOW)) {
      return Arrays.equals(hdfs.read(INPUT), input);
    }
  }

  private boolean readHigh(int offset) throws IOException {
    byte[] read = new byte[70_000];
    try (FSDataInputStream in = hdfs.fs.open(INPUT)) {
      PriorityReads.readFully(in, offset, read, 0, read.length, Priority.HIGH);
    }
    return Arrays.equals(read, Arrays.copyOfRange(input, offset, offset + read.length));
  }

  private boolean write(int length) throws IOException {
    Path file = new Path("/output-" + length);
    try (FSDataOutputStream out = hdfs.fs.create(file, (short) 3)) {
      out.write(input, 0, length / 2);
      out.hsync();
      out.write(input, length / 2, length - length / 2);
    }
    return Arrays.equals(hdfs.read(file), Arrays.copyOf(input, length))
        && hdfs.fs.delete(file, false);
  }

  private void evictInput() throws IOException {
    for (java.nio.file.Path replica : inputReplicas) {
      ScheduledHdfs.evict(replica);
    }
  }

  private void repeat(Callable<Boolean> roundIsRight) {
    AtomicInteger done = new AtomicInteger();
    rounds.add(done);
    loads.add(
        threads.submit(
            () -> {
              while (!stopping.get()) {
                assertThat(roundIsRight.call()).isTrue();
                done.incrementAndGet();
              }
              return null;
            }));
  }

  /** Waits until each load has done a whole round that began after this call, or has failed. */
  private void awaitProgress() {
    for (int i = 0; i < loads.size(); i++) {
      Future<?> load = loads.get(i);
      AtomicInteger done = rounds.get(i);
      int wanted = done.get() + 2;
      await().atMost(LONG_ENOUGH).until(() -> load.isDone() || done.get() >= wanted);
    }
  }

  private static List<Thread> threadsNamed(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(prefix))
        .toList();
  }
}
