package dev.headway.bench.faults;

import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Three DataNodes under every kind of request for a long time. What each holds in the last quarter
 * is compared with the second, by which its code is compiled and its bounded tables are full.
 */
class SoakIT {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 20));
  private static final int SAMPLES = 20;

  /** A node remembers 4,096 streams and 1,024 idle tenants. These first reads have no pauses. */
  private static final int READS_THAT_FILL_TABLES = 5000;

  private static final List<String> WRITERS = List.of("p=low", "p=normal", "p=high,k=wal");
  private static final List<String> PATHS_TAKEN =
      List.of(
          "SgioReads",
          "PlainReads",
          "SmallReads",
          "CachedReads",
          "TurnReadBytes",
          "TurnWriteBytes",
          "Syncs",
          "WalWrites");

  private final AtomicLong names = new AtomicLong();

  @Test
  void noMemoryDescriptorOrThreadLeaks() throws IOException {
    Map<String, String> settings = Map.of("dfs.datanode.peer.stats.enabled", "true");
    try (FaultRig rig = new FaultRig("soak", settings)) {
      for (int i = 0; i < 3; i++) {
        rig.add(Memory.FIXED_HEAP, List.of(rig.newDrive(Filesystem.EXT4, FaultRig.SLOW)));
      }
      Map<FaultNode, List<Memory>> samples = soak(rig);
      rig.awaitIdle();

      SoftAssertions softly = new SoftAssertions();
      for (FaultNode node : rig.nodes) {
        System.out.println(node.cluster().headwayStatus().required("counters"));
        for (String counter : PATHS_TAKEN) {
          softly.assertThat(node.count(counter)).as(counter).isPositive();
        }
        softly.assertThat(node.count("Faults")).as("Faults").isZero();
        List<Memory> own = samples.get(node);
        softly.assertThat(growth("heap bytes", own, Memory::heapBytes)).isLessThan(2L * MIB);
        softly.assertThat(growth("own objects", own, Memory::ownObjects)).isLessThan(2000);
        softly.assertThat(growth("native bytes", own, Memory::nativeBytes)).isLessThan(24L * MIB);
        softly.assertThat(growth("descriptors", own, Memory::descriptors)).isLessThan(16);
        softly.assertThat(growth("threads", own, Memory::threads)).isLessThan(8);
      }
      softly.assertAll();
    }
  }

  private Map<FaultNode, List<Memory>> soak(FaultRig rig) throws IOException {
    Map<FaultNode, List<Memory>> samples = new HashMap<>();
    try (Workers workers = new Workers()) {
      for (FaultNode node : rig.nodes) {
        startReaders(workers, rig.store("/input" + node.address().getPort(), 3, 10 * MIB, node));
      }
      workers.start(every(1500, random -> write(rig, random)));
      long startNanos = System.nanoTime();
      for (int i = 1; i <= SAMPLES; i++) {
        Wait.untilNanoTime(startNanos + LENGTH.toNanos() / SAMPLES * i);
        workers.check();
        for (FaultNode node : rig.nodes) {
          Memory memory = Memory.of(node);
          System.out.println(i + " " + node.address() + " " + memory);
          samples.computeIfAbsent(node, any -> new ArrayList<>()).add(memory);
        }
      }
    }
    return samples;
  }

  private void startReaders(Workers workers, List<Replica> replicas) {
    AtomicLong reads = new AtomicLong();
    workers.start(random -> readScattered(replicas.get(0), random, reads.incrementAndGet()));
    workers.start(
        every(
            4000,
            random -> {
              String tag = random.nextBoolean() ? "p=low" : "p=normal";
              replicas.get(1).readUncached(withNewTenant(tag));
            }));
    workers.start(every(1000, random -> hangUp(replicas.get(2), random)));
  }

  private void readScattered(Replica replica, Random random, long number) throws IOException {
    if (random.nextInt(20) == 0) {
      replica.files().evict();
    }
    String tag = random.nextBoolean() ? "p=high" : "p=normal";
    replica.read(withNewTenant(tag), random.nextInt(150) * 64L * KIB, 16 * KIB);
    if (number > READS_THAT_FILL_TABLES) {
      Wait.pause(Duration.ofMillis(70));
    }
  }

  private void hangUp(Replica replica, Random random) throws IOException {
    replica.files().evict();
    try (Replica.Connection connection = replica.connect()) {
      connection.stream(withNewTenant("p=low"), 0).read(1 + random.nextInt(300 * KIB));
    }
  }

  /** A file's life: synced, flushed, closed, perhaps appended to or truncated, read and deleted. */
  private void write(FaultRig rig, Random random) throws IOException {
    SeededFile file = new SeededFile("/output/" + names.incrementAndGet());
    String tag = WRITERS.get(random.nextInt(WRITERS.size()));
    int third = 1 + random.nextInt(MIB);
    try (FSDataOutputStream out = rig.create(tag, file, rig.nodes)) {
      file.write(out, 0, third);
      out.hsync();
      file.write(out, third, third);
      out.hflush();
      file.write(out, 2L * third, third);
    }
    long bytes = 3L * third;
    int choice = random.nextInt(8);
    if (choice == 0) {
      try (FSDataOutputStream out = rig.client(tag).append(file.path())) {
        file.write(out, bytes, third);
      }
      bytes += third;
    } else if (choice == 1) {
      bytes = third;
      rig.hdfs().truncate(file.path(), bytes);
      FaultRig.await("the truncation", () -> rig.hdfs().isFileClosed(file.path()));
    }
    file.verify(rig.hdfs(), bytes);
    assertThat(rig.hdfs().delete(file.path(), false)).isTrue();
  }

  private String withNewTenant(String tag) {
    return tag + ",t=tenant" + names.incrementAndGet();
  }

  private static Workers.Round every(int pauseMs, Workers.Round round) {
    return random -> {
      round.run(random);
      Wait.pause(Duration.ofMillis(pauseMs));
    };
  }

  /** By the least of each quarter, since requests that are under way only add to a sample. */
  private static long growth(String what, List<Memory> samples, ToLongFunction<Memory> figure) {
    int quarter = SAMPLES / 4;
    long early = least(samples.subList(quarter, 2 * quarter), figure);
    long late = least(samples.subList(3 * quarter, SAMPLES), figure);
    System.out.println(what + ": " + early + " in the second quarter, " + late + " in the last");
    return late - early;
  }

  private static long least(List<Memory> samples, ToLongFunction<Memory> figure) {
    return samples.stream().mapToLong(figure).min().orElseThrow();
  }
}
