package dev.headway.bench.endtoend;

import static dev.headway.bench.cluster.Daemon.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.Installation;
import dev.headway.bench.host.BlockFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to the drive, through a real DataNode. */
@EnabledIfSystemProperty(named = "slow.reads", matches = "true")
class ReadPathsIT {
  private static final long SEED = 20;
  private static final int FILES = 12;
  private static final int READS = 200;
  private static final String[] TAGS = {"p=high", "p=high", "p=high", "p=normal", "p=low"};
  private static final Map<String, String> WITH_LIMITS =
      Map.of("headway.read.path", "kernel", "headway.deadline.limits", "100ms, 20ms:abort, 50ms");

  /** A file of one block. */
  private record Sample(Path path, int bytes, BlockFiles files) {}

  private static final List<Sample> SAMPLES = new ArrayList<>();
  private static Rig rig;

  @BeforeAll
  static void start() throws IOException {
    Map<String, String> small =
        Map.of("headway.turn.bytes", "1m", "headway.small.read.bytes", "1m");
    rig = new Rig("paths", options -> options.hdfsOnly().withSettings(small).withAgentOn(DATANODE));
    Random random = new Random(SEED);
    for (int i = 0; i < FILES; i++) {
      byte[] bytes = new byte[i == 0 ? 6 << 20 : anySize(random, 6 << 20)];
      random.nextBytes(bytes);
      Path path = new Path("/file" + i);
      Configuration conf = rig.cluster.configuration();
      conf.setInt("dfs.bytes-per-checksum", i % 3 == 2 ? 16_384 : 512);
      try (FileSystem writer = FileSystem.newInstance(conf);
          OutputStream out = writer.create(path)) {
        out.write(bytes);
      }
      SAMPLES.add(new Sample(path, bytes.length, rig.clean(path.toString())));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    if (rig != null) {
      rig.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"auto, SgioReads", "sgio, SgioReads", "kernel, KernelReads", "plain, PlainReads"})
  void everyPathGivesTheBytesThatPreadGives(String path, String counter) throws IOException {
    restart(Map.of("headway.read.path", path));
    assertRandomReadsAreRight(new Random(SEED + path.hashCode()), counter);
  }

  @Test
  void beforeLinux6TheKernelPathReadsDirectly(@TempDir java.nio.file.Path folder)
      throws IOException {
    java.nio.file.Path oldKernel = folder.resolve("java");
    Files.writeString(
        oldKernel, "#!/bin/sh\nexec '" + rig.options.java() + "' -Dos.version=5.10.0 \"$@\"\n");
    assertThat(oldKernel.toFile().setExecutable(true)).isTrue();
    rig.cluster.restart(
        rig.options.withJava(oldKernel).withSettings(Map.of("headway.read.path", "kernel")));
    assertThat(headwayLines()).last().asString().contains("path kernel", "by direct reads");

    Sample sample = SAMPLES.get(0);
    sample.files.evict();
    try (BlockTrace trace = new BlockTrace(rig.drive.mount())) {
      // The second read misses too, as the first left nothing in the page cache.
      for (String counter : List.of("KernelReads", "PlainReads")) {
        read(sample, 3 << 20, 65_536, "p=high", false, true);
        assertThat(trace.takeReads()).containsOnly("rt,0");
        assertThat(rig.cluster.headwayCounters().get(counter)).as(counter).isOne();
      }
    }
    assertRandomReadsAreRight(new Random(SEED), "KernelReads");
  }

  private static void assertRandomReadsAreRight(Random random, String counter) throws IOException {
    Counters driveBefore = rig.drive.counters();
    for (int i = 0; i < READS; i++) {
      Sample sample = SAMPLES.get(random.nextInt(FILES));
      int length = anySize(random, sample.bytes);
      int room = sample.bytes - length;
      int offset = random.nextInt(4) == 0 ? room : random.nextInt(room + 1);
      if (random.nextInt(5) > 0) {
        sample.files.evict();
      }
      // One tenant's reads of such small files would be a scan.
      String tag = TAGS[random.nextInt(TAGS.length)] + ",t=reader" + i;
      byte[] read = read(sample, offset, length, tag, random.nextBoolean(), random.nextBoolean());
      assertThat(read)
          .as("read %d of %s, %d bytes at %d, %s", i, sample.path, length, offset, tag)
          .isEqualTo(pread(sample, offset, length));
    }

    Counters counted = rig.cluster.headwayCounters();
    assertThat(counted.get(counter)).isGreaterThan(READS / 8);
    assertThat(counted.get("SmallReads")).isPositive();
    assertThat(counted.get("TurnReadBytes")).isPositive();
    assertThat(counted.get("Faults")).isZero();
    assertThat(rig.drive.counters().since(driveBefore).get("priority_commands"))
        .isEqualTo(counted.get("SgioCommands"));
  }

  @Test
  void withoutTurnsARangeThatComesAgainStaysRaw() throws IOException {
    restart(Map.of("headway.turns", "false"));
    assertAHighReadWorks();
    assertAHighReadWorks();
    assertThat(rig.cluster.headwayCounters().get("SgioReads")).isEqualTo(2);
  }

  @Test
  void aScanLeavesTheRawPathAfterFourReads() throws IOException {
    restart(Map.of());
    Sample sample = SAMPLES.get(0);
    for (int offset = 0; offset < 5 << 20; offset += 512 << 10) {
      sample.files.evict();
      assertThat(read(sample, offset, 70_000, "p=high", true, true))
          .isEqualTo(pread(sample, offset, 70_000));
    }
    Counters counted = rig.cluster.headwayCounters();
    assertThat(counted.get("SgioReads")).isEqualTo(4);
    assertThat(counted.get("PlainReads")).isEqualTo(6);
  }

  @Test
  void aHighReadTakesItsLimitToTheKernelsOwnRequest() throws IOException {
    restart(WITH_LIMITS);
    Map<String, String> priorities =
        Map.of(
            "p=high,d=100000",
            "rt,1",
            "p=high,d=20000",
            "rt,2",
            "p=high",
            "rt,3",
            "p=normal",
            "be,0");
    Sample sample = SAMPLES.get(0);
    try (BlockTrace trace = new BlockTrace(rig.drive.mount())) {
      for (var expected : priorities.entrySet()) {
        sample.files.evict();
        read(sample, 3 << 20, 65_536, expected.getKey(), true, true);
        assertThat(trace.takeReads())
            .as(expected.getKey())
            .map(read -> read.replace("none", "be"))
            .containsOnly(expected.getValue());
      }
    }
    // No limit has ended a read, but those with a deadline may have been late.
    Counters counted = rig.cluster.headwayCounters();
    assertThat(counted.get("DeadlineMisses")).isLessThanOrEqualTo(counted.get("DeadlineReads"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReadThatItsLimitEndsIsAMissAndIsRepeatedWithoutOne(boolean checksums) throws IOException {
    restart(WITH_LIMITS);
    Sample sample = SAMPLES.get(0);
    sample.files.evict();
    try (BlockTrace trace = new BlockTrace(rig.drive.mount());
        Closeable mend = rig.drive.fault("abort")) {
      byte[] read = read(sample, 3 << 20, 65_536, "p=high,d=20000", checksums, true);
      assertThat(trace.takeReads().stream().distinct()).containsExactly("rt,2", "rt,0");
      assertThat(read).isEqualTo(pread(sample, 3 << 20, 65_536));
    }
    Counters counted = rig.cluster.headwayCounters();
    assertThat(counted.get("DeadlineMisses")).isOne();
    assertThat(counted.get("Faults")).isZero();
  }

  @Test
  void aRawDeviceThatIsNoDriveGivesThePlainPathAndSaysWhy(@TempDir java.nio.file.Path folder)
      throws IOException {
    String notADrive = Files.write(folder.resolve("file"), new byte[4096]).toString();
    List<String> log = restart(Map.of("headway.raw.device", notADrive));
    assertThat(log).singleElement().asString().contains("read path plain", "not sgio", notADrive);
    assertAHighReadWorks();
    assertThat(rig.cluster.headwayCounters().get("PlainReads")).isOne();
  }

  @Test
  void withoutTheNativeLibraryTheDataNodeIsStockAndSaysSoOnce(@TempDir java.nio.file.Path folder)
      throws IOException {
    java.nio.file.Path whole = Installation.agentJar();
    java.nio.file.Path stripped = Files.copy(whole, folder.resolve("agent.jar"));
    try (var jar = FileSystems.newFileSystem(stripped);
        var entries = Files.walk(jar.getPath("/"))) {
      for (var library : entries.filter(entry -> entry.toString().endsWith(".so")).toList()) {
        Files.delete(library);
      }
    }
    int before = headwayLines().size();
    System.setProperty("headway.agent.jar", stripped.toString());
    try {
      restart(Map.of());
    } finally {
      System.setProperty("headway.agent.jar", whole.toString());
    }
    assertAHighReadWorks();
    assertThat(headwayLines().stream().skip(before))
        .singleElement()
        .asString()
        .contains("runs as stock", "library");
    assertThat(rig.cluster.headwayCounters().values()).isEmpty();
  }

  private static void assertAHighReadWorks() throws IOException {
    Sample sample = SAMPLES.get(0);
    sample.files.evict();
    assertThat(read(sample, 5, 70_000, "p=high", true, true)).isEqualTo(pread(sample, 5, 70_000));
  }

  /** Restarts the DataNode, and returns what Headway logged. */
  private static List<String> restart(Map<String, String> settings) throws IOException {
    int before = headwayLines().size();
    rig.cluster.restart(rig.options.withSettings(settings));
    return headwayLines().stream().skip(before).toList();
  }

  private static List<String> headwayLines() throws IOException {
    return Files.readAllLines(rig.cluster.log(DATANODE)).stream()
        .filter(line -> line.contains("Headway") && !line.contains("GET /jmx"))
        .toList();
  }

  /** Sizes of every order of magnitude are equally likely. */
  private static int anySize(Random random, int most) {
    return (int) Math.max(1, Math.min(most, Math.pow(most * 2.0, Math.sqrt(random.nextDouble()))));
  }

  private static byte[] read(
      Sample sample, int offset, int length, String tag, boolean checksums, boolean positional)
      throws IOException {
    Configuration conf = new Configuration(rig.hdfs.getConf());
    // This JVM has no agent, so the tag goes into the client's name. The key x takes its tail.
    conf.set("mapreduce.task.attempt.id", "test#headway:v=1," + tag + ",x=");
    byte[] bytes = new byte[length];
    try (FileSystem client = FileSystem.newInstance(conf)) {
      client.setVerifyChecksum(checksums);
      try (FSDataInputStream in = client.open(sample.path)) {
        if (positional) {
          in.readFully(offset, bytes);
        } else {
          in.seek(offset);
          in.readFully(bytes);
        }
      }
    }
    return bytes;
  }

  private static byte[] pread(Sample sample, int offset, int length) throws IOException {
    var block = sample.files.paths().stream().filter(p -> !p.toString().endsWith(".meta")).toList();
    byte[] bytes = new byte[length];
    try (RandomAccessFile file = new RandomAccessFile(block.get(0).toFile(), "r")) {
      file.seek(offset);
      file.readFully(bytes);
    }
    return bytes;
  }
}
