package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.datatransfer.DataTransferProtocol;
import org.apache.hadoop.hdfs.protocol.datatransfer.Op;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BaseHeaderProto;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.OpRequestShortCircuitAccessProto;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.Status;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.net.unix.DomainSocket;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real descriptors over a domain socket, for a stock client and for one with the agent. */
class ShortCircuitIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Path FILE = new Path("/file");
  private static final Path ON_SSD = new Path("/ssd/file");
  private static final Path PINNED = new Path("/pinned");
  private static final Path SMALL = new Path("/small");
  private static final Path URGENT = new Path("/urgent");

  /** Has one test to itself, as pages that a client has mapped cannot be evicted. */
  private static final Path MAPPED = new Path("/mapped");

  private static final int FILE_BYTES = 12 * MIB + 5;
  private static final int OTHER_BYTES = 2 * MIB;
  private static final int SMALL_BYTES = 100_000;
  private static final int READ_BYTES = 70_000;

  private static LocalHdfs local;
  private static ScheduledHdfs hdfs;
  private static DataNode datanode;
  private static LocalClient stock;
  private static LocalClient agent;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws Exception {
    local =
        new LocalHdfs(
            folder,
            Map.of(
                "dfs.block.access.token.enable", "true",
                "dfs.datanode.max.locked.memory", String.valueOf(2 * OTHER_BYTES),
                "dfs.namenode.path.based.cache.refresh.interval.ms", "200"));
    hdfs = local.hdfs;
    datanode = hdfs.cluster.getDataNodes().get(0);
    stock = new LocalClient(local, "etl", false, "-XX:TieredStopAtLevel=1");
    agent = new LocalClient(local, "hbase", true, "-XX:TieredStopAtLevel=1");
    hdfs.write(PINNED, OTHER_BYTES);
    hdfs.fs.addCachePool(new CachePoolInfo("pool"));
    hdfs.fs.addCacheDirective(
        new CacheDirectiveInfo.Builder().setPath(PINNED).setPool("pool").build());
    hdfs.write(FILE, FILE_BYTES);
    hdfs.write(MAPPED, OTHER_BYTES);
    hdfs.write(SMALL, SMALL_BYTES);
    hdfs.write(URGENT, OTHER_BYTES);
    local.writeOnSsd(ON_SSD, OTHER_BYTES);
    ExtendedBlock pinned = blockOf(PINNED).getBlock();
    await()
        .atMost(PATIENCE)
        .until(
            () -> datanode.getFSDataset().isCached(pinned.getBlockPoolId(), pinned.getBlockId()));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : new AutoCloseable[] {stock, agent, local}) {
      if (part != null) {
        part.close();
      }
    }
  }

  /** A change of mode gives the disk a new scheduler, which has seen no read. */
  @BeforeEach
  void startOnAnIdleDiskWithNothingCached() throws Exception {
    datanode.reconfigureProperty("headway.mode", "off");
    datanode.reconfigureProperty("headway.mode", "on");
    stock.connect();
    agent.connect();
    hdfs.evict();
  }

  @AfterEach
  void nothingWentWrong() throws Exception {
    datanode.reconfigureProperty("headway.acl.short.circuit", null);
    datanode.reconfigureProperty("headway.shares", null);
    assertThat(hdfs.count("Faults")).isZero();
    assertThat(stock.warnings()).isZero();
    assertThat(agent.warnings()).isZero();
  }

  @Test
  void anAgentReadsAllCachedDataThroughItsDescriptor() throws Exception {
    retried(
        () -> {
          highReadsArrive();
          assertThat(agent.stream(FILE)).isZero();

          long requests = hdfs.count("HighReads") + hdfs.count("NormalReads");
          assertThat(agent.readHigh(FILE, 5 * MIB + 13, READ_BYTES)).isEqualTo(READ_BYTES);
          assertThat(agent.readHigh(FILE, FILE_BYTES - 9, 9)).isEqualTo(9);
          assertThat(agent.preads(FILE, 200, READ_BYTES)).isEqualTo(200L * READ_BYTES);
          assertThat(agent.preads(FILE, 200, 512)).isEqualTo(200L * 512);
          assertThat(agent.preads(FILE, 5, 3 * MIB)).isEqualTo(15L * MIB);
          assertThat(agent.stream(FILE)).isEqualTo(FILE_BYTES);
          assertThat(hdfs.count("HighReads") + hdfs.count("NormalReads")).isEqualTo(requests);
        });
  }

  @ParameterizedTest
  @CsvSource({"5242893, 70000", "5242880, 4096", "0, 100"})
  void itsMissGoesThroughTheDataNodeAsAHighRead(int offset, int length) throws Exception {
    retried(
        () -> {
          for (int round = 0; round < 2; round++) {
            hdfs.evict();
            assertMissIsAHighRead(offset, length);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "direct"})
  void soItIsForAClientThatReadsAsHBaseDoes(String buffer) throws Exception {
    agent.connect(LocalClient.asHBase(buffer));
    retried(
        () -> {
          hdfs.evict();
          assertMissIsAHighRead(5 * MIB + 13, READ_BYTES);
          assertMissIsAHighRead(7 * MIB, 4096);
          hdfs.read(FILE);
          assertThat(agent.readHigh(FILE, FILE_BYTES - 9, 9)).isEqualTo(9);
          assertThat(agent.preads(FILE, 50, READ_BYTES)).isEqualTo(50L * READ_BYTES);
          assertThat(agent.preads(FILE, 50, 512)).isEqualTo(50L * 512);
          assertThat(agent.stream(FILE)).isEqualTo(FILE_BYTES);
        });
  }

  @ParameterizedTest
  @CsvSource({"20000, 0", "0, 50000", "9000, 9000"})
  void aRangeThatIsPartlyCachedIsAHighRead(int headBytes, int tailBytes) throws Exception {
    int offset = 5 * MIB + 13;
    agent.connect(LocalClient.asHBase("heap"));
    retried(
        () -> {
          hdfs.evict();
          agent.readHigh(FILE, offset, headBytes);
          agent.readHigh(FILE, offset + READ_BYTES - tailBytes, tailBytes);
          assertMissIsAHighRead(offset, READ_BYTES);
        });
  }

  @Test
  void anAgentClosesTheDescriptorsThatItDrops() throws Exception {
    agent.connect("dfs.client.read.shortcircuit.streams.cache.size=0");
    hdfs.read(FILE);
    agent.preads(FILE, 1, 512);
    long before = agent.openDescriptors();
    assertThat(agent.preads(FILE, 50, 512)).isPositive();
    await().atMost(PATIENCE).until(() -> agent.openDescriptors() - before < 8);
  }

  @Test
  void aRangeThatWasReadIsReadThroughTheDescriptorThoughWhatFollowsIsNotCached() throws Exception {
    retried(
        () -> {
          hdfs.evict();
          assertThat(agent.readHigh(FILE, 5 * MIB + 13, READ_BYTES)).isZero();
          assertThat(agent.readHigh(FILE, 5 * MIB + 13, READ_BYTES)).isEqualTo(READ_BYTES);
        });
  }

  @Test
  void anAgentGivesUpADescriptorFromAnotherMode() throws Exception {
    datanode.reconfigureProperty("headway.mode", "off");
    assertThat(agent.readHigh(FILE, MIB, READ_BYTES)).isEqualTo(READ_BYTES);
    datanode.reconfigureProperty("headway.mode", "on");
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              hdfs.evict();
              return agent.readHigh(FILE, MIB, READ_BYTES) == 0;
            });
  }

  @Test
  void aZeroCopyReadOfAPinnedBlockWorksAlsoAfterARefusal() throws Exception {
    assertStockClientTakesTurns();
    assertThat(stock.map(PINNED, 0, true)).isEqualTo(OTHER_BYTES);
    hdfs.evict();
    assertThat(agent.map(PINNED, 0, true)).isEqualTo(OTHER_BYTES);
  }

  @Test
  void anAgentMapsABlockThatItBeganToReadThroughTheDataNode() throws Exception {
    highReadsArrive();
    assertThat(agent.map(MAPPED, 100, false)).isEqualTo(OTHER_BYTES - 100);
  }

  @Test
  void aStockBulkClientTakesTurnsBesideHighReadsBlockAfterBlock() throws Exception {
    for (int block = 0; block < 20; block++) {
      assertStockClientTakesTurns();
    }
  }

  @Test
  void aRefusalCostsItNeitherTheSsdNorCachedBlocksNorSmallOnes() throws Exception {
    retried(
        () -> {
          stock.connect();
          assertStockClientTakesTurns();
          assertThat(stock.stream(ON_SSD)).isEqualTo(OTHER_BYTES);
          assertThat(stock.stream(FILE)).isEqualTo(FILE_BYTES);
          assertThat(stock.stream(SMALL)).isEqualTo(SMALL_BYTES);
        });
  }

  @Test
  void itKeepsItsDescriptorOnlyUntilSomeoneNeedsTheDisk() throws Exception {
    long revoked = hdfs.count("RevokedDescriptors");
    assertThat(stock.stream(FILE)).isEqualTo(FILE_BYTES);

    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(
            () -> {
              highReadsArrive();
              assertThat(hdfs.count("RevokedDescriptors")).isGreaterThan(revoked);
              assertStockClientTakesTurns();
            });
  }

  @Test
  void sharesHoldForItOnAnIdleDiskToo() throws Exception {
    datanode.reconfigureProperty("headway.shares", "user:etl cap=99%");
    assertThat(stock.stream(FILE)).isZero();
  }

  @Test
  void itsManySmallReadsLeakNothingAndSoonGetADescriptor() throws Exception {
    stock.connect("dfs.domain.socket.disable.interval.seconds=0");
    assertStockClientTakesTurns();
    highReadsArrive();
    long refused = hdfs.count("RefusedDescriptors");
    long inClient = stock.openDescriptors();
    long inDataNode = openDescriptors();

    assertThat(stock.preads(FILE, 2000, 100)).isGreaterThan(1970 * 100);

    assertThat(hdfs.count("RefusedDescriptors") - refused).isBetween(1L, 30L);
    await().atMost(PATIENCE).until(() -> stock.openDescriptors() - inClient < 8);
    await().atMost(PATIENCE).until(() -> openDescriptors() - inDataNode < 8);
  }

  /** Hadoop 2's client takes a refusal for a stale token, and gives the node up after a second. */
  @Test
  void aClientThatAsksAgainInsteadOfReadingIsNotRefusedTwice() throws Exception {
    highReadsArrive();
    String path = DomainSocket.getEffectivePath(local.socketPath(), datanode.getXferPort());
    LocatedBlock block = blockOf(FILE);
    try (DomainSocket socket = DomainSocket.connect(path)) {
      for (Status expected : new Status[] {Status.ERROR_ACCESS_TOKEN, Status.SUCCESS}) {
        askAsAStockClient(socket, block);
        assertThat(BlockOpResponseProto.parseDelimitedFrom(socket.getInputStream()).getStatus())
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void aListedUserReadsAsOnStock() throws Exception {
    datanode.reconfigureProperty("headway.acl.short.circuit", "etl");
    highReadsArrive();
    assertThat(stock.stream(FILE)).isEqualTo(FILE_BYTES);
  }

  /** The kernel may drop a cached page, or keep an evicted one that a socket still refers to. */
  private static void retried(ThrowingRunnable steps) {
    await().atMost(PATIENCE).pollInSameThread().pollDelay(Duration.ZERO).untilAsserted(steps);
  }

  private static void assertMissIsAHighRead(int offset, int length) throws IOException {
    long before = hdfs.count("PlainReads");
    assertThat(agent.readHigh(FILE, offset, length)).isZero();
    assertThat(hdfs.count("PlainReads") - before).isOne();
  }

  private static void assertStockClientTakesTurns() throws IOException {
    highReadsArrive();
    long refused = hdfs.count("RefusedDescriptors");
    long turns = hdfs.count("TurnReadBytes");
    assertThat(stock.stream(FILE)).isZero();
    assertThat(hdfs.count("RefusedDescriptors") - refused).isOne();
    assertThat(hdfs.count("TurnReadBytes") - turns).isGreaterThan(8L * MIB);
  }

  /** Empties the page cache, and has the disk serve a high read. */
  private static void highReadsArrive() {
    long before = hdfs.count("PlainReads");
    retried(
        () -> {
          hdfs.evict();
          try (FSDataInputStream in = hdfs.fs.open(URGENT)) {
            PriorityReads.readFully(in, MIB, new byte[READ_BYTES], 0, READ_BYTES, Priority.HIGH);
          }
          assertThat(hdfs.count("PlainReads")).isGreaterThan(before);
        });
  }

  /** This JVM's own client has the agent, so the request is written by hand. */
  private static void askAsAStockClient(DomainSocket socket, LocatedBlock block)
      throws IOException {
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeShort(DataTransferProtocol.DATA_TRANSFER_VERSION);
    out.write(Op.REQUEST_SHORT_CIRCUIT_FDS.code);
    OpRequestShortCircuitAccessProto.newBuilder()
        .setHeader(
            BaseHeaderProto.newBuilder()
                .setBlock(PBHelperClient.convert(block.getBlock()))
                .setToken(PBHelperClient.convert(block.getBlockToken())))
        .setMaxVersion(1)
        .build()
        .writeDelimitedTo(out);
  }

  private static LocatedBlock blockOf(Path file) throws IOException {
    return hdfs.fs.getClient().getLocatedBlocks(file.toString(), 0).get(0);
  }

  private static long openDescriptors() {
    return new File("/proc/self/fd").list().length;
  }
}
