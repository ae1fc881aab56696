package dev.headway.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.junit.jupiter.api.Test;

class ClusterStatusTest {
  private static final String DOCUMENT =
      """
      {"format": 1, "uptime_seconds": %d, "mode": "on", "settings": {"headway.floor": "%s",
       "headway.shares": "\\n  a weight=2\\n  b cap=5%%\\n"}, "disks": [{"name": "sda",
       "abandoned": 0, "busy_seconds_total": %s, "tenants": [%s]}]}
      """;

  @Test
  void ratesAreSummedAndPercentilesTheWorstAndSettingsSaidOnce() throws IOException {
    ClusterStatus before =
        cluster(node(1, 10, "10 %", 5, tenant("etl", 50, 4, 0.01)), node(2, 7, "20%", 0, ""));
    ClusterStatus after =
        cluster(
            node(1, 12, "10 %", 6, tenant("etl", 150, 5, 0.01)),
            node(2, 9, "20%", 2, tenant("etl", 20, 0.5, 0.3) + "," + tenant("web", 2, 0.5, 0)));

    assertThat(String.join("\n", after.since(before).report(10)))
        .containsPattern("dn2:9864 +sda +100 [^\n]*\ndn1:9864 +sda +50 ")
        .containsPattern("\netl +weight=1 rank=2 +38 +60\\.0 [^\n]* 170 +- +300\\.0 ")
        .containsPattern("\nweb +weight=1 rank=2 +25 +1\\.0 ")
        .contains("headway.floor = 20%  [dn2:9864]")
        .doesNotContain("headway.floor = 10")
        .endsWith("headway.shares = a weight=2, b cap=5%");
    assertThat(after.plain(1, Sort.SHARE))
        .filteredOn("... and 1 more: raise --rows"::equals)
        .hasSize(2);
    assertThat(after.hasProblems()).isFalse();
  }

  @Test
  void aRestartGivesNoRatesAndAForgottenTenantNoNegativeOne() throws IOException {
    ClusterStatus before =
        cluster(node(1, 90, "", 0, tenant("a", 9, 9, 0)), node(2, 1, "", 0, tenant("a", 9, 9, 0)));
    ClusterStatus after =
        cluster(node(1, 2, "", 0, tenant("a", 4, 0, 0)), node(2, 3, "", 0, tenant("a", 4, 0, 0)));

    JsonNode nodes = after.since(before).json().path("nodes");

    assertThat(nodes.path(0).findValues(Rate.READ.key())).isEmpty();
    assertThat(nodes.path(1).findPath(Rate.READ.key()).asDouble()).isEqualTo(2e6);
    assertThat(nodes.path(1).findPath(Rate.SHARE.key()).asDouble()).isEqualTo(1);
  }

  @Test
  void statusNamesTheTablesAndUsersInsideHBase() throws IOException {
    String document =
        """
        {"format": 1, "uptime_seconds": %d, "disks": [{"name": "sda", "inner_tenants": [
         {"name": "table:t", "tenant": "user:hbase", "table": "t", "user": "al", "disk_seconds_total": 1},
         {"name": "table:t", "tenant": "user:hbase", "table": "t", "user": "b o", "disk_seconds_total": %d},
         {"name": "flush", "tenant": "user:hbase", "table": "t", "disk_seconds_total": %d}]}]}
        """;
    ClusterStatus before = cluster(of(1, document.formatted(1, 0, 0)));

    assertThat(
            String.join("\n", cluster(of(1, document.formatted(9, 3, 1))).since(before).report(9)))
        .containsPattern(" INNER TENANT +TABLE +USER +INSIDE +RULE +SHARE%")
        .containsPattern(" table:t +t +\"b o\" +user:hbase +- +38 ")
        .containsPattern(" flush +t +- +user:hbase +- +13 ")
        .containsPattern(" table:t +t +al +user:hbase +- +0 ");
  }

