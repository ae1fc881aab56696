package dev.headway.agent;

import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static dev.headway.hbase.Priorities.mark;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headway.agent.Wire.Request;
import dev.headway.client.Tag;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.apache.hadoop.test.MetricsAsserts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/**
 * What a patched HBase sends to HDFS. Its tables bypass the block cache, and one thread serves all
 * reads.
 */
class HBaseIT {
  private static final byte[] FAMILY = toBytes("f");
  private static final int ROWS = 1000;
  private static final Tag HIGH_TAG = Tag.NONE.withPriority(HIGH);
  private static final Tag LOW_TAG = Tag.NONE.withPriority(LOW);
  private static final String VALID = "unknown priority \"urgent\": use one of high, normal, low";

  private static MiniDFSCluster hdfs;
  private static MiniHBase hbase;
  private static Admin admin;
  private static Wire wire;
  private static String startUpLog;
  private static Table plain;
  private static Table urgent;

  @BeforeAll
  static void start(@TempDir File folder) throws Exception {
    hdfs = new MiniDFSCluster.Builder(new Configuration(), new File(folder, "hdfs")).build();
    Configuration conf = new Configuration(false);
    conf.setInt("hbase.regionserver.handler.count", 1);
    conf.setBoolean("hbase.storescanner.parallel.seek.enable", true);
    conf.set("headway.hbase.scan.high.bytes", "512KiB");
    conf.set("headway.priority", "urgent");
    conf.set("headway.hbase.slow.read", "60m");
    startUpLog = standardErrorOf(() -> hbase = new MiniHBase(hdfs, folder, conf));
    admin = hbase.connection().getAdmin();
    plain = load(describe("plain").setCoprocessor(CarelessObserver.class.getName()), f -> f);
    urgent = load(mark(describe("urgent"), HIGH), f -> f);
    wire = new Wire();
  }

  @AfterAll
  static void stop() throws IOException {
    wire.close();
    hbase.close();
    hdfs.shutdown();
  }

  @BeforeEach
  void forget() {
    wire.clear();
  }

  @Test
  void aStockClientsAttributeReachesHdfsAndEndsWithItsGet() throws IOException {
    Get get = get(1).setAttribute("headway.priority", toBytes(" High "));
    get.setAttribute("headway.deadline", toBytes("50 ms"));

    assertThat(plain.get(get).getRow()).isEqualTo(row(1));
    plain.get(get(2));

    assertThat(runsOfReads(plain))
        .containsExactly(HIGH_TAG.withDeadline(Duration.ofMillis(50)), Tag.NONE);
  }

  @Test
  void theAttributeWinsOverTheTableWhichAlsoCoversAMutationsRead() throws IOException {
    urgent.get(get(1));
    urgent.get(mark(get(1), LOW));
    urgent.get(mark(get(1), NORMAL));
    urgent.checkAndMutate(
        CheckAndMutate.newBuilder(row(1)).ifNotExists(FAMILY, FAMILY).build(new Delete(row(1))));

    assertThat(runsOfReads(urgent)).containsExactly(HIGH_TAG, LOW_TAG, Tag.NONE, HIGH_TAG);
  }

  @Test
  void eachGetOfABatchHasItsOwnPriorityAndABadOneFailsAlone() {
    List<Get> gets =
        List.of(
            mark(get(1), HIGH),
            get(2),
            get(3).setAttribute("headway.priority", toBytes("urgent")),
            mark(get(4), LOW));
    Object[] results = new Object[gets.size()];

    assertThatThrownBy(() -> plain.batch(gets, results)).hasMessageContaining(VALID);

    assertThat(results[2]).isInstanceOf(DoNotRetryIOException.class);
    assertThat(((Result) results[3]).getRow()).isEqualTo(row(4));
    assertThat(runsOfReads(plain)).containsExactly(HIGH_TAG, Tag.NONE, LOW_TAG);
  }

  @Test
  void anUnknownPriorityFailsAtTheCaller() {
    byte[] bad = toBytes("urgent");
    assertThatThrownBy(() -> plain.get(get(1).setAttribute("headway.priority", bad)))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining(VALID);
    assertThatThrownBy(() -> count(plain, new Scan().setAttribute("headway.priority", bad)))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining(VALID);
  }

