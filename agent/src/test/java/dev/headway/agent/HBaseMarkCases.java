package dev.headway.agent;

import static dev.headway.agent.HBaseTables.FAMILY;
import static dev.headway.agent.HBaseTables.ROWS;
import static dev.headway.agent.HBaseTables.VALID;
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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.client.ClientName;
import dev.headway.client.InnerTenant;
import dev.headway.client.PriorityScope;
import dev.headway.hbase.Priorities;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.JSONBean;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Each way to give a mark, by the DataNode's counters. {@link HBaseIT} runs these. */
@SuppressWarnings("try")
abstract class HBaseMarkCases {
  private static final String PRIORITY = "headway.priority";
  private static final byte[] COUNTER = toBytes("counter");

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
  void aScopeCoversGetsBatchesScansAndMutationsAndLeavesThemUnchanged() throws Exception {
    Get get = get(1);
    try (PriorityScope scope = PriorityScope.open(LOW)) {
      assertThat(
              prioritiesOf(
                  () -> {
                    urgent.get(get);
                    urgent.get(List.of(get, get(500)));
                    count(urgent, new Scan());
                    urgent.checkAndMutate(unmet().build(new Delete(row(1))));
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
    assertThat(bean().path("Calls"))
        .anyMatch(
            row ->
                row.path("key").asText().equals("HighCallsTotal") && row.path("value").isNumber());
  }

  @Test
  void aValueOnANamespaceIsRefusedWithWhatToDoInstead() {
    NamespaceDescriptor shop =
        NamespaceDescriptor.create("shop").addConfiguration(PRIORITY, "high").build();

    assertThatThrownBy(() -> admin.createNamespace(shop))
        .hasMessageContaining("\"table=shop:* priority=high\" to headway.hbase.rules");
  }

  @Test
  void aMutationsAttributeCoversItsRead() throws Exception {
    List<ReadCounts.Work> mutations =
        List.of(
            () -> urgent.increment(mark(new Increment(row(1)).addColumn(FAMILY, COUNTER, 1), LOW)),
            () -> urgent.append(mark(new Append(row(2)).addColumn(FAMILY, COUNTER, COUNTER), LOW)),
            () -> urgent.delete(mark(new Delete(row(3)).addColumn(FAMILY, COUNTER), LOW)),
            () -> urgent.checkAndMutate(unmet().build(mark(new Delete(row(1)), LOW))),
            () ->
                urgent.checkAndMutate(
                    unmet().build(RowMutations.of(List.of(mark(new Delete(row(1)), LOW))))));

    for (ReadCounts.Work mutation : mutations) {
      assertThat(prioritiesOf(mutation)).containsExactly(LOW);
    }
    assertThat(prioritiesOf(() -> urgent.get(get(1)))).containsExactly(HIGH);
  }

  @Test
  void aMisspeltAttributeFailsItsMutationAlone() {
    Increment good = new Increment(row(4)).addColumn(FAMILY, COUNTER, 1);
    Increment badValue = new Increment(good).setAttribute(PRIORITY, toBytes("urgent"));
    Delete badKey = new Delete(row(1)).setAttribute("headway.priorty", toBytes("low"));
    Object[] results = new Object[2];

    assertThatThrownBy(() -> urgent.increment(badValue))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining(VALID);
    assertThatThrownBy(() -> urgent.checkAndMutate(unmet().build(badKey)))
        .hasMessageContaining("\"headway.priorty\" is unknown: use headway.priority");
    assertThatThrownBy(() -> urgent.batch(List.of(badValue, good), results))
        .hasMessageContaining(VALID);
    assertThat(((Result) results[1]).getValue(FAMILY, COUNTER)).isEqualTo(toBytes(1L));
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

  private static CheckAndMutate.Builder unmet() {
    return CheckAndMutate.newBuilder(row(1)).ifNotExists(FAMILY, FAMILY);
  }

  private static Configuration settings(String priority) throws IOException {
    Configuration conf = new Configuration(hbase.connection().getConfiguration());
    conf.set(PRIORITY, priority);
    return conf;
  }

  private static Stream<String> status(String attribute) throws Exception {
    return StreamSupport.stream(bean().path(attribute).spliterator(), false).map(JsonNode::asText);
  }

  /** As HBase's {@code /jmx} page writes it. */
  private static JsonNode bean() throws Exception {
    ObjectName name = new ObjectName("Hadoop:service=HBase,name=HeadwayRegionServerStatus");
    StringWriter page = new StringWriter();
    try (JSONBean.Writer writer = new JSONBean().open(new PrintWriter(page))) {
      writer.write(ManagementFactory.getPlatformMBeanServer(), name, null, false);
    }
    return new ObjectMapper().readTree(page.toString()).at("/beans/0");
  }
}