  @Test
  void regionServersAreShownBesideTheDataNodes() throws IOException {
    JsonNode bean =
        new ObjectMapper()
            .readTree(
                """
                {"MarkedTables": ["orders high"], "Problems": ["x is off"], "Warnings": ["a slip"],
                 "Calls": [{"key": "HighCallsTotal", "value": 7.0}, {"key": "LowCallsTotal", "value": 0},
                  {"key": "HighQueueP99Seconds", "value": 0.002}, {"key": "HighCallP95Seconds", "value": 0.02}]}
                """);
    ClusterStatus status =
        new ClusterStatus(
            List.of(of(1, "{\"format\": 1}")),
            List.of(
                RegionServerStatus.of(Address.parse("rs1", 16030), bean),
                RegionServerStatus.of(Address.parse("rs2", 16030), bean.path("none"))));

    assertThat(String.join("\n", status.report(10)))
        .containsPattern("\nrs1:16030 +high +7 +- +2\\.0 +- +20\\.0 +-\n\n")
        .containsSubsequence("Marked tables:", "orders high", "Warnings:", "rs1:16030: a slip")
        .containsSubsequence("Problems:", "x is off", "rs2:16030: this RegionServer has no agent");
    assertThat(status.hasProblems()).isTrue();
    assertThat(status.json().at("/regionservers/0/calls/HighCallsTotal").asInt()).isEqualTo(7);
  }

  @Test
  void eachTroubleIsAProblem() throws IOException {
    ClusterStatus status =
        cluster(
            of(1, "{\"format\": 2}"),
            of(2, "{\"format\": 1, \"failure\": \"headway.floor: bad\"}"),
            of(3, "{\"format\": 1, \"disks\": [{\"name\": \"sdb\", \"abandoned\": 1}]}"));

    assertThat(String.join("\n", status.report(10)))
        .containsSubsequence(
            "Problems:", "dn1", "not of format 1", "dn2", "headway.floor: bad", "dn3", "of sdb");
  }

  @Test
  void whatIsOutsideIsATenantWithItsProgramsAndAProblemWhileItDelaysHighReads() throws IOException {
    String document =
        """
        {"format": 1, "uptime_seconds": %d, "disks": [{"name": "sda",
         "outside_delays_high_reads": %d, "tenants": [%s,
          {"name": "outside", "read_bytes_total": %d, "estimated_disk_seconds_total": %s}],
         "outside": [{"pid": 9, "name": "a b", "user": "bob"},
          {"pid": 8, "name": "tar", "user": "root", "tenant": "backup", "gives_way": true,
           "bytes_per_second": 5000000},
          {"pid": 7, "name": "dd", "user": "root", "bytes_per_second": 95000000}]}]}
        """;
    ClusterStatus before = cluster(of(1, document.formatted(1, 0, tenant("etl", 0, 0, 0), 0, 0)));
    ClusterStatus after =
        cluster(of(1, document.formatted(3, 1, tenant("etl", 9, 0.5, 0), 200_000_000, 1.5)));

    assertThat(before.hasProblems()).isFalse();
    assertThat(after.hasProblems()).isTrue();
    assertThat(String.join("\n", after.since(before).plain(10, Sort.SHARE)))
        .containsPattern("\noutside +- +75 +100\\.0 ")
        .containsPattern("\ndd +root +- +no +dn1:9864 +sda +7 +95\\.0\ntar +root +backup +yes ")
        .containsPattern("\n\"a b\" +bob +- +no +dn1:9864 +sda +9 +-\n")
        .containsPattern("delays high reads on sda, by \"a b\" .*\"dd\" \\(pid 7.*headway run")
        .doesNotContain("\"tar\"");
  }

  @Test
  void aSlowOrFrozenDiskIsAProblem() throws IOException {
    String document =
        """
        {"format": 1, "disks": [{"name": "sda", "slow": 0, "slowness_ratio": 1.2},
         {"name": "sdb", "slow": 1, "slowness_ratio": 9.7}, {"name": "sdc", "slow": 1, "frozen": 1}]}
        """;
    assertThat(of(1, document).problems())
        .satisfiesExactly(
            slow -> assertThat(slow).startsWith("sdb takes 10 times as long").contains("smartctl"),
            frozen -> assertThat(frozen).startsWith("sdc has frozen"));
  }

  @Test
  void placementThatIsKeptOffIsAProblem() throws IOException {
    ClusterStatus status = cluster(of(1, "{\"format\": 1, \"placement_off\": [\"too old\"]}"));

    assertThat(status.hasProblems()).isTrue();
    assertThat(String.join("\n", status.report(10))).containsSubsequence("Problems:", "too old");
  }

  @Test
  void eachDeviceIsShownWithItsWriteCacheAndKernelScheduler() throws IOException {
    String volumes =
        """
        {"format": 1, "volumes": [{"folder": "/ssd"}, {"folder": "/b", "disk": "sdb"},
         {"folder": "/a", "disk": "sda", "write_cache": "write back", "kernel_scheduler": "bfq"}]}
        """;

    assertThat(cluster(of(1, volumes)).report(10))
        .containsSequence(
            "Devices:",
            "  sda: write cache write back, kernel scheduler bfq",
            "  sdb: write cache unknown, kernel scheduler unknown",
            "")
        .doesNotContain("Warnings:");
    assertThat(cluster(of(1, volumes), of(2, volumes)).report(10))
        .containsOnlyOnce("  under /a: write cache write back, kernel scheduler bfq");
  }

