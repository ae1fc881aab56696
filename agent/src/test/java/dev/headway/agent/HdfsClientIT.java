package dev.headway.agent;

import static dev.headway.agent.ReadCounts.prioritiesOf;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headway.agent.Wire.Request;
import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import dev.headway.client.Tag;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSCluster.DataNodeProperties;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a patched HDFS client sends. */
@SuppressWarnings("try")
class HdfsClientIT {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final byte[] DATA = new byte[2 * BLOCK_BYTES + 1000];
  private static final Path PLAIN = new Path("/plain");
  private static final Path STRIPED = new Path("/striped/file");
  private static final Tag HIGH_TAG = Tag.NONE.withPriority(HIGH);
  private static final Tag LOW_TAG = Tag.NONE.withPriority(LOW);

  private static MiniDFSCluster cluster;
  private static DistributedFileSystem fs;
  private static Wire wire;

  @BeforeAll
  static void start(@TempDir File folder) throws IOException {
    new Random(1).nextBytes(DATA);
    Configuration conf = Wire.withoutResends(new Configuration());
    // No repairs between DataNodes, so that every write seen is a client's.
    conf.setLong("dfs.namenode.redundancy.interval.seconds", 3600);
    conf.setLong("dfs.blocksize", BLOCK_BYTES);
    conf.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    conf.set("headway.disk.kind", "hdd");
    conf.set("headway.read.path", "plain");
    cluster = LastingPorts.cluster(conf, folder).numDataNodes(3).build();
    fs = cluster.getFileSystem();
    fs.enableErasureCodingPolicy("XOR-2-1-1024k");
    fs.mkdirs(STRIPED.getParent());
    fs.setErasureCodingPolicy(STRIPED.getParent(), "XOR-2-1-1024k");
    write(fs, PLAIN);
    write(fs, STRIPED);
    wire = new Wire();
  }

  @AfterAll
  static void stop() {
    wire.close();
    cluster.shutdown();
  }

  @BeforeEach
  void forget() {
    wire.clear();
  }

  @Test
  void anUnmarkedClientSendsItsStockName() throws IOException {
    write(fs, new Path("/unmarked"));
    readAll(fs, PLAIN);

    String name = fs.getClient().getClientName();
    assertThat(wire.reads()).extracting(Request::clientName).containsOnly(name);
    assertThat(wire.writes()).extracting(Request::clientName).containsOnly(name);
  }

  @Test
  void aStreamHasItsOptionsWhichLoseOnlyToALaterScope() throws Exception {
    try (PriorityScope earlier = PriorityScope.open(HIGH);
        FSDataInputStream in = fs.openFile(PLAIN).opt("headway.priority", "low").build().get()) {
      assertThat(prioritiesOf(() -> in.readFully(0, new byte[10]))).containsExactly(LOW);
      assertThat(prioritiesOf(in::read)).containsExactly(LOW);
      try (PriorityScope tenant = PriorityScope.openForTenant("web")) {
        assertThat(prioritiesOf(() -> in.readFully(0, new byte[10]))).containsExactly(LOW);
      }
      assertThat(prioritiesOf(() -> PriorityReads.read(in, 0, new byte[1], 0, 1, HIGH)))
          .containsExactly(HIGH);
    }
    FileContext context = FileContext.getFileContext(fs.getUri(), fs.getConf());
    try (var in = context.openFile(STRIPED).opt("headway.priority", "low").build().get()) {
      assertThat(prioritiesOf(in::readAllBytes)).containsExactly(LOW);
    }
    assertThat(prioritiesOf(() -> readAll(fs, PLAIN))).containsExactly(Priority.NORMAL);
  }

  @Test
  void aBadOptionIsRefused() {
    assertThatThrownBy(() -> fs.openFile(PLAIN).opt("headway.priority", "urgent").build())
        .hasMessageContaining("use one of high, normal, low");
    assertThatThrownBy(() -> fs.openFile(PLAIN).opt("headway.priorty", "low").build())
        .hasMessageContaining("\"headway.priorty\" is unknown");
  }

