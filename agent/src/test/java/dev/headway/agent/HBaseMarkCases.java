package dev.headway.agent;

import static dev.headway.agent.HBaseTables.ROWS;
import static dev.headway.agent.HBaseTables.admin;
import static dev.headway.agent.HBaseTables.count;
import static dev.headway.agent.HBaseTables.describe;
import static dev.headway.agent.HBaseTables.get;
import static dev.headway.agent.HBaseTables.hbase;
import static dev.headway.agent.HBaseTables.load;
import static dev.headway.agent.HBaseTables.plain;
import static dev.headway.agent.HBaseTables.region;
import static dev.headway.agent.HBaseTables.row;
import static dev.headway.agent.HBaseTables.urgent;
import static dev.headway.agent.HBaseTables.wire;
import static dev.headway.agent.ReadCounts.prioritiesOf;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static dev.headway.hbase.Priorities.mark;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.client.ClientName;
import dev.headway.client.InnerTenant;
import dev.headway.client.PriorityScope;
import dev.headway.hbase.Priorities;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Each way to give a mark, by the DataNode's counters. {@link HBaseIT} runs these. */
@SuppressWarnings("try")
abstract class HBaseMarkCases {
  private static final String PRIORITY = "headway.priority";

  /** A MapReduce task makes its connection in this way, from the job's settings. */
  @Test
  void aJobsSettingWinsOverTheTableAndLosesToAScopeOrAttribute() throws Exception {
    try (Connection job = ConnectionFactory.createConnection(settings("low"))) {
      Table table = job.getTable(urgent.getName());
      table.get(get(1));

      assertThat(prioritiesOf(() -> count(table, new Scan()))).containsExactly(LOW);
      assertThat(prioritiesOf(() -> table.get(mark(get(1), HIGH)))).containsExactly(HIGH);
      try (PriorityScope scope = PriorityScope.open(NORMAL)) {
        assertThat(prioritiesOf(() -> table.get(get(1)))).containsExactly(NORMAL);
      }
    }
  }

  @Test
  void aSnapshotScanHasItsJobsSettingOrScope() throws Exception {
    admin.snapshot("still", urgent.getName());
    Path restored = new Path("/restored");
    for (boolean inScope : new boolean[] {false, true}) {
      try (TableSnapshotScanner scanner =
              new TableSnapshotScanner(
                  settings(inScope ? "" : "low"), restored, "still", new Scan());
          PriorityScope scope = inScope ? PriorityScope.open(LOW) : null) {
        // Opening the region's files is not the scan's work.
        scanner.next();

        assertThat(prioritiesOf(() -> assertThat(scanner.next(ROWS)).hasSize(ROWS - 1)))
            .containsExactly(LOW);
      }
    }
  }

  @Test
  void aScopeCoversGetsBatchesAndScansAndLeavesThemUnchanged() throws Exception {
    Get get = get(1);
    try (PriorityScope scope = PriorityScope.open(LOW)) {
      assertThat(
              prioritiesOf(
                  () -> {
                    urgent.get(get);
                    urgent.get(List.of(get, get(500)));
                    count(urgent, new Scan());
                  }))
          .containsExactly(LOW);
    }

    assertThat(prioritiesOf(() -> urgent.get(get))).containsExactly(HIGH);
  }

  @Test
  void aScopeCoversTheAsynchronousClientAndAScannerKeepsIt() throws Exception {
    try (AsyncConnection async = ConnectionFactory.createAsyncConnection(settings("")).get()) {
      var table = async.getTable(urgent.getName());
      table.get(get(1)).get();
      ReadCounts.Work work =
          () -> {
            ResultScanner scanner;
            try (PriorityScope scope = PriorityScope.open(LOW)) {
              async.clearRegionLocationCache();
              table.get(get(1)).get();
              table.getAll(List.of(get(1), get(500))).get();
              table.scanAll(new Scan().setLimit(100)).get();
              scanner = urgent.getScanner(new Scan().setLimit(100));
            }
            assertThat(scanner.next(100)).hasSize(100);
          };

      assertThat(prioritiesOf(work)).containsExactly(LOW);
    }
  }

