package dev.headway.dist;

import static dev.headway.dist.OperatedCluster.HOSTILE;
import static dev.headway.dist.OperatedCluster.JOB;
import static dev.headway.dist.OperatedCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Port;
import dev.headway.cli.Headway;
import dev.headway.client.InnerTenant;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** An administrator's commands, and Prometheus, against real daemons under load. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatingIT {
  private static final Path MONITORING = Path.of("src/main/share/monitoring");
  private static final Path ALERTS = MONITORING.resolve("headway-alerts.yml");
  private static final String USER = "user:" + OperatedCluster.USER;
  private static final String QUOTED =
      "\"a\\u0022} 1\\u000aevil{x=\\u0022<b>\\u005c\\u001b[2J\\u202e\"";

  /** Hadoop's page can call their series only counters, which draws notes on style. */
  private static final Pattern HISTOGRAM = Pattern.compile("_seconds_(bucket|count|sum)\\b");

  /** What this cluster has no cause for. The tests of the rules and of the status have the rest. */
  private static final Pattern ABSENT =
      Pattern.compile("ALERTS|offset|headway_(program_|rule_unmatched|region_server_)");

  /** The exit code for a problem on some of the nodes. */
  private static final int SOME_NODES = 4;

  private static OperatedCluster hdfs;

  /** The system's temporary folder may be in memory, with no disk behind it. */
  static final class InBuildFolder implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context)
        throws IOException {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "operating");
    }
  }

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) Path folder) throws IOException {
    hdfs = new OperatedCluster(folder);
    hdfs.startLoad();
    await()
        .atMost(PATIENCE)
        .until(
            hdfs::status,
            node ->
                node.findValuesAsText("name").containsAll(List.of(USER, "etl", JOB, HOSTILE))
                    && !node.path("slow_reads").isEmpty());
  }

  @AfterAll
  static void stop() throws IOException {
    hdfs.close();
  }

  @Test
  void statusShowsTheLoadTheTenantsThePathsAndTheSettings() throws IOException {
    Launch status = hdfs.headway("status", "-i", "1");

    System.out.println(status.out());
    assertThat(status.code()).isZero();
    assertThat(status.out())
        .startsWith("DataNodes: 1 on\n")
        .containsPattern(" " + USER + " +weight=1 +\\d+ +\\d+\\.\\d ")
        .containsPattern(" etl +weight=3 +\\d+ +\\d+\\.\\d ")
        .containsPattern("/disk on \\w+: read path plain")
        .containsPattern("/other: left to stock Hadoop .*not on a hard disk")
        .containsPattern("0 kernel, 0 sgio, [1-9]\\d* plain")
        .contains("1 x could not start the sync journal", "headway.shares = etl weight=3")
        .containsPattern(JOB + " +Sort +" + OperatedCluster.USER + " +root.etl ")
        .contains("Slow high read: ")
        .doesNotContain("headway.floor");
  }

  @Test
  void aHostileTenantStaysTextEverywhere() throws IOException {
    Launch top = hdfs.headway("top", "-n", "2", "-i", "500ms", "--node", hdfs.address("http"));
    String log = Files.readString(hdfs.cluster.log(Daemon.DATANODE));

    System.out.println(top.out());
    assertThat(top.code()).isZero();
    assertThat(top.out().lines()).filteredOn(line -> line.startsWith(QUOTED)).hasSize(2);
    for (String text : List.of(top.out(), hdfs.headway("status", "-i", "100ms").out(), log)) {
      assertThat(text).contains(QUOTED).doesNotContain("\nevil", "\033", "\u202e");
    }
    assertThat(hdfs.headway("status", "--json", "-i", "100ms").out()).matches("[ -~\\n]*");
    assertThat(
            Prometheus.fetch("http://" + hdfs.address("http") + "/jmx?qry=*:name=HeadwayDisks,*"))
        .contains(
            "\"a~0022~007d~00201~000aevil~007bx~003d~0022~003cb~003e~005c~001b~005b2J~202e\"");
  }

  @Test
  void reconfigTakesAChangeWholeOrNotAtAll() throws Exception {
    assertThat(hdfs.dfsadmin("-reconfig", "datanode", hdfs.address("ipc"), "properties"))
        .contains("headway.mode", "headway.shares", "dfs.datanode.data.dir");

    String refused =
        hdfs.reconfigure(Map.of("headway.profile", "latency", "headway.shares", "etl weight=lots"));

    assertThat(refused)
        .contains(
            "FAILED: Change property headway.profile", "FAILED: Change property headway.shares")
        .contains("keeps all its old settings: headway.shares", "\"lots\"", "from 0.01 to 1000");
    Launch status = hdfs.headway("status", "-i", "100ms");
    assertThat(status.code()).isEqualTo(SOME_NODES);
    assertThat(status.out())
        .contains("refused the last change")
        .doesNotContain("headway.profile =");

    String taken =
        hdfs.reconfigure(
            Map.of(
                "headway.profile", " Latency ",
                "headway.shares", "etl weight=${etl.weight}",
                "etl.weight", "5",
                "headway.staging.bytes", "64m"));

    assertThat(taken).contains("SUCCESS: Changed property headway.shares").doesNotContain("FAILED");
    status = hdfs.headway("status", "-i", "100ms");
    assertThat(status.code()).isZero();
    assertThat(status.out())
        .containsPattern(" etl +weight=5 ")
        .contains("headway.turn.bytes = 16MiB", "restart:\n  headway.staging.bytes");

    hdfs.reconfigure(Map.of());
    assertThat(hdfs.status().path("settings").path("headway.profile").asText())
        .isEqualTo("balanced");
  }

  @Test
  void anObjectiveIsLiveAndShowsInTheStatus() throws Exception {
    hdfs.reconfigure(Map.of("headway.objective", "p50 10s"));
    try {
      await().atMost(PATIENCE).until(() -> hdfs.status().findPath("recent_reads").asInt() > 0);
      assertThat(hdfs.headway("status", "-i", "100ms").out())
          .contains("p50 10000ms: met on 1 of 1 disks; 100.00% of ");
    } finally {
      hdfs.reconfigure(Map.of());
    }
    assertThat(hdfs.status().findValues("objectives")).isEmpty();
  }

  @Test
  void modeSwitchesUnderLoadAndOffLeavesNobodyWaiting() throws Exception {
    hdfs.reconfigure(Map.of("headway.shares", "* cap=1%"));
    await().atMost(PATIENCE).until(() -> hdfs.status().findPath("waiters").asInt() > 0);

    Launch off = hdfs.headway("mode", "OFF", "--timeout", "1m");

    assertThat(off.code()).isZero();
    assertThat(off.out()).containsPattern(hdfs.address("ipc") + " +off +command");
    hdfs.stopLoad();
    assertThat(hdfs.status().path("fallbacks")).hasSize(1);
    hdfs.reconfigure(Map.of());
    assertThat(hdfs.headway("mode", "--json").json().findPath("mode").asText()).isEqualTo("off");
    assertThat(hdfs.dfsadmin("-refresh", hdfs.address("ipc"), "headway.mode", "observe"))
        .contains("observe command");
    assertThat(hdfs.headway("status", "-i", "100ms").out())
        .contains("nothing to gain at present: in the last minute, no small read has needed a disk")
        .doesNotContainPattern(" etl +weight=3 +\\d");
    hdfs.startLoad();
    await()
        .atMost(PATIENCE)
        .until(() -> hdfs.status().findPath("recent_small_reads_beside_bulk").asInt() > 0);
    assertThat(hdfs.headway("mode", "reset").out()).containsPattern(" on +settings");
  }

  @Test
  void onlyAnAdministratorSwitchesOrListsButAnyoneMayLookAtANode() throws IOException {
    Launch listing = asGuest("mode", "off");
    Launch order = asGuest("mode", "off", "--node", hdfs.address("ipc"));

    assertThat(listing.code()).isEqualTo(Headway.FAILED);
    assertThat(listing.err()).contains("Run this as the HDFS superuser", "--node");
    assertThat(order.code()).isEqualTo(Headway.FAILED);
    assertThat(order.out()).contains("\"guest\" is neither the DataNode's user nor in the HDFS");
    assertThat(asGuest("status", "-i", "100ms", "--node", hdfs.address("http")).out())
        .startsWith("DataNodes: 1 on\n");
  }

  @Test
  void promtoolAcceptsTheMetricsAndTheRules() throws Exception {
    assumeFalse(Prometheus.FOLDER.isEmpty(), "PROMETHEUS_FOLDER is not set");
    // Hadoop fills this page once a period, so it lags behind the status.
    String page =
        await()
            .atMost(PATIENCE)
            .until(
                () -> Prometheus.fetch("http://" + hdfs.address("http") + "/prom"),
                text -> text.contains("tenant=\"a~0022"));
    String labelled =
        page.lines()
            .filter(
                Pattern.compile(
                        "^(# \\w+ )?headway_(disk|priority|tenant|mode|settings|status|job_info|fallbacks)")
                    .asPredicate())
            .filter(HISTOGRAM.asPredicate().negate())
            .collect(Collectors.joining("\n", "", "\n"));

    assertThat(labelled).contains("tenant=\"a~0022");
    assertThat(Prometheus.promtool(labelled, "check", "metrics")).isEqualTo(new Launch(0, "", ""));
    // 3 is for notes on style, which Hadoop's own names draw too, and 1 for a page it cannot parse.
    Launch whole = Prometheus.promtool(page, "check", "metrics");
    assertThat(whole.code()).as(whole.out()).isEqualTo(3);
    assertThat(whole.out().lines())
        .filteredOn(line -> line.startsWith("headway_") && !HISTOGRAM.matcher(line).find())
        .allMatch(line -> line.endsWith("should have \"_total\" suffix"));
    assertThat(Prometheus.promtool("", "check", "rules", ALERTS.toString()).code()).isZero();
    Launch tests = Prometheus.promtool("", "test", "rules", "src/test/monitoring/alerts-test.yml");
    assertThat(tests.code()).as(tests.out()).isZero();
  }

  @Test
  void everyQueryOfTheDashboardAndEveryNameInTheRulesHasData(@TempDir Path folder)
      throws Exception {
    assumeFalse(Prometheus.FOLDER.isEmpty(), "PROMETHEUS_FOLDER is not set");
    String dashboard = Files.readString(MONITORING.resolve("headway-dashboard.json"));
    List<String> queries = new ObjectMapper().readTree(dashboard).findValuesAsText("expr");
    List<String> series =
        Pattern.compile("headway_\\w+|jvm_\\w+\\{.*?}")
            .matcher(dashboard + Files.readString(ALERTS))
            .results()
            .map(MatchResult::group)
            .filter(ABSENT.asPredicate().negate())
            .distinct()
            .toList();
    assertThat(queries).hasSizeGreaterThan(25);

    try (Prometheus prometheus = new Prometheus(folder, hdfs.address("http"), ALERTS)) {
      await()
          .atMost(PATIENCE)
          .ignoreExceptionsInstanceOf(IOException.class)
          .untilAsserted(
              () -> {
                for (String query : queries) {
                  String filled =
                      query
                          .replaceAll("\\$__(rate_interval|range)", "30s")
                          .replaceAll("\\$(instance|disk)", ".*");
                  assertThat(prometheus.query(filled).findValues("value"))
                      .as(filled)
                      .hasSizeGreaterThanOrEqualTo(ABSENT.matcher(query).find() ? 0 : 1)
                      .allMatch(sample -> Double.isFinite(sample.path(1).asDouble(Double.NaN)));
                }
              });
      for (String name : series) {
        assertThat(prometheus.query(name)).as(name).isNotEmpty();
      }
      assertThat(prometheus.api("rules").findValuesAsText("health")).containsOnly("ok");
    }
  }

  @Test
  void theCommandSaysIfNoVolumeCouldStoreTheMode() throws IOException {
    List<Path> drafts =
        hdfs.options.volumes().stream().map(v -> v.resolve("headway-mode.properties.new")).toList();
    for (Path draft : drafts) {
      // A folder in its place stops root too. The last order may still be on its way to a volume.
      await().atMost(PATIENCE).ignoreExceptions().until(() -> Files.createDirectory(draft) != null);
    }

    Launch off = hdfs.headway("mode", "off");
    for (Path draft : drafts) {
      Files.delete(draft);
    }
    Launch reset = hdfs.headway("mode", "reset", "--timeout", "1m");

    assertThat(off.code()).isEqualTo(SOME_NODES);
    assertThat(off.out())
        .containsPattern(" off +command")
        .contains("forgets this if it restarts: no volume can be written to");
    assertThat(reset.code()).isZero();
  }

  @Test
  void anAddressOfOneCommandWorksInTheOther(@TempDir Path conf) throws IOException {
    // These settings know none of the node's ports.
    SiteXml.write(
        conf.resolve("core-site.xml"),
        "fs.defaultFS=" + hdfs.cluster.configuration().get("fs.defaultFS"));
    SiteXml.write(conf.resolve("hdfs-site.xml"), "dfs.replication=1");

    assertThat(Launch.of("mode", "--conf", conf, "--node", hdfs.address("http")).out())
        .containsPattern(hdfs.address("ipc") + " +on ");
    assertThat(
            Launch.of("status", "-i", "100ms", "--conf", conf, "--node", hdfs.address("ipc")).out())
        .contains("DataNodes: 1 on", hdfs.address("http"));
  }

  @Test
  @Order(Integer.MAX_VALUE - 2)
  void whatLeavesReadsUnprotectedIsAProblemWithItsFix() throws Exception {
    hdfs.stopLoad();
    hdfs.reconfigure(
        Map.of(
            "headway.acl.high", "web",
            "headway.shares", "elt weight=3, outside cap=5%, queue:etl cap=90MB/s",
            "headway.shares.patience", "1s"));
    hdfs.readAs("hbase", Tag.NONE);
    hdfs.readAs(OperatedCluster.USER, Tag.NONE.withApplication(JOB));
    hdfs.readAs(
        "svc", Tag.NONE.withPriority(Priority.HIGH).withInner(new InnerTenant("", "t", "u")));

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              Launch status = hdfs.headway("status", "-i", "100ms");
              assertThat(status.code()).isEqualTo(SOME_NODES);
              assertThat(status.out()).containsPattern(" queue:root.etl +cap=90MB/s +\\d+ ");
              assertThat(status.out().split("\nProblems:")[1])
                  .containsPattern("refused to the user \"svc\".*add it to headway.acl.high")
                  .containsPattern(
                      "no mark arrives from the user \"hbase\".*RegionServers the agent")
                  .containsPattern("\"elt weight=3\" has matched nobody: check its pattern")
                  .containsPattern("\"outside cap=5%\" never applies.*headway run");
            });
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void offOutlastsACrashAndARuleThatIsBadAtTheStartIsMendedLive() throws Exception {
    hdfs.stopLoad();
    assertThat(hdfs.headway("mode", "off", "--timeout", "1m").code()).isZero();

    hdfs.cluster.endDataNode(true);
    hdfs.cluster.startDataNode(
        hdfs.options.withSettings(Map.of("headway.shares", "etl weight=lots")));

    Launch status = hdfs.headway("status", "-i", "100ms");
    assertThat(status.code()).isEqualTo(SOME_NODES);
    assertThat(status.out())
        .startsWith("DataNodes: 1 off (by command)\n")
        .containsPattern("Problems:\n.*headway.shares.*\"lots\".*dfsadmin -reconfig");
    assertThat(hdfs.headway("mode", "reset", "--timeout", "1m").out())
        .containsPattern(" on +settings");
    hdfs.reconfigure(Map.of("headway.shares", "etl weight=4"));
    status = hdfs.headway("status", "-i", "100ms");
    assertThat(status.code()).isZero();
    assertThat(status.out()).contains("headway.shares = etl weight=4");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void nodesThatLackTheAgentOrAreAwayAreNamed() throws Exception {
    hdfs.stopLoad();
    String closed = "127.0.0.1:" + Port.findFree(List.of());
    Launch some = hdfs.headway("mode", "--node", hdfs.address("ipc") + "," + closed);
    assertThat(some.code()).isEqualTo(SOME_NODES);
    assertThat(some.out()).contains("1 of 2 failed");

    hdfs.cluster.restart(hdfs.options.withAgentOn());

    Launch status = hdfs.headway("status", "--json");
    JsonNode node = status.json().path("nodes").path(0);
    assertThat(status.code()).isEqualTo(SOME_NODES);
    assertThat(node.path("state").asText()).isEqualTo("no-agent");
    assertThat(hdfs.headway("mode", "off").out()).contains("Headway is not running there");
  }

  private static Launch asGuest(String... arguments) throws IOException {
    return hdfs.headway(Map.of("HADOOP_USER_NAME", "guest"), arguments);
  }
}
