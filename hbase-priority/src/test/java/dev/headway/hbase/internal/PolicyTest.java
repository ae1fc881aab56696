package dev.headway.hbase.internal;

import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static dev.headway.hbase.Priorities.mark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String ACL = "headway.hbase.acl.high";
  private static final String RULES = "headway.hbase.rules";

  private Server server =
      new Server(
          Map.of(
                  ACL,
                  "web",
                  RULES,
                  "user=phoenix table=orders priority=high deadline=50ms, user=etl-* priority=low")
              ::get);

  @ParameterizedTest
  @CsvSource({
    // user, table, its value, attribute, served as, denials
    "phoenix, orders,     ,     ,     HIGH,   0",
    "phoenix, orders,     LOW,  ,     HIGH,   0",
    "phoenix, orders,     ,     HIGH, HIGH,   0",
    "phoenix, orders,     ,     LOW,  LOW,    0",
    "phoenix, logs,       ,     HIGH, NORMAL, 1",
    "web,     logs,       ,     HIGH, HIGH,   0",
    "web,     logs,       HIGH, ,     HIGH,   0",
    "guest,   logs,       HIGH, ,     NORMAL, 1",
    "guest,   logs,       ,     LOW,  LOW,    0",
    "etl-1,   logs,       HIGH, ,     LOW,    0",
    "etl-1,   logs,       ,     HIGH, LOW,    1",
    "etl-1,   hbase:meta, ,     ,     HIGH,   0",
    ",        logs,       HIGH, ,     HIGH,   0",
  })
  void theAttributeThenTheRuleThenTheTableDecideWithinTheAcl(
      String user, String name, Priority value, Priority attribute, Priority served, int denials)
      throws IOException {
    TablePriority table = of(value == null ? table(name) : mark(table(name), value));
    Scan scan = attribute == null ? new Scan() : mark(new Scan(), attribute);

    assertThat(Scans.open(table, scan, user).tag().priority()).isEqualTo(served);
    assertThat(server.counts.deniedHigh.sum()).isEqualTo(denials);
  }

  @Test
  void aRuleGivesItsDeadlineAndAnAttributeThatIsNotAllowedLiftsNoLimit() throws IOException {
    ScannerPriority scanner = Scans.open(of(table("orders")), mark(new Scan(), HIGH), "phoenix");

    assertThat(scanner.tag().deadline()).contains(Duration.ofMillis(50));
    scanner.spend(4 << 20);
    assertThat(scanner.tag()).isEqualTo(Tag.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    // user, the tenant that it asks for, the tenant that it gets, its priority
    "guest, ,           table:logs, HIGH",
    "guest, gold,       table:logs, HIGH",
    "web,   gold,       gold,       HIGH",
    "web,   compaction, table:logs, HIGH",
    "etl,   gold,       reports,    LOW",
  })
  void aRuleThenTheCallerThenTheTableGiveTheTenant(
      String user, String asked, String tenant, Priority priority) throws IOException {
    server =
        new Server(
            Map.of(
                    "headway.hbase.acl.tenant",
                    "web,etl",
                    RULES,
                    "user=etl tenant=reports, user=e* priority=low")
                ::get);
    Scan scan =
        new Scan().setAttribute("headway.tenant", asked == null ? null : Bytes.toBytes(asked));

    Mark mark = Scans.markOf(of(mark(table("logs"), HIGH)), scan, user);

    assertThat(mark.tenant()).isEqualTo(tenant);
    assertThat(mark.priority()).isEqualTo(priority);
    assertThat(mark.deniedTenant).isEqualTo(asked != null && tenant.equals("table:logs"));
  }

  @Test
  void aChangeReachesOpenTablesWholeOrNotAtAll() throws IOException {
    TablePriority table = of(mark(table("logs"), HIGH));

    server.follow(Map.of(ACL, "guest", RULES, "priority=urgent")::get);
    assertThat(served(table, "guest")).isEqualTo(NORMAL);

    server.follow(Map.of(ACL, "guest", RULES, "user=web priority=low")::get);
    assertThat(served(table, "guest")).isEqualTo(HIGH);
    assertThat(served(table, "web")).isEqualTo(LOW);
  }

  @Test
  void aBadAclAtTheStartLetsNobodyIn() throws IOException {
    server = new Server(Map.of(ACL, "web app ops")::get);

    assertThat(served(of(mark(table("logs"), HIGH)), "web")).isEqualTo(NORMAL);
  }

  @Test
  void aBadRuleAtTheStartLeavesTheAclInForceAndCanBeMendedLive() throws IOException {
    server = new Server(Map.of(ACL, "web", RULES, "priority=urgent")::get);
    TablePriority table = of(mark(table("logs"), HIGH));
    assertThat(served(table, "web")).isEqualTo(HIGH);

    server.follow(Map.of(ACL, "guest", RULES, "priority=urgent")::get);
    assertThat(served(table, "guest")).isEqualTo(HIGH);

    server.follow(Map.of(ACL, "guest", RULES, "priority=low")::get);
    assertThat(served(table, "guest")).isEqualTo(LOW);
  }

  @Test
  void theMetricsPageListsEveryCount() throws IOException {
    server.counts.called(HIGH, 1, 2);
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    server.counts.getMetrics(collector, true);
    String page = Files.readString(Path.of("../docs/metrics.md"));

    assertThat(collector.getRecords().get(0).metrics())
        .filteredOn(metric -> !metric.name().matches("(Normal|Low)(Call|Queue).*"))
        .isNotEmpty()
        .allMatch(metric -> page.contains("`" + metric.name() + "` | " + metric.description()));
  }

  private static Priority served(TablePriority table, String user) throws IOException {
    return Scans.open(table, new Scan(), user).tag().priority();
  }

  private static TableDescriptorBuilder table(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
  }

  private TablePriority of(TableDescriptorBuilder table) {
    return new TablePriority(table.build(), key -> null, server, null);
  }
}
