package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.headway.conf.SiteXml;
import dev.headway.nodes.MockNodes;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The built command against a thousand mock nodes. It is timed, and so needs a quiet machine. */
@EnabledIfSystemProperty(
    named = "slow.fleet",
    matches = "true",
    disabledReason = "make test-fleet runs it")
class FleetIT {
  private static final int DISKS = 12;

  @Test
  void statusEndsInTimeAndFitsAScreenWhileFiftyNeverAnswer(@TempDir Path conf) throws IOException {
    SiteXml.write(conf.resolve("core-site.xml"), "fs.defaultFS=file:///");
    SiteXml.write(conf.resolve("hdfs-site.xml"), "dfs.replication=3");
    List<String> beans = List.of(bean(1), bean(2));
    try (MockNodes mocks = new MockNodes()) {
      List<String> nodes = new ArrayList<>();
      for (int i = 0; i < 1000; i++) {
        nodes.add(i % 20 == 19 ? mocks.silent() : mocks.serving(reading -> beans.get(reading - 1)));
      }

      long beganNanos = System.nanoTime();
      Launch status = Launch.of("status", "--conf", conf, "--node", String.join(",", nodes));
      Duration took = Duration.ofNanos(System.nanoTime() - beganNanos);

      System.out.println(status.out() + took);
      assertThat(status.code()).as(status.err()).isEqualTo(4);
      assertThat(status.out()).startsWith("DataNodes: 950 on, 50 unreachable\n");
      assertThat(status.out().lines()).hasSizeLessThan(24).allMatch(line -> line.length() <= 80);
      assertThat(took).isLessThan(Duration.ofSeconds(15));
    }
  }

  private static String bean(int reading) {
    DataNodeStatus status = new DataNodeStatus();
    status.mode = "on";
    status.uptimeSeconds = 2 * reading;
    for (int i = 0; i < DISKS; i++) {
      DataNodeStatus.Disk disk = new DataNodeStatus.Disk();
      disk.name = "sd" + (char) ('a' + i);
      disk.put(Figure.BUSY, 1.7 * reading);
      List.of("high", "normal", "low").forEach(name -> disk.priorities.add(account(name, reading)));
      List.of("user:hbase", "etl", "reports", "backup", "system")
          .forEach(name -> disk.tenants.add(account(name, reading)));
      status.disks.add(disk);
    }
    return JsonNodeFactory.instance
        .objectNode()
        .put("Status", status.toJson().toString())
        .toString();
  }

  private static Figures account(String name, int reading) {
    Figures account = new Figures();
    account.name = name;
    EnumSet.range(Figure.READ, Figure.SERVICE_P99).forEach(each -> account.put(each, 0.012345));
    account.put(Figure.READ, 40_000_000L * reading);
    account.put(Figure.DISK_TIME, 0.3 * reading);
    return account;
  }
}
