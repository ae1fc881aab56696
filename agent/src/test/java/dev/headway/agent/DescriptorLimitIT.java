package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A DataNode with the journal on, in a JVM of its own that may have 600 open files. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DescriptorLimitIT {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(2);
  private static final int LIMIT = 600;
  private static final int WRITERS = 32;
  private static final int FILES_EACH = 10;

  /** Left for the test's own writer and its requests for the status. */
  private static final int SPARE = 30;

  private static final int O_NONBLOCK = 0x800;

  private static final byte[] SMALL = ScheduledHdfs.random(10 << 10);

  private static ScheduledHdfs hdfs;
  private static ChildDataNode node;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    hdfs = new ScheduledHdfs(folder.resolve("hdfs"), 0, Map.of());
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("dfs.datanode.data.dir", folder.resolve("volume").toString());
    for (String server : List.of("address", "http.address", "ipc.address")) {
      conf.set("dfs.datanode." + server, "127.0.0.1:0");
    }
    // A reader that stops then holds its request open after little data.
    conf.set("dfs.datanode.transfer.socket.send.buffer.size", "65536");
    conf.set("headway.journal.folder", folder.resolve("ssd").toString());
    conf.set("headway.journal.bytes", "4m");
    node = ChildDataNode.start(folder, conf, true, "prlimit", "--nofile=" + LIMIT);
    await()
        .atMost(LONG_ENOUGH)
        .until(() -> Arrays.stream(hdfs.fs.getDataNodeStats()).anyMatch(n -> n.getRemaining() > 0));
  }

  @AfterEach
  void noOpenFailed() throws IOException {
    assertThat(Files.readAllLines(node.log())).noneMatch(line -> line.contains("Too many open"));
    assertThat(count("Faults")).isZero();
  }

  @AfterAll
  static void stop() {
    try (ScheduledHdfs last = hdfs) {
      node.close();
    }
  }

  /** Last, as its readers leave idle selectors behind, and so no room for other work. */
  @Test
  @Order(Integer.MAX_VALUE)
  void readersAndTheJournalGiveWayUntilHadoopHasNearlyAll() throws IOException {
    Path big = new Path("/big");
    byte[] bytes = hdfs.write(big, 2 * MIB);
    List<FSDataInputStream> readers = new ArrayList<>();
    Path log = new Path("/log");
    int logBytes;
    try (FSDataOutputStream out = hdfs.fs.create(log, (short) 1)) {
      // The writers' blocks may still have the journal's part of the share.
      await().atMost(LONG_ENOUGH).until(() -> isJournaled(out));

      while (descriptors(false) < LIMIT - SPARE) {
        assertThat(readers).hasSizeLessThan(LIMIT);
        FSDataInputStream in = hdfs.fs.open(big);
        readers.add(in);
        assertThat(in.read()).isEqualTo(bytes[0] & 0xff);
      }
      await().atMost(LONG_ENOUGH).until(() -> descriptors(true) == 0);
      assertThat(isJournaled(out)).isFalse();
      logBytes = (int) out.getPos();
    }
    for (FSDataInputStream reader : readers) {
      try (reader) {
        assertThat(reader.readAllBytes()).isEqualTo(Arrays.copyOfRange(bytes, 1, bytes.length));
      }
    }
    assertThat(hdfs.read(log)).hasSize(logBytes).containsOnly(7);
    assertThat(status().toString()).contains("gave descriptors back", "took no descriptors");
  }

  @Test
  void manyWritersOfSmallFilesAllSucceed() throws Exception {
    List<Callable<Void>> writers = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      String name = "/writer" + i;
      boolean syncs = i % 4 == 0;
      writers.add(() -> writeFiles(name, syncs));
    }
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try {
      for (Future<Void> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdownNow();
    }
    for (int i = 0; i < WRITERS * FILES_EACH; i++) {
      assertThat(hdfs.read(new Path("/writer" + i % WRITERS + "/" + i / WRITERS))).isEqualTo(SMALL);
    }
    assertThat(count("DescriptorShortages")).isPositive();
  }

  private static Void writeFiles(String folder, boolean syncs) throws IOException {
    for (int i = 0; i < FILES_EACH; i++) {
      try (FSDataOutputStream out = hdfs.fs.create(new Path(folder + "/" + i), (short) 1)) {
        if (syncs) {
          syncTwice(out);
        } else {
          out.write(SMALL);
        }
      }
    }
    return null;
  }

  /** A block's first sync is an ordinary one, and its second may go to the journal. */
  private static void syncTwice(FSDataOutputStream out) throws IOException {
    out.write(SMALL, 0, 1000);
    out.hsync();
    out.write(SMALL, 1000, SMALL.length - 1000);
    out.hsync();
  }

  private static boolean isJournaled(FSDataOutputStream out) throws IOException {
    long before = count("JournalSyncs");
    out.write(7);
    out.hsync();
    return count("JournalSyncs") > before;
  }

  /** Counts Headway's descriptors on blocks, or all the others. */
  private static long descriptors(boolean headways) throws IOException {
    try (var all = Files.list(java.nio.file.Path.of("/proc/" + node.process().pid() + "/fd"))) {
      return all.filter(descriptor -> isHeadways(descriptor) == headways).count();
    }
  }

  /** Hadoop opens no block with O_NONBLOCK. */
  private static boolean isHeadways(java.nio.file.Path descriptor) {
    try {
      if (!Files.readSymbolicLink(descriptor).toString().contains("/blk_")) {
        return false;
      }
      var info = descriptor.getParent().resolveSibling("fdinfo").resolve(descriptor.getFileName());
      String flags = Files.readString(info).replaceFirst("(?s).*flags:\\s*(\\d+).*", "$1");
      return (Integer.parseInt(flags, 8) & O_NONBLOCK) != 0;
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private static long count(String counter) throws IOException {
    return status().required("counters").path(counter).asLong();
  }

  private static JsonNode status() throws IOException {
    DatanodeInfo info = hdfs.fs.getDataNodeStats()[0];
    URI page = URI.create("http://" + info.getInfoAddr() + "/jmx?qry=Hadoop:name=HeadwayStatus,*");
    ObjectMapper json = new ObjectMapper();
    return json.readTree(json.readTree(page.toURL()).findValue("Status").asText());
  }
}
