package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** 200 streams of 50 tenants, re-replication and high reads, all on one disk of three DataNodes. */
class ManyStreamsIT {
  private static final int READERS = 180;
  private static final int WRITERS = 20;
  private static final int TENANTS = 50;

  /** As many as a RegionServer has handlers. When all wait, fewer reads are made than asked for. */
  private static final int HIGH_READERS = 30;

  private static final int HIGH_BYTES = 16 * KIB;
  private static final Duration WINDOW = Duration.ofSeconds(30);

  /** The defaults of both floors, less a fifth for the window's edges. */
  private static final double FLOOR = 0.08;

  private static FaultRig rig;
  private static FaultNode node;
  private static List<Replica> bulk;
  private static List<Replica> table;

  /** Disk time, and bytes as the drive has counted them. */
  private record Tally(double high, double rest, double system, long highReads, Counters drive) {
    static Tally now() throws IOException {
      return new Tally(
          diskSeconds("priorities", "high"),
          diskSeconds("priorities", "normal") + diskSeconds("priorities", "low"),
          diskSeconds("tenants", "system"),
          node.count("HighReads"),
          node.drive().counters());
    }

    Tally since(Tally earlier) {
      return new Tally(
          high - earlier.high,
          rest - earlier.rest,
          system - earlier.system,
          highReads - earlier.highReads,
          drive.since(earlier.drive));
    }

    private static double diskSeconds(String list, String name) throws IOException {
      return node.figure(list, name, "disk_seconds_total");
    }
  }

  @BeforeAll
  static void start() throws IOException {
    rig = new FaultRig("many-streams", Map.of("headway.metrics.tenants", "200"));
    node = rig.add("", List.of(rig.newDrive(Filesystem.EXT4, List.of())));
    rig.fillUp();
    bulk = rig.store("/bulk", READERS, 5 * MIB, node);
    table = rig.store("/table", 4, 64 * MIB, node);
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 500})
  void nothingTimesOutAndTheFloorsHold(int highReadsASecond) throws IOException {
    String folder = "/at" + highReadsASecond;
    List<Replica> copied = rig.store(folder + "/copied", 8, 24 * MIB, node);
    List<AtomicLong> progress = new ArrayList<>();
    Tally tally;
    try (Workers streams = new Workers()) {
      for (int i = 0; i < WRITERS; i++) {
        SeededFile file = new SeededFile(folder + "/written" + i);
        progress.add(Streams.write(streams, file, rig.create(tag(i), file, List.of(node))));
      }
      for (int i = 0; i < READERS; i++) {
        progress.add(Streams.read(streams, bulk.get(i), tag(WRITERS + i)));
      }
      try (Workers high = new Workers()) {
        startHighReads(high, highReadsASecond);
        double system = Tally.now().system;
        for (Replica replica : copied) {
          rig.hdfs().setReplication(replica.file().path(), (short) 2);
        }
        await("re-replication to begin", () -> Tally.now().system > system);
        Tally before = Tally.now();
        Wait.pause(WINDOW);
        tally = Tally.now().since(before);
        report(highReadsASecond, tally);
        for (AtomicLong bytes : progress) {
          streams.awaitRounds(bytes, 1);
        }
      }
    }
    for (int i = 0; i < WRITERS; i++) {
      new SeededFile(folder + "/written" + i).verify(rig.hdfs(), progress.get(i).get());
    }
    for (Replica replica : copied) {
      await("a copy of " + replica.file(), () -> rig.holders(replica.file()).size() == 2);
    }
    // Under more high reads than the drive can serve, a wait may run out, and raw commands may
    // reach their limit. Nothing else may happen.
    JsonNode fallbacks = node.cluster().headwayStatus().required("fallbacks");
    System.out.println("Fallbacks so far: " + fallbacks);
    assertThat(fallbacks.fieldNames())
        .toIterable()
        .isSubsetOf(
            "let a request go unscheduled",
            "did not read raw: the disk takes no more raw commands for now");
    assertThat(tally.rest / (tally.high + tally.rest)).isGreaterThan(FLOOR);
    assertThat(tally.system / tally.rest).isGreaterThan(FLOOR);
  }

  private static String tag(int stream) {
    return (stream % 2 == 0 ? "p=low" : "p=normal") + ",t=tenant" + stream % TENANTS;
  }

  /** No range comes twice, so that each read goes to the drive. */
  private static void startHighReads(Workers workers, int aSecond) throws IOException {
    for (Replica replica : table) {
      replica.files().data().evict();
    }
    AtomicLong tickets = new AtomicLong();
    long startNanos = System.nanoTime();
    long slots = table.get(0).bytes() / HIGH_BYTES;
    for (int i = 0; i < HIGH_READERS; i++) {
      workers.start(
          random -> {
            long ticket = tickets.getAndIncrement();
            Wait.untilNanoTime(startNanos + ticket * 1_000_000_000 / aSecond);
            long slot = (ticket / table.size() * 1657 + aSecond + SeededFile.SEED) % slots;
            table
                .get((int) (ticket % table.size()))
                .withChecksums(false)
                .read("p=high", slot * HIGH_BYTES, HIGH_BYTES);
          });
    }
  }

  private static void report(int asked, Tally tally) {
    long bulkBytes =
        tally.drive.get("read_bytes")
            + tally.drive.get("written_bytes")
            - tally.highReads * HIGH_BYTES;
    System.out.printf(
        "%d high reads a second asked, %d made; the rest had %.0f%% of the disk's time and %.1f"
            + " MB/s; re-replication had %.0f%% of that time%n",
        asked,
        tally.highReads / WINDOW.toSeconds(),
        100 * tally.rest / (tally.high + tally.rest),
        bulkBytes / 1e6 / WINDOW.toSeconds(),
        100 * tally.system / tally.rest);
  }
}
