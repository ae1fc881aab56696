package dev.headway.agent;

import static dev.headway.agent.HBaseTables.FAMILY;
import static dev.headway.agent.HBaseTables.HIGH_TAG;
import static dev.headway.agent.HBaseTables.LOW_TAG;
import static dev.headway.agent.HBaseTables.describe;
import static dev.headway.agent.HBaseTables.hbase;
import static dev.headway.agent.HBaseTables.hdfs;
import static dev.headway.agent.HBaseTables.load;
import static dev.headway.agent.HBaseTables.region;
import static dev.headway.agent.HBaseTables.row;
import static dev.headway.agent.HBaseTables.tags;
import static dev.headway.agent.HBaseTables.wire;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.hbase.Priorities.mark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import dev.headway.agent.Wire.Request;
import dev.headway.client.Tag;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The priority of logs, flushes, compactions and prefetch. {@link HBaseIT} runs these. */
abstract class HBaseBackgroundCases {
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

    assertThat(
            List.of(other, pressed, other).stream().flatMap(HBaseBackgroundCases::compactionWrites))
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

    // The servers may write files of their own meanwhile.
    List<Long> blocks = new ArrayList<>();
    var files = hdfs.getFileSystem().listFiles(new Path("/" + provider), true);
    while (files.hasNext()) {
      blocks.add(hbase.firstBlockOf(files.next().getPath().toUri().getPath()));
    }
    assertThat(wire.writes())
        .filteredOn(write -> blocks.contains(write.blockId()))
        .extracting(Request::tag)
        .containsOnly(HIGH_TAG.withKind(Tag.Kind.WAL));
  }
}