  @Test
  void aRequestsAttributeWinsOverItsConnectionsWhichWinsOverTheTable() throws Exception {
    Map<String, byte[]> low = Map.of(PRIORITY, toBytes("low"));
    try (Connection connection =
        ConnectionFactory.createConnection(settings(""), null, User.getCurrent(), low)) {
      Table table = connection.getTable(urgent.getName());
      Table normal =
          connection
              .getTableBuilder(urgent.getName(), null)
              .setRequestAttribute(PRIORITY, toBytes("normal"))
              .build();
      table.get(get(1));

      assertThat(prioritiesOf(() -> table.get(get(1)))).containsExactly(LOW);
      assertThat(prioritiesOf(() -> count(normal, new Scan()))).containsExactly(NORMAL);
      assertThat(prioritiesOf(() -> normal.get(mark(get(1), HIGH)))).containsExactly(HIGH);
    }
  }

  @Test
  void aFamilysValueWinsOverItsTablesAndAMisspeltKeyIsTold() throws Exception {
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.hbase"));
    Table table =
        load(
            mark(describe("families"), HIGH).setValue("headway.priorty", "low"),
            family -> family.setConfiguration(PRIORITY, "low"));
    log.stopCapturing();
    String warning = "table families: \"headway.priorty\" is ignored: use headway.priority, ";

    assertThat(prioritiesOf(() -> table.get(get(1)))).containsExactly(LOW);
    assertThat(log.getOutput()).contains(warning);
    assertThat(status("Warnings")).anyMatch(line -> line.startsWith(warning));
    assertThat(status("MarkedTables")).contains("families high", "families/f low", "urgent high");
  }

  @Test
  void theServerSaysWhatIsOn() throws Exception {
    assertThat(status("Features")).contains("tagging of HDFS requests", "priority in HBase");
    assertThat(status("Problems")).noneMatch(problem -> problem.contains("is off"));
    assertThat(HBaseTables.serverLog)
        .containsOnlyOnce("is on in this RegionServer: tagging of HDFS requests; ");
    assertThat(Priorities.haveEffect(plain)).isTrue();
  }

  @Test
  void aValueOnANamespaceIsRefusedWithWhatToDoInstead() {
    NamespaceDescriptor shop =
        NamespaceDescriptor.create("shop").addConfiguration(PRIORITY, "high").build();

    assertThatThrownBy(() -> admin.createNamespace(shop))
        .hasMessageContaining("\"table=shop:* priority=high\" to headway.hbase.rules");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnmarkedScanInPagesKeepsToTheLimitOfOneScan(boolean reversed) throws Exception {
    Table table = load(mark(describe("paged" + reversed), HIGH), f -> f);
    ReadCounts counts =
        ReadCounts.during(
            () -> {
              for (int page = 0; page < ROWS; page += 125) {
                Scan scan = new Scan().setReadType(Scan.ReadType.PREAD).setReversed(reversed);
                scan.withStartRow(row(reversed ? ROWS - 1 - page : page)).setLimit(125);
                assertThat(count(table, scan)).isEqualTo(125);
              }
            });

    // The limit is 8 blocks of the 17. Each of the 8 pages also has a parallel seek.
    assertThat(counts.normal()).as("%s", counts).isGreaterThanOrEqualTo(8);
    assertThat(prioritiesOf(() -> count(table, new Scan().withStartRow(row(500)).setLimit(9))))
        .containsExactly(HIGH);
  }

  @Test
  void readsFlushesAndCompactionsNameTheirTableAndUser() throws Exception {
    Table table = load(describe("named"), f -> f);
    table.get(mark(get(1), HIGH));
    try (PriorityScope scope = PriorityScope.openForTenant("web shop")) {
      table.get(get(1));
    }
    region(table).compact(true);
    String user = User.getCurrent().getShortName();

    assertThat(innerTenants(wire.writes()))
        .contains(
            new InnerTenant("flush", "named", ""), new InnerTenant("compaction", "named", ""));
    assertThat(innerTenants(wire.reads()))
        .contains(
            new InnerTenant("", "named", user),
            new InnerTenant("web shop", "named", user),
            new InnerTenant("compaction", "named", ""));
  }

  private static Stream<InnerTenant> innerTenants(List<Wire.Request> requests) {
    return requests.stream()
        .flatMap(each -> ClientName.parse(each.clientName()).tag().inner().stream());
  }

  private static Configuration settings(String priority) throws IOException {
    Configuration conf = new Configuration(hbase.connection().getConfiguration());
    conf.set(PRIORITY, priority);
    return conf;
  }

  private static String[] status(String attribute) throws Exception {
    ObjectName bean = new ObjectName("Hadoop:service=HBase,name=HeadwayRegionServerStatus");
    return (String[]) ManagementFactory.getPlatformMBeanServer().getAttribute(bean, attribute);
  }
}
