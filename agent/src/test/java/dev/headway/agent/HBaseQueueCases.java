package dev.headway.agent;

import static dev.headway.agent.HBaseTables.FAMILY;
import static dev.headway.agent.HBaseTables.ROWS;
import static dev.headway.agent.HBaseTables.admin;
import static dev.headway.agent.HBaseTables.count;
import static dev.headway.agent.HBaseTables.describe;
import static dev.headway.agent.HBaseTables.get;
import static dev.headway.agent.HBaseTables.hbase;
import static dev.headway.agent.HBaseTables.load;
import static dev.headway.agent.HBaseTables.region;
import static dev.headway.agent.HBaseTables.row;
import static dev.headway.agent.HBaseTables.wire;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.hbase.Priorities.mark;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.agent.Wire.Request;
import dev.headway.client.Tag;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.ipc.RpcScheduler;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Calls and locks beside low reads that wait, and recovery. {@link HBaseIT} runs these. A case that
 * needs handlers starts a RegionServer of its own.
 */
abstract class HBaseQueueCases {
  private static final int HANDLERS = 12;
  private static final int SCANS = 16;
  private static final ConditionFactory SOON =
      await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(10));

  private final ExecutorService clients = Executors.newCachedThreadPool();
  private @Nullable HRegionServer own;
  private Callable<Boolean> isBack = () -> true;

  @AfterEach
  void stopOwnServer() throws InterruptedException {
    clients.shutdownNow();
    if (own != null) {
      own.stop("the case is over");
      own.join();
      // The next case must meet neither this server nor the recovery of its region.
      SOON.alias("the server is gone")
          .until(() -> admin.getRegionServers().size() == 1 && isBack.call());
    }
  }

  /** With the split, 4 of the handlers are for scans, and no Get comes there to be protected. */
  @ParameterizedTest
  @CsvSource({"deadline, 0, 8", "codel, 0, 8", "fifo, 0.75, 4"})
  void getsPassScansThatWaitWithEveryKindOfQueue(String type, String readRatio, int mayWait)
      throws Exception {
    Table table = load(describe("queued-" + type), f -> f);
    HRegionServer server = moveToOwnServer(table, type, readRatio);
    List<Future<Integer>> scans;
    try (StalledLowReads stall = new StalledLowReads()) {
      scans = fillWithScans(table, server, stall, mayWait);

      // A call that went to a queue at random would meet one whose handlers all wait.
      for (int i = 0; i < 20; i++) {
        int row = i;
        assertThat(soon(() -> table.get(mark(get(row), HIGH))).isEmpty()).isFalse();
      }
      assertThat(soon(() -> table.get(List.of(get(1), get(2))))).noneMatch(row -> row.isEmpty());
      assertThat(stall.count()).isEqualTo(mayWait);
    }

    for (Future<Integer> scan : scans) {
      assertThat(scan.get(30, SECONDS)).isEqualTo(ROWS);
    }
    assertThat(scheduler(server).getNumGeneralCallsDropped()).isZero();
    assertThat(scheduler(server).getGeneralQueueLength()).isZero();
  }

  @Test
  void longScansAndLowBatchesWaitButNotPastTheirTimeOutOrTheOffSwitch() throws Exception {
    Table table = load(describe("queued"), f -> f);
    for (int i = 0; i < 8; i++) {
      table.put(new Put(row(i)).addColumn(FAMILY, FAMILY, new byte[1 << 20]));
    }
    region(table).flush(true);
    HRegionServer server = moveToOwnServer(table, "fifo", "0");
    try (ResultScanner unmarked = table.getScanner(new Scan().setCaching(1));
        Table impatient =
            hbase
                .connection()
                .getTableBuilder(table.getName(), null)
                .setRpcTimeout(4000)
                .setReadRpcTimeout(4000)
                .setOperationTimeout(4000)
                .build();
        StalledLowReads stall = new StalledLowReads()) {
      assertThat(unmarked.next(5)).hasSize(5);
      fillWithScans(table, server, stall, 8);

      assertThat(soon(() -> count(table, new Scan().withStartRow(row(990))))).isEqualTo(10);
      // It needs no block, and so only waits for a handler.
      assertThat(impatient.get(mark(get(ROWS + 1), LOW)).isEmpty()).isTrue();
      int held = scheduler(server).getGeneralQueueLength();
      Future<?> next = clients.submit(() -> unmarked.next());
      clients.submit(() -> table.get(List.of(mark(get(20), HIGH), mark(get(900), LOW))));
      SOON.until(() -> scheduler(server).getGeneralQueueLength() == held + 2);
      assertThat(next).isNotDone();

      server.getConfiguration().set("headway.hbase.queue", "false");
      server.getRegions(table.getName()).get(0).onConfigurationChange(server.getConfiguration());
      SOON.until(() -> scheduler(server).getActiveGeneralRpcHandlerCount() == HANDLERS);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PREAD", "STREAM"})
  void aGetDoesNotWaitForABlockThatALowScanIsFetching(Scan.ReadType type) throws Exception {
    HRegion region = region(load(describe("locked-" + type), f -> f.setBlockCacheEnabled(true)));
    Scan scan = mark(new Scan().withStartRow(row(500)).setReadType(type), LOW);
    Future<?> scanned;
    try (StalledLowReads stall = new StalledLowReads()) {
      scanned =
          clients.submit(
              () -> {
                region.getScanner(scan).close();
                return null;
              });
      SOON.until(() -> stall.count() == 1);

      assertThat(soon(() -> region.get(get(500))).isEmpty()).isFalse();
      admin.clearBlockCache(region.getRegionInfo().getTable());
      assertThat(soon(() -> region.get(mark(get(500), HIGH))).isEmpty()).isFalse();
    }
    scanned.get(30, SECONDS);
  }

  @Test
  void aDeadServersLogAndRegionsAreReadAsRecovery() throws Exception {
    Table table = load(describe("recovered"), f -> f);
    List<Long> files = hbase.blocksOf(table.getName());
    HRegionServer server = moveToOwnServer(table, "fifo", "0");
    table.put(new Put(row(ROWS)).addColumn(FAMILY, FAMILY, FAMILY));
    String logs = "/hbase/WALs/" + server.getServerName();
    var log = HBaseTables.hdfs.getFileSystem().listFiles(new Path(logs), true);
    long logBlock = hbase.firstBlockOf(log.next().getPath().toUri().getPath());
    wire.clear();

    server.abort("killed by a test");
    SOON.alias("the region is back").until(isBack);

    Tag recovery = HBaseTables.HIGH_TAG.withTenant("hbase-recovery");
    for (long block : List.of(logBlock, files.get(0))) {
      assertThat(wire.reads())
          .filteredOn(read -> read.blockId() == block)
          .extracting(Request::tag)
          .containsOnly(recovery);
    }
    assertThat(wire.writes()).extracting(Request::tag).contains(recovery.withKind(Tag.Kind.WAL));
    assertThat(table.get(get(ROWS)).isEmpty()).isFalse();
  }

  /** Returns once as many low scans wait in HDFS as may, and the others in the queue. */
  private List<Future<Integer>> fillWithScans(
      Table table, HRegionServer server, StalledLowReads stall, int mayWait) throws IOException {
    table.get(get(0));
    List<Future<Integer>> scans = new ArrayList<>();
    for (int i = 0; i < SCANS; i++) {
      scans.add(clients.submit(() -> count(table, mark(new Scan(), LOW))));
    }
    SOON.untilAsserted(
        () ->
            assertThat(List.of(stall.count(), scheduler(server).getGeneralQueueLength()))
                .containsExactly(mayWait, SCANS - mayWait));
    return scans;
  }

  private HRegionServer moveToOwnServer(Table table, String queueType, String readRatio)
      throws IOException {
    Configuration conf = new Configuration(hbase.regionServer().getConfiguration());
    conf.setInt("hbase.regionserver.port", 0);
    // After this long an aborted server halts its JVM.
    conf.setLong("hbase.regionserver.abort.timeout", Duration.ofDays(1).toMillis());
    conf.setInt("hbase.regionserver.handler.count", HANDLERS);
    conf.set("hbase.ipc.server.callqueue.handler.factor", "0.5");
    conf.set("hbase.ipc.server.callqueue.type", queueType);
    conf.set("hbase.ipc.server.callqueue.read.ratio", readRatio);
    conf.set("hbase.ipc.server.callqueue.scan.ratio", "0.5");
    HRegionServer server = new HRegionServer(conf);
    own = server;
    isBack = () -> !hbase.regionServer().getRegions(table.getName()).isEmpty();
    server.start();
    SOON.alias("the new server is up")
        .until(
            () -> server.isOnline() && admin.getRegionServers().contains(server.getServerName()));
    RegionInfo region = region(table).getRegionInfo();
    // Until a server's first report, the Master lists it, but sends its regions elsewhere.
    SOON.alias("the region is on the new server")
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              admin.move(region.getEncodedNameAsBytes(), server.getServerName());
              return !server.getRegions(table.getName()).isEmpty();
            });
    return server;
  }

  private static RpcScheduler scheduler(HRegionServer server) {
    return server.getRpcServer().getScheduler();
  }

  /** Well within the time for which a call may be held. */
  private <T> T soon(Callable<T> call) throws Exception {
    return clients.submit(call).get(10, SECONDS);
  }
}