  @Test
  void aRelocatedLibrarysScopeArrives() throws Exception {
    ClassLoader shaded = new RelocatingLoader();
    Class<?> scope = shaded.loadClass(RelocatingLoader.PACKAGE + ".client.PriorityScope");
    Class<?> priority = shaded.loadClass(RelocatingLoader.PACKAGE + ".client.Priority");

    assertThat(scope.getMethod("hasEffect").invoke(null)).isEqualTo(true);
    Object low = priority.getField("LOW").get(null);
    try (AutoCloseable open = (AutoCloseable) scope.getMethod("open", priority).invoke(null, low)) {
      assertThat(prioritiesOf(() -> readAll(fs, PLAIN))).containsExactly(LOW);
    }
  }

  @Test
  void aScopeWithATenantIsCarriedIntoAnExecutor() throws Exception {
    ExecutorService pool = PriorityScope.carry(Executors.newSingleThreadExecutor());
    try (FSDataInputStream in = fs.open(PLAIN)) {
      Callable<Integer> read = () -> in.read(0, new byte[1], 0, 1);
      try (PriorityScope tenant = PriorityScope.openForTenant("web");
          PriorityScope low = PriorityScope.open(LOW)) {
        pool.submit(read).get();
      }
      pool.submit(read).get();
    } finally {
      pool.shutdown();
    }

    assertThat(readTags()).containsExactly(LOW_TAG.withTenant("web"), Tag.NONE);
  }

  @Test
  void scopesNestAndEnd() throws IOException {
    Duration deadline = Duration.ofMillis(50);
    try (FSDataInputStream in = fs.open(PLAIN)) {
      try (PriorityScope outer = PriorityScope.open(HIGH, deadline)) {
        in.readFully(0, new byte[10]);
        try (PriorityScope inner = PriorityScope.open(LOW, deadline)) {
          in.readFully(0, new byte[10]);
        }
        in.readFully(0, new byte[10]);
      }
      in.readFully(0, new byte[10]);
    }

    Tag timed = HIGH_TAG.withDeadline(deadline);
    assertThat(readTags()).containsExactly(timed, LOW_TAG, timed, Tag.NONE);
  }

  @Test
  void aPositionalReadTakesAPriorityAndLeavesNoneEvenIfItFails() throws IOException {
    byte[] buffer = new byte[100];
    try (FSDataInputStream in = fs.open(PLAIN)) {
      assertThat(PriorityReads.read(in, 7, buffer, 0, 50, HIGH)).isEqualTo(50);
      PriorityReads.readFully(in, 57, buffer, 50, 50, LOW);
      assertThatThrownBy(() -> PriorityReads.readFully(in, DATA.length, buffer, 0, 1, HIGH))
          .isInstanceOf(IOException.class);
      in.readFully(0, new byte[1]);
    }

    assertThat(buffer).isEqualTo(Arrays.copyOfRange(DATA, 7, 107));
    assertThat(readTags()).containsExactly(HIGH_TAG, LOW_TAG, Tag.NONE);
  }