  @Test
  void noPriorityOutlivesAFailedRequest() throws IOException {
    assertThatThrownBy(() -> plain.get(get(1).setAttribute("careless", new byte[1])))
        .hasMessageContaining("careless");
    plain.get(get(1));
    // In this thread, with no RPC around it that would clean up.
    Scan unknownFamily = mark(new Scan().addFamily(toBytes("absent")), HIGH);
    assertThatThrownBy(() -> region(plain).getScanner(unknownFamily))
        .hasMessageContaining("absent");
    region(plain).get(get(1));

    assertThat(runsOfReads(plain)).containsExactly(Tag.NONE);
  }

  @ParameterizedTest
  @EnumSource(Scan.ReadType.class)
  void aMarkedScanKeepsItsPriorityToTheEnd(Scan.ReadType type) throws IOException {
    assertThat(count(urgent, mark(new Scan().setReadType(type), HIGH))).isEqualTo(ROWS);

    assertThat(runsOfReads(urgent)).containsExactly(HIGH_TAG);
  }

  @Test
  void scannersThatShareAThreadKeepTheirOwnPriorities() throws IOException {
    Scan scan = new Scan().setReadType(Scan.ReadType.PREAD).setCaching(100);
    try (ResultScanner high = plain.getScanner(mark(new Scan(scan), HIGH));
        ResultScanner low = plain.getScanner(mark(new Scan(scan).setReversed(true), LOW))) {
      for (int round = 0; round < 2; round++) {
        high.next(100);
        plain.get(get(1));
        low.next(100);
      }
    }

    assertThat(runsOfReads(plain))
        .containsExactly(HIGH_TAG, Tag.NONE, LOW_TAG, HIGH_TAG, Tag.NONE, LOW_TAG);
  }

  @ParameterizedTest
  @EnumSource(Scan.ReadType.class)
  void aScanThatInheritsHighDropsToNormal(Scan.ReadType type) throws IOException {
    assertThat(count(urgent, new Scan().setReadType(type))).isEqualTo(ROWS);

    assertThat(runsOfReads(urgent)).containsExactly(HIGH_TAG, Tag.NONE);
  }

  @Test
  void theDropComesAfterTheSetBytesEvenIfAFilterReturnsNothing() throws IOException {
    Scan scan = new Scan().setReadType(Scan.ReadType.PREAD);
    scan.setFilter(new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(toBytes("none"))));

    assertThat(count(urgent, scan)).isZero();

