package dev.headway.agent;

import static dev.headway.agent.HBaseTables.FAMILY;
import static dev.headway.agent.HBaseTables.HIGH_TAG;
import static dev.headway.agent.HBaseTables.LOW_TAG;
import static dev.headway.agent.HBaseTables.ROWS;
import static dev.headway.agent.HBaseTables.VALID;
import static dev.headway.agent.HBaseTables.count;
import static dev.headway.agent.HBaseTables.get;
import static dev.headway.agent.HBaseTables.hbase;
import static dev.headway.agent.HBaseTables.plain;
import static dev.headway.agent.HBaseTables.region;
import static dev.headway.agent.HBaseTables.row;
import static dev.headway.agent.HBaseTables.runsOfReads;
import static dev.headway.agent.HBaseTables.tags;
import static dev.headway.agent.HBaseTables.urgent;
import static dev.headway.agent.HBaseTables.wire;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static dev.headway.hbase.Priorities.mark;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.client.Tag;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The priority of Gets and scans. {@link HBaseIT} runs these. */
abstract class HBaseReadCases {
  /** The cases on leaking priorities rely on this. "BQ" is HBase's queue without a fast path. */
  @Test
  void oneHandlerOfABlockingQueueServesAllGets() throws IOException {
    plain.get(get(1));
    urgent.get(get(1));

    List<Long> blocks = new ArrayList<>(hbase.blocksOf(plain.getName()));
    blocks.addAll(hbase.blocksOf(urgent.getName()));
    Stream<Wire.Request> reads =
        wire.reads().stream().filter(read -> blocks.contains(read.blockId()));
    assertThat(reads.map(Wire.Request::thread).distinct())
        .singleElement()
        .asString()
        .startsWith("RpcServer.default.BQ.");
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
}