  @Test
  void whatWasLearntIsShownForEachDeviceOrAsAClustersRanges() throws IOException {
    String learnt =
        """
        {"format": 1,
         "volumes": [{"folder": "/a", "behaves_like": "hdd", "scattered_read_seconds": 0.008}],
         "disks": [{"name": "sda", "timed_read_bytes_per_second": %s, "positioning_seconds": 0.012,
           "chunk_bytes": 262144, "in_flight_bytes": 524288, "caches_writes": %s}]}
        """;
    NodeStatus first = of(1, learnt.formatted(200e6, 1));

    assertThat(cluster(first).report(10))
        .containsSequence(
            "Learnt of the devices:",
            "  sda: reads 200 MB/s, writes not timed, seek 12.0 ms, chunk 256 KiB, in flight 512"
                + " KiB, caches writes",
            "  /a behaves like a hard disk: scattered reads 8.00 ms");
    assertThat(String.join("\n", cluster(first, of(2, learnt.formatted(90e6, 0))).report(10)))
        .contains("all disks: reads 90 to 200 MB/s", "1 cache writes", "on 2 of 2 nodes");
  }

  @Test
  void aDiskThatIsOverrunIsAWarningButNoProblem() throws IOException {
    ClusterStatus status =
        cluster(of(1, "{\"format\": 1, \"disks\": [{\"name\": \"sda\", \"overrun\": 1}]}"));

    assertThat(String.join("\n", status.report(10))).contains("other programs overrun sda");
    assertThat(status.hasProblems()).isFalse();
  }

  @Test
  void aNodeThatSchedulesNoVolumeIsAWarningButNoProblem() throws IOException {
    ClusterStatus status =
        cluster(
            of(1, "{\"format\": 1, \"volumes\": [{\"folder\": \"/ssd\"}]}"),
            of(2, "{\"format\": 1}"));

    assertThat(String.join("\n", status.report(10)))
        .contains("Warnings:\n  dn1:9864: no volume is scheduled");
    assertThat(status.json().findValues("warnings"))
        .extracting(JsonNode::size)
        .containsExactly(1, 0);
    assertThat(status.hasProblems()).isFalse();
  }

  @Test
  void aNodeThatIsSilentClosedDeadOrNoDataNodeHoldsUpNoOther() throws IOException {
    InetAddress loopback = InetAddress.getByName("127.0.0.1");
    HttpServer other = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    other.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("<html>".getBytes(UTF_8));
          exchange.close();
        });
    other.start();
    try (ServerSocket silent = new ServerSocket(0, 1, loopback)) {
      int closedPort;
      try (ServerSocket closed = new ServerSocket(0, 1, loopback)) {
        closedPort = closed.getLocalPort();
      }
      List<Address> nodes =
          List.of(
              new Address("127.0.0.1", silent.getLocalPort(), true),
              new Address("127.0.0.1", closedPort, true),
              new Address("127.0.0.1", closedPort, false),
              new Address("127.0.0.1", other.getAddress().getPort(), true));
      DataNodes cluster = new DataNodes(new HdfsConfiguration(), Duration.ofSeconds(2));

      try (StatusPages pages = new StatusPages(cluster, nodes)) {
        ClusterStatus status = pages.read();

        assertThat(status.anyAnswered()).isFalse();
        assertThat(status.json().toString())
            .containsSubsequence("timed out", "refused", "for dead", "not a DataNode's web port");
      }
    } finally {
      other.stop(0);
    }
  }

  private static String tenant(String name, long megabytes, double diskSeconds, double waitP99) {
    return """
        {"name": "%s", "read_bytes_total": %d, "disk_seconds_total": %s, "wait_p99_seconds": %s,
         "weight": 1.0, "job_rank": 2}"""
        .formatted(name, megabytes * 1_000_000, diskSeconds, waitP99);
  }

  private static NodeStatus node(int number, int uptime, String floor, double busy, String tenants)
      throws IOException {
    return of(number, DOCUMENT.formatted(uptime, floor, busy, tenants));
  }

  private static NodeStatus of(int number, String json) throws IOException {
    return NodeStatus.of(Address.parse("dn" + number, 9864), json);
  }

  private static ClusterStatus cluster(NodeStatus... nodes) {
    return new ClusterStatus(List.of(nodes));
  }
}