    assertThat(runsOfReads(urgent)).containsExactly(HIGH_TAG, Tag.NONE);
    // 512 KiB are eight blocks. The first is read by the parallel seek, and is not counted.
    assertThat(tags(wire.reads(), urgent.getName())).filteredOn(HIGH_TAG::equals).hasSize(9);
  }

  @Test
  void metaIsHigh() throws IOException {
    HRegion region = hbase.regionServer().getRegions(TableName.META_TABLE_NAME).get(0);
    region.flush(true);
    wire.clear();
    BlockCache cache = hbase.regionServer().getBlockCache().orElseThrow();
    region.getStores().stream()
        .flatMap(store -> store.getStorefiles().stream())
        .forEach(file -> cache.evictBlocksByHfileName(file.getPath().getName()));
    try (Table meta = hbase.connection().getTable(TableName.META_TABLE_NAME)) {
      assertThat(count(meta, new Scan())).isPositive();
      assertThat(runsOfReads(meta)).containsExactly(HIGH_TAG);
    }
  }

  @Test
  void flushesAreMarkedAndCompactionsAreLowEvenInAHighTable() throws IOException {
    Table table = load(mark(describe("compacted"), HIGH), f -> f);
    assertThat(tags(wire.writes(), table.getName()))
        .containsExactly(Tag.NONE.withKind(Tag.Kind.FLUSH));
    List<Long> inputs = hbase.blocksOf(table.getName());
    wire.clear();

    region(table).compact(true);

    assertThat(wire.reads())
        .filteredOn(read -> inputs.contains(read.blockId()))
        .extracting(Request::tag)
        .containsOnly(LOW_TAG);
    assertThat(tags(wire.writes(), table.getName())).containsExactly(LOW_TAG);
  }

  @Test
  void everyCompactionIsNormalWhileAnyStoreNearsItsBlockingCount() throws IOException {
    Table other = load(describe("other"), f -> f);
    Table pressed = load(describe("pressed").setCompactionEnabled(false), f -> f);
    // Ten files are over half of the way from 3 to 16.
    for (int i = 1; i < 10; i++) {
      pressed.put(new Put(row(i)).addColumn(FAMILY, FAMILY, FAMILY));
      region(pressed).flush(true);
    }

    assertThat(List.of(other, pressed, other).stream().flatMap(HBaseIT::compactionWrites))
        .containsExactly(Tag.NONE, Tag.NONE, LOW_TAG);
  }

  private static Stream<Tag> compactionWrites(Table table) {
    wire.clear();
    assertThatNoException().isThrownBy(() -> region(table).compact(true));
    return tags(wire.writes(), table.getName()).stream();
  }

  @Test
  void prefetchIsLow() throws IOException {
    load(describe("prefetched"), f -> f.setPrefetchBlocksOnOpen(true).setBlockCacheEnabled(true));

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(wire.reads())
                    .filteredOn(read -> read.thread().contains("prefetch"))
                    .extracting(Request::tag)
                    .containsOnly(LOW_TAG));
  }

  @ParameterizedTest
  @ValueSource(strings = {"asyncfs", "filesystem"})
  void theLogIsHighWithEitherProvider(String provider) throws IOException {
    Configuration conf = new Configuration(hbase.regionServer().getConfiguration());
    conf.set("hbase.wal.provider", provider);
    conf.set("hbase.rootdir", hdfs.getURI() + "/" + provider);
    WALFactory logs = new WALFactory(conf, provider);
    try {
      assertThat(logs.getWAL(null).getClass().getSimpleName())
          .isEqualTo(provider.equals("asyncfs") ? "AsyncFSWAL" : "FSHLog");
    } finally {
      logs.shutdown();
    }

    assertThat(wire.writes())
        .extracting(Request::tag)
        .containsOnly(HIGH_TAG.withKind(Tag.Kind.WAL));
  }

  @Test
  void theMasterRefusesABadTableValue() throws IOException {
    TableDescriptor bad = withBadValue(plain.getDescriptor());
    TableDescriptor badNew = TableDescriptorBuilder.copy(TableName.valueOf("refused"), bad);

    assertThatThrownBy(() -> admin.createTable(badNew))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining("table refused: headway.priority: " + VALID);
    assertThatThrownBy(() -> admin.modifyTable(bad)).hasMessageContaining(VALID);
    assertThat(plain.getDescriptor().getValue("headway.priority")).isNull();
  }

  @Test
  void alteringATableChangesItsPriority() throws IOException {
    Table table = load(mark(describe("altered"), HIGH), f -> f);
    table.get(get(1));
    admin.modifyTable(mark(TableDescriptorBuilder.newBuilder(table.getDescriptor()), LOW).build());
    wire.clear();

    table.get(get(1));

    assertThat(runsOfReads(table)).containsExactly(LOW_TAG);
  }

  @Test
  void aBadValueThatGotPastTheMasterIsLoggedOnceAndServedAsNormal() throws Exception {
    Table table = load(mark(describe("spoilt"), HIGH), f -> f);
    wire.clear();

    String log =
        standardErrorOf(
            () -> {
              region(table).setTableDescriptor(withBadValue(table.getDescriptor()));
              table.get(get(1));
              region(table).setTableDescriptor(withBadValue(table.getDescriptor()));
              return table.get(get(2));
            });

    assertThat(runsOfReads(table)).containsExactly(Tag.NONE);
    assertThat(log).containsOnlyOnce("Headway: table spoilt: headway.priority: " + VALID);
  }

  @Test
  void theAclAndTheRulesGoByTheCallsUserAndNoTableValueOverridesThem() throws Exception {
    Table table = load(describe("ruled").setValue("headway.hbase.acl.high", "*"), f -> f);
    wire.clear();
    reconfigure(
        "headway.hbase.acl.high", "web",
        "headway.hbase.rules", "user=phoenix table=rul* priority=high, user=etl priority=low");
    try {
      getAs("phoenix", table, get(1));
      getAs("guest", table, mark(get(1), HIGH));
      getAs("web", table, mark(get(1), HIGH));
      getAs("etl", table, get(1));
    } finally {
      reconfigure("headway.hbase.acl.high", "*", "headway.hbase.rules", "");
    }

    assertThat(runsOfReads(table)).containsExactly(HIGH_TAG, Tag.NONE, HIGH_TAG, LOW_TAG);
    MetricsSource source = DefaultMetricsSystem.instance().getSource("HeadwayRegionServer");
    MetricsAsserts.assertCounter("DeniedHighTotal", 1L, MetricsAsserts.getMetrics(source));
  }

  @Test
  void aSlowHighReadIsLoggedWithItsTableBlockAndDataNode() throws IOException {
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.hbase"));
    reconfigure("headway.hbase.slow.read", "1us");
    try {
      plain.get(get(1));
      urgent.get(get(1));
    } finally {
      reconfigure("headway.hbase.slow.read", "60m");
      log.stopCapturing();
    }

    assertThat(log.getOutput())
        .containsPattern(
            "Slow high read: [\\d.]+ ms for table urgent, \\d+ bytes at 0 of hdfs://\\S+/urgent/\\S+,"
                + (" from blk_" + hbase.blocksOf(urgent.getName()).get(0) + "_\\d+")
                + (" on the DataNode \\S*:" + hdfs.getDataNodes().get(0).getXferPort()))
        .doesNotContain("table plain");
  }

  @Test
  void serversStartWithABadSettingAndSaySoOnce() {
    assertThat(startUpLog).containsOnlyOnce("Headway: headway.priority: " + VALID);
  }

  /** The step of {@code update_config} for a region. Its stores would turn the block cache on. */
  private static void reconfigure(String... pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      hbase.regionServer().getConfiguration().set(pairs[i], pairs[i + 1]);
    }
    region(plain).onConfigurationChange(hbase.regionServer().getConfiguration());
  }

  private static void getAs(String name, Table table, Get get) throws IOException {
    User user = User.create(UserGroupInformation.createRemoteUser(name));
    Configuration conf = hbase.connection().getConfiguration();
    try (Connection connection = ConnectionFactory.createConnection(conf, user)) {
      assertThat(connection.getTable(table.getName()).get(get).isEmpty()).isFalse();
    }
  }

  private static String standardErrorOf(Callable<?> work) throws Exception {
    PrintStream err = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true));
    try {
      work.call();
    } finally {
      System.setErr(err);
      err.print(log);
    }
    return log.toString();
  }

  private static TableDescriptor withBadValue(TableDescriptor table) {
    return TableDescriptorBuilder.newBuilder(table).setValue("headway.priority", "urgent").build();
  }

  private static TableDescriptorBuilder describe(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
  }

  private static Table load(
      TableDescriptorBuilder builder, UnaryOperator<ColumnFamilyDescriptorBuilder> tuning)
      throws IOException {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
            .setBlockCacheEnabled(false)
            .setBloomFilterType(BloomType.NONE);
    TableDescriptor descriptor = builder.setColumnFamily(tuning.apply(family).build()).build();
    admin.createTable(descriptor);
    Table table = hbase.connection().getTable(descriptor.getTableName());
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      puts.add(new Put(row(i)).addColumn(FAMILY, FAMILY, new byte[1024]));
    }
    table.put(puts);
    region(table).flush(true);
    return table;
  }

  private static HRegion region(Table table) {
    return hbase.regionServer().getRegions(table.getName()).get(0);
  }

  private static byte[] row(int number) {
    return toBytes(String.format("%04d", number));
  }

  private static Get get(int number) {
    return new Get(row(number));
  }

  private static int count(Table table, Scan scan) throws IOException {
    int rows = 0;
    try (ResultScanner scanner = table.getScanner(scan.setCaching(100))) {
      while (scanner.next() != null) {
        rows++;
      }
    }
    return rows;
  }

  /** The tags of the reads of a table's files in their order, with repeats left out. */
  private static List<Tag> runsOfReads(Table table) {
    List<Tag> runs = new ArrayList<>();
    for (Tag tag : tags(wire.reads(), table.getName())) {
      if (runs.isEmpty() || !runs.get(runs.size() - 1).equals(tag)) {
        runs.add(tag);
      }
    }
    return runs;
  }

  private static List<Tag> tags(List<Request> requests, TableName table) {
    List<Long> blocks = hbase.blocksOf(table);
    return requests.stream().filter(r -> blocks.contains(r.blockId())).map(Request::tag).toList();
  }
}