  @Test
  void aReadThatMeetsAClosedSocketIsSentAgainWithItsTag() throws IOException {
    Path file = new Path("/single");
    try (FileSystem reusing =
        client(
            "dfs.client.context", "reusing",
            "dfs.client.socketcache.capacity", "16",
            "dfs.client.socketcache.expiryMsec", "3600000",
            "dfs.replication", "1")) {
      write(reusing, file);
      try (FSDataInputStream in = reusing.open(file)) {
        in.readFully(0, new byte[1]);
        restart(cluster.stopDataNode(fs.getFileBlockLocations(file, 0, 1)[0].getNames()[0]));
        wire.clear();
        PriorityReads.readFully(in, 0, new byte[1], 0, 1, HIGH);
      }
    }

    assertThat(readTags()).hasSizeGreaterThanOrEqualTo(2).containsOnly(HIGH_TAG);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/plain", "/striped/file"})
  void aStreamingReadFollowsTheScopeInTheMiddleOfABlock(String file) throws IOException {
    byte[] read = new byte[3000];
    try (FSDataInputStream in = fs.open(new Path(file))) {
      in.readFully(read, 0, 1000);
      assertThat(readTags()).containsOnly(Tag.NONE);
      wire.clear();
      try (PriorityScope scope = PriorityScope.open(HIGH)) {
        in.readFully(read, 1000, 500);
        int requests = wire.reads().size();
        in.readFully(read, 1500, 500);
        assertThat(readTags()).hasSize(requests).containsOnly(HIGH_TAG);
      }
      wire.clear();
      in.readFully(read, 2000, 1000);
      assertThat(readTags()).containsOnly(Tag.NONE);
    }
    assertThat(read).isEqualTo(Arrays.copyOf(DATA, read.length));
  }

  @Test
  void aHedgedReadCarriesTheScopeToItsThreadAndLeavesNoneThere() throws IOException {
    try (FileSystem hedging = client("dfs.client.hedged.read.threadpool.size", "1");
        FSDataInputStream in = hedging.open(PLAIN)) {
      PriorityReads.readFully(in, 0, new byte[10], 0, 10, HIGH);
      in.readFully(BLOCK_BYTES, new byte[10]);
    }

    Request first = wire.reads().get(0);
    assertThat(first.thread()).startsWith("hedgedRead");
    assertThat(wire.reads())
        .allMatch(
            read -> read.tag().equals(read.blockId() == first.blockId() ? HIGH_TAG : Tag.NONE))
        .anyMatch(read -> read.blockId() != first.blockId());
  }

  @Test
  void aStripedReadTagsEveryCell() throws IOException {
    byte[] read = new byte[DATA.length];
    try (FSDataInputStream in = fs.open(STRIPED)) {
      PriorityReads.readFully(in, 0, read, 0, read.length, HIGH);
    }

    assertThat(read).isEqualTo(DATA);
    assertThat(readTags()).hasSizeGreaterThanOrEqualTo(3).containsOnly(HIGH_TAG);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/written", "/striped/written"})
  void aWriteKeepsThePriorityOfItsOpeningDownTheWholePipeline(String file) throws IOException {
    FSDataOutputStream out;
    try (PriorityScope scope = PriorityScope.open(LOW)) {
      out = fs.create(new Path(file));
    }
    try (PriorityScope scope = PriorityScope.open(HIGH);
        out) {
      out.write(DATA);
    }

    assertThat(wire.writes())
        .hasSizeGreaterThanOrEqualTo(5)
        .extracting(Request::clientName)
        .containsOnly(fs.getClient().getClientName() + "#headway:v=1,p=low");
    assertThat(readAll(fs, new Path(file))).isEqualTo(DATA);
  }

  @Test
  void aRebuiltPipelineKeepsTheTagAlsoForTheCopyToItsNewNode() throws IOException {
    Path file = new Path("/recovered");
    try (FileSystem replacing =
        client("dfs.client.block.write.replace-datanode-on-failure.policy", "ALWAYS")) {
      FSDataOutputStream out;
      try (PriorityScope scope = PriorityScope.open(LOW)) {
        out = replacing.create(file, (short) 2);
      }
      out.write(DATA, 0, 1000);
      out.hflush();
      DatanodeInfo[] pipeline = ((DFSOutputStream) out.getWrappedStream()).getPipeline();
      // The client rebuilds its pipeline as soon as the node goes, without waiting for a write.
      wire.clear();
      DataNodeProperties stopped = cluster.stopDataNode(pipeline[1].getXferAddr());
      try (out) {
        out.write(DATA, 1000, 1000);
      } finally {
        restart(stopped);
      }
    }

    // The copy, then both nodes of the new pipeline.
    assertThat(writeTags()).hasSizeGreaterThanOrEqualTo(3).containsOnly(LOW_TAG);
    assertThat(readAll(fs, file)).isEqualTo(Arrays.copyOf(DATA, 2000));
  }

  @Test
  void aStripedWriterThatIsReplacedKeepsTheTag() throws IOException {
    try (FileSystem forgiving =
        client("dfs.client.write.exclude.nodes.cache.expiry.interval.millis", "1")) {
      FSDataOutputStream out;
      DataNodeProperties stopped = cluster.stopDataNode(0);
      try (PriorityScope scope = PriorityScope.open(LOW)) {
        out = forgiving.create(new Path("/striped/replaced"));
        out.write(DATA, 0, 2 * BLOCK_BYTES);
      } finally {
        restart(stopped);
      }
      wire.clear();
      try (out) {
        out.write(DATA, 0, 2 * BLOCK_BYTES);
      }
    }

    assertThat(writeTags()).hasSizeGreaterThanOrEqualTo(3).containsOnly(LOW_TAG);
  }

  @Test
  void anAppendIsTaggedAndCarriesNoDeadline() throws IOException {
    Path file = new Path("/appended");
    write(fs, file);
    wire.clear();
    try (PriorityScope scope = PriorityScope.open(HIGH, Duration.ofSeconds(1));
        FSDataOutputStream out = fs.append(file)) {
      out.write(1);
    }

    assertThat(wire.writes()).extracting(Request::tag).containsOnly(HIGH_TAG);
    assertThat(fs.getFileStatus(file).getLen()).isEqualTo(DATA.length + 1);
  }

  @Test
  void settingsBelongToOneClientAndAScopeWinsOverThem() throws IOException {
    String tenant = "r\u00e9ports, 100%s";
    Tag set = LOW_TAG.withTenant(tenant);
    try (FileSystem marked =
            client(
                "headway.priority", " Low ", "headway.tenant", tenant, "headway.deadline", "20ms");
        FSDataInputStream in = marked.open(PLAIN);
        FSDataInputStream other = fs.open(PLAIN)) {
      in.readFully(0, new byte[1]);
      other.readFully(0, new byte[1]);
      for (Priority priority : List.of(NORMAL, HIGH)) {
        PriorityReads.readFully(in, 0, new byte[1], 0, 1, priority);
      }
      write(marked, new Path("/marked"));
    }

    assertThat(readTags())
        .containsExactly(
            set,
            Tag.NONE,
            set.withPriority(NORMAL),
            set.withPriority(HIGH).withDeadline(Duration.ofMillis(20)));
    assertThat(wire.writes()).extracting(Request::tag).containsOnly(set);
  }

  @Test
  void anUnknownPriorityInTheSettingsIsRefusedAtTheCaller() {
    assertThatThrownBy(() -> client("headway.priority", "urgent"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("headway.priority: unknown priority \"urgent\": use one of high, normal, low");
  }

  private static List<Tag> readTags() {
    return wire.reads().stream().map(Request::tag).toList();
  }

  private static List<Tag> writeTags() {
    return wire.writes().stream().map(Request::tag).toList();
  }

  private static void restart(DataNodeProperties stopped) throws IOException {
    cluster.restartDataNode(stopped, true);
    cluster.waitActive();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> cluster.getDataNodes().stream().allMatch(node -> node.isDatanodeFullyStarted()));
    cluster.triggerHeartbeats();
    cluster.triggerBlockReports();
  }

  private static FileSystem client(String... keysAndValues) throws IOException {
    Configuration conf = new Configuration(fs.getConf());
    for (int i = 0; i < keysAndValues.length; i += 2) {
      conf.set(keysAndValues[i], keysAndValues[i + 1]);
    }
    return FileSystem.newInstance(fs.getUri(), conf);
  }

  private static void write(FileSystem to, Path file) throws IOException {
    try (FSDataOutputStream out = to.create(file)) {
      out.write(DATA);
    }
  }

  private static byte[] readAll(FileSystem from, Path file) throws IOException {
    try (FSDataInputStream in = from.open(file)) {
      return in.readAllBytes();
    }
  }
}
