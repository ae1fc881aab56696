package dev.headway.agent;

import static dev.headway.agent.GivenVerdict.FROZEN;
import static dev.headway.agent.GivenVerdict.SLOW;
import static dev.headway.agent.GivenVerdict.WELL;
import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityScope;
import dev.headway.client.internal.hooks.ReplicaHooks;
import dev.headway.datanode.volumes.Volumes;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataNodeFaultInjector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * High reads on three DataNodes, whose verdicts on their disks the test gives. {@code SlowDisksIT}
 * has drives that really slow down and freeze.
 */
@SuppressWarnings("try") // A scope is only held.
class DetourIT {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final Path FILE = new Path("/file");
  private static final byte[] BYTES = ScheduledHdfs.random(3 * MIB + 77);

  private static ScheduledHdfs hdfs;

  private final DataNodeFaultInjector noFaults = DataNodeFaultInjector.get();
  private final Semaphore held = new Semaphore(0);
  private HdfsDataInputStream in;
  private long declinedBefore;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws Exception {
    hdfs = new ScheduledHdfs(folder, 3, Map.of("dfs.block.access.token.enable", "true"));
    judgeAll(WELL);
    try (FSDataOutputStream out = hdfs.fs.create(FILE, (short) 3)) {
      out.write(BYTES);
    }
    await().atMost(LONG_ENOUGH).until(() -> hosts(FILE) == 3);
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  /** A stream keeps the order of the replicas that it was given. */
  @BeforeEach
  void open() throws Exception {
    // The client would remember an earlier test's verdicts for some seconds.
    Object known = FieldUtils.readStaticField(ReplicaHooks.class, "DISKS", true);
    ((Map<?, ?>) FieldUtils.readField(known, "troubled", true)).clear();
    in = (HdfsDataInputStream) hdfs.fs.open(FILE);
    declinedBefore = hdfs.count("DeclinedReads");
    hdfs.evict();
  }

  @AfterEach
  void nothingWasBlamedAndReadsReturn() throws Exception {
    DataNodeFaultInjector.set(noFaults);
    held.release(100);
    judgeAll(WELL);
    assertThat((Map<?, ?>) FieldUtils.readField(in.getWrappedStream(), "deadNodes", true))
        .isEmpty();
    assertThat(hdfs.cluster.getNamesystem().getCorruptReplicaBlocks()).isZero();
    assertThat(hdfs.count("Faults")).isZero();
    await().atMost(LONG_ENOUGH).until(() -> streamHigh(0, 1).equals(replica(0)));
    in.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void preadsAndStreamsGoToTheNextReplica(boolean frozen) throws Exception {
    (frozen ? FROZEN : SLOW).on(replica(0));
    preadHigh(MIB + 13, 70_000);
    assertThat(declined()).isOne();
    assertThat(streamHigh(5, BYTES.length - 5)).isEqualTo(replica(1));
    assertThat(replica(0).getSlowDisks()).contains("/data/data");
    assertThat(replica(1).getSlowDisks()).isNull();
  }

  @Test
  void aDeclinedReadKeepsItsConnectionWithItsTimeOut() throws Exception {
    FROZEN.on(replica(0));
    for (int i = 0; i < 20; i++) {
      preadHigh(i * 1000, 1000);
    }
    assertThat(declined()).isEqualTo(20);
    var sockets = hdfs.fs.getClient().getClientContext().getPeerCache();
    try (var peer = sockets.get(replica(0).getDatanodeId(), false)) {
      Object reader = FieldUtils.readField(peer.getInputStream(), "reader", true);
      assertThat(FieldUtils.readField(reader, "timeout", true)).isEqualTo(60_000L);
    }
  }

  @Test
  void aSlowDiskStillServesWhatIsCached() throws Exception {
    SLOW.on(replica(0));
    try (var cached = hdfs.cacheAllBut("nothing")) {
      assertThat(streamHigh(0, 1000)).isEqualTo(replica(0));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whenAllAreBadOneServesAndBlocksAreStillWritten(boolean frozen) throws Exception {
    judgeAll(frozen ? FROZEN : SLOW);
    preadHigh(0, BYTES.length);
    hdfs.evict();
    streamHigh(0, BYTES.length);
    Path fresh = new Path("/new-" + frozen);
    assertThat(hdfs.write(fresh, 1000)).isEqualTo(hdfs.read(fresh));
  }

  @Test
  void aReadThatIsSwallowedIsAskedForElsewhere() throws Exception {
    AtomicInteger opened = new AtomicInteger();
    DataNodeFaultInjector.set(
        new DataNodeFaultInjector() {
          @Override
          public void throwTooManyOpenFiles() {
            if (opened.getAndIncrement() == 0) {
              held.acquireUninterruptibly();
            }
          }
        });
    // A DataNode that is still at work would keep its client.
    try (var cached = hdfs.cacheAllBut("nothing")) {
      preadHigh(13, 70_000);
    }
    assertThat(held.hasQueuedThreads()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "headway.priority=normal",
        "headway.detours=false",
        "dfs.client.hedged.read.threadpool.size=2"
      })
  void otherReadsStay(String setting) throws Exception {
    judgeAll(FROZEN);
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("headway.priority", "high");
    conf.set(setting.split("=")[0], setting.split("=")[1]);
    byte[] found = new byte[BYTES.length];
    try (FileSystem client = FileSystem.newInstance(hdfs.fs.getUri(), conf);
        var file = client.open(FILE)) {
      file.readFully(0, found);
    } finally {
      // All clients of a JVM hedge once one has made the pool.
      FieldUtils.writeStaticField(DFSClient.class, "HEDGED_READ_THREAD_POOL", null, true);
    }
    assertThat(found).isEqualTo(BYTES);
    assertThat(declined()).isZero();
  }

  @Test
  void anErasureCodedReadStays() throws Exception {
    Path striped = new Path("/striped");
    hdfs.fs.enableErasureCodingPolicy("XOR-2-1-1024k");
    try (FSDataOutputStream out =
        hdfs.fs.createFile(striped).ecPolicyName("XOR-2-1-1024k").build()) {
      out.write(BYTES);
    }
    judgeAll(FROZEN);
    byte[] found = new byte[BYTES.length];
    try (var high = PriorityScope.open(Priority.HIGH);
        var file = hdfs.fs.open(striped)) {
      file.readFully(0, found);
      assertThat(file.readAllBytes()).isEqualTo(BYTES).isEqualTo(found);
    }
    assertThat(declined()).isZero();
  }

  @Test
  void aDataNodeWithItOffServes() throws Exception {
    FROZEN.on(replica(0));
    replica(0).reconfigureProperty("headway.slow.disks", "false");
    try {
      assertThat(streamHigh(0, 1000)).isEqualTo(replica(0));
    } finally {
      replica(0).reconfigureProperty("headway.slow.disks", null);
    }
  }

  /** The pipeline is held after its first node, which so has more bytes than the others. */
  @Test
  void anOpenLogsReplicasDifferInLengthAndAllGiveTheRightBytes() throws Exception {
    Path log = new Path("/log");
    int flushed = MIB + 301;
    try (FSDataOutputStream out = hdfs.fs.create(log, (short) 3)) {
      out.write(BYTES, 0, flushed);
      out.hflush();
      AtomicInteger forwarded = new AtomicInteger();
      DataNodeFaultInjector.set(
          new DataNodeFaultInjector() {
            @Override
            public void stopSendingPacketDownstream(String mirror) {
              if (forwarded.incrementAndGet() == 2) {
                held.acquireUninterruptibly();
              }
            }
          });
      out.write(BYTES, flushed, 1000);
      CompletableFuture<Void> flush = CompletableFuture.runAsync(() -> Uncheck.run(out::hflush));
      in.close();
      in = (HdfsDataInputStream) hdfs.fs.open(log);
      await().atMost(LONG_ENOUGH).until(() -> lengths().size() == 2);
      for (int serving = 0; serving < 3; serving++) {
        judgeAll(FROZEN);
        WELL.on(replica(serving));
        preadHigh(flushed - 700, 700);
        assertThat(streamHigh(0, flushed)).isEqualTo(replica(serving));
      }
      held.release();
      flush.join();
    }
  }

  private List<Long> lengths() throws IOException {
    var block = in.getAllBlocks().get(0).getBlock();
    return hdfs.cluster.getDataNodes().stream()
        .map(node -> Volumes.replica(node, block).getBytesOnDisk())
        .distinct()
        .toList();
  }

  private void preadHigh(int offset, int length) throws IOException {
    byte[] found = new byte[length];
    try (var high = PriorityScope.open(Priority.HIGH)) {
      in.readFully(offset, found);
    }
    assertThat(found).isEqualTo(Arrays.copyOfRange(BYTES, offset, offset + length));
  }

  /** Returns the DataNode that has served it. */
  private DataNode streamHigh(int offset, int length) throws IOException {
    in.unbuffer();
    in.seek(offset);
    try (var high = PriorityScope.open(Priority.HIGH)) {
      assertThat(in.readNBytes(length))
          .isEqualTo(Arrays.copyOfRange(BYTES, offset, offset + length));
    }
    return hdfs.cluster.getDataNode(in.getCurrentDatanode().getIpcPort());
  }

  private DataNode replica(int place) throws IOException {
    return hdfs.cluster.getDataNode(in.getAllBlocks().get(0).getLocations()[place].getIpcPort());
  }

  private long declined() {
    return hdfs.count("DeclinedReads") - declinedBefore;
  }

  private static int hosts(Path file) throws IOException {
    return hdfs.fs.getFileBlockLocations(file, 0, 1)[0].getHosts().length;
  }

  private static void judgeAll(GivenVerdict verdict) throws IllegalAccessException {
    for (DataNode node : hdfs.cluster.getDataNodes()) {
      verdict.on(node);
    }
  }
}
