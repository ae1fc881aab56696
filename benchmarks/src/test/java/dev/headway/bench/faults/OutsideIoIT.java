package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What one DataNode says of the I/O that is not its own, while it serves high reads. */
class OutsideIoIT {
  private static final String DELAYS = "outside_delays_high_reads";
  private static final int HIGH_BYTES = 64 * KIB;
  private static final int STREAM_MIB = 150;

  private static FaultRig rig;
  private static FaultNode node;
  private static List<Replica> table;
  private static List<Replica> bulk;

  @BeforeAll
  static void start() throws IOException {
    rig = new FaultRig("outside", Map.of("headway.read.path", "plain"));
    node = rig.add("", List.of(rig.newDrive(Filesystem.EXT4, List.of("--speed", "60"))));
    table = rig.store("/table", 2, 32 * MIB, node);
    bulk = rig.store("/bulk", 2, 32 * MIB, node);
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  @Test
  void aDiskThatIsFullOfItsOwnWorkHasNextToNothingOutside() throws IOException {
    await("others to be quiet", () -> disk().path("outside").isEmpty() && !delays());
    double before = outsideBytes();
    long allBefore = allBytes();
    try (Workers load = new Workers()) {
      // Alone at first, and so left to the kernel's readahead.
      load.awaitRounds(Streams.read(load, bulk.get(0), "p=normal"), 64 * MIB);
      startHighReads(load);
      Streams.read(load, bulk.get(1), "p=low");
      SeededFile file = new SeededFile("/written");
      Streams.write(load, file, rig.create("t=writer", file, List.of(node)));
      SeededFile log = new SeededFile("/log");
      try (FSDataOutputStream out = rig.create("p=high", log, List.of(node))) {
        for (int i = 0; i < 100; i++) {
          log.write(out, (long) i * KIB, KIB);
          out.hsync();
          Wait.pause(Duration.ofMillis(50));
          assertThat(delays()).isFalse();
        }
      }
    }
    double outside = outsideBytes() - before;
    System.out.printf("%.0f of %d bytes passed for outside%n", outside, allBytes() - allBefore);
    assertThat(outside).isLessThan((allBytes() - allBefore) / 100.0);
  }

  @Test
  void twoStreamsOfAnUnknownProgramAreNamedAndAProblemUntilTheyEnd() throws IOException {
    List<Path> files = List.of(streamFile("a"), streamFile("b"));
    await("the writing of their files to pass", () -> outsideRate() == 0);
    try (Workers high = new Workers()) {
      startHighReads(high);
      try (Workers streams = new Workers()) {
        long beganNanos = System.nanoTime();
        files.forEach(file -> streams.start(random -> stream(file)));

        await("the streams to be named", () -> delays() && names().contains("dd"));

        System.out.printf("Named after %.1f s%n", (System.nanoTime() - beganNanos) / 1e9);
        await("a line that names them", () -> slowReads().matches(".*\"outside\" \\(.*\"dd\".*"));
        System.out.println(disk().path("outside") + "\n" + slowReads());
        assertThat(node.cluster().headwayStatus().toString()).doesNotContain("secret");
        assertThat(node.figure("tenants", "outside", "read_bytes_total")).isGreaterThan(50.0 * MIB);
      }
      await("the problem to end", () -> !delays() && names().isEmpty());
    }
    assertThat(node.count("Faults")).isZero();
  }

  private static Path streamFile(String name) throws IOException {
    Path file = node.drive().mount().resolve("secret-" + name);
    FaultRig.writeOutAndEvict(Files.write(file, new byte[STREAM_MIB * MIB]));
    return file;
  }

  private static void stream(Path file) throws IOException {
    FaultRig.writeOutAndEvict(file);
    Process dd = new ProcessBuilder("dd", "if=" + file, "of=/dev/null", "bs=1M").start();
    assertThat(dd.onExit().join().exitValue()).isZero();
  }

  private static void startHighReads(Workers workers) {
    for (Replica replica : table) {
      workers.start(
          random -> {
            replica.files().evict();
            replica.read("p=high", random.nextLong(replica.bytes() - HIGH_BYTES), HIGH_BYTES);
            Wait.pause(Duration.ofMillis(200));
          });
    }
  }

  private static JsonNode disk() throws IOException {
    return node.cluster().headwayStatus().requiredAt("/disks/0");
  }

  private static boolean delays() throws IOException {
    return disk().required(DELAYS).asInt() == 1;
  }

  private static List<String> names() throws IOException {
    return disk().path("outside").findValuesAsText("name");
  }

  private static String slowReads() throws IOException {
    StringBuilder lines = new StringBuilder();
    node.cluster().headwayStatus().required("slow_reads").forEach(l -> lines.append(l.asText()));
    return lines.toString();
  }

  private static double outsideBytes() throws IOException {
    return node.figure("tenants", "outside", "read_bytes_total")
        + node.figure("tenants", "outside", "written_bytes_total");
  }

  /** Over more than one of the DataNode's looks. */
  private static double outsideRate() throws IOException {
    double before = outsideBytes();
    Wait.pause(Duration.ofSeconds(2));
    return outsideBytes() - before;
  }

  private static long allBytes() throws IOException {
    JsonNode disk = disk();
    return disk.required("read_bytes_total").asLong()
        + disk.required("written_bytes_total").asLong();
  }
}
