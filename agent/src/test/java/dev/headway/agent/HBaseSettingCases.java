package dev.headway.agent;

import static dev.headway.agent.HBaseTables.HIGH_TAG;
import static dev.headway.agent.HBaseTables.LOW_TAG;
import static dev.headway.agent.HBaseTables.VALID;
import static dev.headway.agent.HBaseTables.admin;
import static dev.headway.agent.HBaseTables.describe;
import static dev.headway.agent.HBaseTables.get;
import static dev.headway.agent.HBaseTables.hbase;
import static dev.headway.agent.HBaseTables.hdfs;
import static dev.headway.agent.HBaseTables.load;
import static dev.headway.agent.HBaseTables.plain;
import static dev.headway.agent.HBaseTables.region;
import static dev.headway.agent.HBaseTables.runsOfReads;
import static dev.headway.agent.HBaseTables.standardErrorOf;
import static dev.headway.agent.HBaseTables.startUpLog;
import static dev.headway.agent.HBaseTables.urgent;
import static dev.headway.agent.HBaseTables.wire;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.hbase.Priorities.mark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Tag;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.PolicyStore;
import dev.headway.status.RegionServerMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.apache.hadoop.test.MetricsAsserts;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Table values and server settings, good and bad. {@link HBaseIT} runs these. */
abstract class HBaseSettingCases {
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
  void theClustersPolicyWinsOverTheFilesUntilItIsUnset() throws Exception {
    Table table = load(describe("governed"), f -> f);
    Configuration conf = hbase.regionServer().getConfiguration();
    try (PolicyStore store = PolicyStore.in(conf, Duration.ofMinutes(1)).orElseThrow()) {
      wire.clear();
      publish(store, Map.of("headway.hbase.rules", "table=governed priority=low"));
      reconfigure("headway.hbase.rules", "table=governed priority=high");
      getAs("web", table, get(1));
      publish(store, Map.of());
      getAs("web", table, get(1));
    } finally {
      reconfigure("headway.hbase.rules", "");
    }

    assertThat(runsOfReads(table)).containsExactly(LOW_TAG, HIGH_TAG);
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

  /** Returns once the RegionServer has these settings. */
  private static void publish(PolicyStore store, Map<String, String> settings) throws Exception {
    ClusterPolicy next = store.latest().next(settings, List.of(), "hdfs", Instant.now());
    assertThat(store.publish(next)).isTrue();
    ObjectName bean = new ObjectName("Hadoop:service=HBase,name=" + RegionServerMXBean.NAME);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(bean, "PolicyVersion")
                    .equals(next.version));
  }

  private static void getAs(String name, Table table, Get get) throws IOException {
    User user = User.create(UserGroupInformation.createRemoteUser(name));
    Configuration conf = hbase.connection().getConfiguration();
    try (Connection connection = ConnectionFactory.createConnection(conf, user)) {
      assertThat(connection.getTable(table.getName()).get(get).isEmpty()).isFalse();
    }
  }

  private static TableDescriptor withBadValue(TableDescriptor table) {
    return TableDescriptorBuilder.newBuilder(table).setValue("headway.priority", "urgent").build();
  }
}
