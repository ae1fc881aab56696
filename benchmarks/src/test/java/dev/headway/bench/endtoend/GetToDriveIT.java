package dev.headway.bench.endtoend;

import static dev.headway.bench.cluster.Daemon.DATANODE;
import static dev.headway.bench.cluster.Daemon.REGIONSERVER;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.bench.Counters;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.host.BlockFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

/** Follows a stock HBase client's Get through real daemons to the modelled drive's own counters. */
class GetToDriveIT {
  private static final TableName NAME = TableName.valueOf("t");
  private static final byte[] FAMILY = toBytes("f");
  private static final int ROWS = 4000;

  private Rig rig;
  private Table table;
  private BlockFiles files;

  @Test
  void theAttributeAloneBecomesAPriorityCommandAndPeersMix() throws IOException {
    try (Rig started = new Rig("get", options -> options.withAgentOn(DATANODE, REGIONSERVER));
        Connection connection = load(started)) {
      Counters before = rig.drive.counters();
      assertThat(coldGet(1000, " High ").get("priority_commands")).isOne();
      // The range is read twice: raw for the Get, and then as the volume's first sample.
      Wait.until(
          "a sample",
          Duration.ofMinutes(1),
          () -> rig.cluster.headwayCounters().get("SgioSamples") == 1);
      assertThat(rig.drive.counters().since(before).get("read_bytes"))
          .isBetween(128L << 10, 148L << 10);

      Counters unmarked = coldGet(2000, null);
      assertThat(unmarked.get("priority_commands")).isZero();
      assertThat(unmarked.get("read_bytes")).isGreaterThan(64L << 10);

      assertThat(get(2000, "high").get("read_bytes")).as("cached").isZero();

      assertThat(get(1000, "high").get("priority_commands")).as("a second time").isZero();
      assertThat(get(1000, "high").get("read_bytes")).as("a third time").isZero();

      Counters counted = rig.cluster.headwayCounters();
      assertThat(counted.get("WalWrites")).isPositive();
      assertThat(counted.get("FlushWrites")).isPositive();
      assertThat(counted.get("Faults")).isZero();

      ClusterOptions options = rig.options;
      rig.cluster.restart(options.withAgentOn(REGIONSERVER));
      assertThat(coldGet(3000, "high").get("priority_commands")).as("stock DataNode").isZero();
      table.put(row(3000));

      rig.cluster.restart(options.withAgentOn(DATANODE));
      assertThat(coldGet(500, "high").get("priority_commands")).as("stock HBase").isZero();
      table.put(row(500));
      assertThat(rig.cluster.headwayCounters().get("NormalReads")).isPositive();
    }
  }

  @Test
  void theAgentWorksOnJava8() throws IOException {
    String home = System.getenv().getOrDefault("JAVA8_HOME", "");
    assumeTrue(!home.isEmpty() || System.getenv("CI") != null, "needs JAVA8_HOME");
    Path java = Path.of(home, "bin", "java");
    try (Rig started = new Rig("java8", o -> o.withAgentOn(DATANODE, REGIONSERVER).withJava(java));
        Connection connection = load(started)) {
      assertThat(Files.readString(rig.cluster.log(DATANODE))).contains("java = 1.8.");
      assertThat(coldGet(1000, "high").get("priority_commands")).isOne();
      assertThat(rig.cluster.headwayCounters().get("Faults")).isZero();
    }
  }

  private Connection load(Rig started) throws IOException {
    rig = started;
    Connection connection = ConnectionFactory.createConnection(rig.cluster.configuration());
    try (Admin admin = connection.getAdmin()) {
      var family = ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setBlockCacheEnabled(false);
      admin.createTable(
          TableDescriptorBuilder.newBuilder(NAME).setColumnFamily(family.build()).build());
      table = connection.getTable(NAME);
      List<Put> puts = new ArrayList<>();
      for (int i = 0; i < ROWS; i++) {
        puts.add(row(i));
      }
      table.put(puts);
      admin.flush(NAME);
    }
    files = rig.clean("/hbase/data/default/t");
    // The first Get also reads the Bloom filter, and locates the region.
    get(0, null);
    return connection;
  }

  private Counters coldGet(int row, String priority) throws IOException {
    files.evict();
    return get(row, priority);
  }

  /** Checks the row, and returns what the drive did meanwhile. */
  private Counters get(int row, String priority) throws IOException {
    Get get = new Get(key(row));
    if (priority != null) {
      get.setAttribute("headway.priority", toBytes(priority));
    }
    Counters before = rig.drive.counters();
    assertThat(table.get(get).value()).isEqualTo(value(row));
    return rig.drive.counters().since(before);
  }

  private static Put row(int row) {
    return new Put(key(row)).addColumn(FAMILY, FAMILY, value(row));
  }

  private static byte[] key(int row) {
    return toBytes(String.format("%05d", row));
  }

  private static byte[] value(int row) {
    byte[] value = new byte[1000];
    new Random(row).nextBytes(value);
    return value;
  }
}
