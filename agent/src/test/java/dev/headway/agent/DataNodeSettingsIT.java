package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.datanode.hooks.AdminHooks;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** What a DataNode makes of bad settings, and which volumes it schedules. */
class DataNodeSettingsIT {
  private static final Path FILE = new Path("/file");
  private static final String ORDER_FILE = "headway-mode.properties";

  @TempDir(factory = InBuildFolder.class)
  private java.nio.file.Path folder;

  @Test
  void badValuesCostOnlyTheirOwnKeysAndAMendedRuleForAHostIsTakenLive() throws Exception {
    var settings =
        Map.of(
            "headway.shares", "host:127.0.0.1 weight=lots",
            "headway.staging.bytes", "some",
            "headway.journal.folder", folder.resolve("journal").toString(),
            "headway.journal.bytes", "4m",
            "headway.journal.age", "30");
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.datanode"));
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, settings)) {
      assertThat(log.getOutput()).containsOnlyOnce("\"lots\"").contains("from 0.01 to 1000");
      assertThat(ScheduledHdfs.status().path("bad_settings"))
          .map(JsonNode::asText)
          .satisfiesExactly(
              age -> assertThat(age).contains("headway.journal.age", "restart the DataNode"),
              rule -> assertThat(rule).contains("headway.shares", "dfsadmin -reconfig"),
              size -> assertThat(size).contains("headway.staging.bytes", "\"some\""));
      try (FSDataOutputStream out = hdfs.fs.create(new Path("/synced"))) {
        for (int i = 0; i < 10; i++) {
          out.write(i);
          out.hsync();
        }
      }
      assertThat(hdfs.count("JournalSyncs")).isPositive();

      reconfigure(hdfs, Map.of("headway.shares", "host:127.0.0.1 weight=7 cap=20%"));

      byte[] bytes = hdfs.write(FILE, 3 * MIB);
      hdfs.evict();
      assertThat(hdfs.read(FILE)).isEqualTo(bytes);
      JsonNode status = ScheduledHdfs.status();
      assertThat(status.path("bad_settings")).hasSize(2);
      assertThat(status.findPath("tenants"))
          .filteredOn(tenant -> tenant.path("name").asText().startsWith("host:"))
          .singleElement()
          .satisfies(
              host -> {
                assertThat(host.path("name").asText()).isEqualTo("host:127.0.0.1");
                assertThat(host.path("weight").asDouble()).isEqualTo(7);
                assertThat(host.path("cap_ratio").asDouble()).isEqualTo(0.2);
                assertThat(host.path("read_bytes_total").asLong()).isPositive();
                assertThat(host.path("written_bytes_total").asLong()).isPositive();
              });
    } finally {
      log.stopCapturing();
    }
  }

  @Test
  void anSsdPassesThroughAndAHardDiskThatIsSwappedInGetsItsOwnSettings() throws Exception {
    String added = folder.resolve("added").toString();
    // Left by another node. Hadoop has to format the volume all the same.
    var staleOrder = Files.createDirectory(folder.resolve("added")).resolve(ORDER_FILE);
    Files.writeString(staleOrder, "format=1\nserial=5\nmode=off\noverrides=on\n");
    var settings = Map.of("headway.disk.kind", " SSD ");
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, settings)) {
      byte[] bytes = hdfs.write(FILE, 6 * MIB);
      hdfs.evict();
      assertThat(hdfs.read(FILE)).isEqualTo(bytes);
      assertThat(hdfs.count("TurnReadBytes") + hdfs.count("SmallReads")).isZero();
      assertThat(ScheduledHdfs.status().path("volumes").findValuesAsText("reason"))
          .containsOnly("it is not on a hard disk");
      hdfs.fs.delete(FILE, false);

      String key = "dfs.datanode.data.dir";
      String former = hdfs.cluster.getDataNodes().get(0).getConf().get(key);
      String ownKind = "headway.disk.kind." + added;
      reconfigure(hdfs, Map.of(key, former + "," + added, ownKind, "hdd"));
      reconfigure(hdfs, Map.of(key, added, ownKind, "hdd"));
      assertThat(ScheduledHdfs.status().path("settings").path(ownKind).asText()).isEqualTo("hdd");
      assertThat(ScheduledHdfs.status().path("awaiting_restart")).isEmpty();
      await().until(() -> Files.notExists(staleOrder));
      hdfs.cluster.triggerHeartbeats();
      hdfs.write(FILE, 6 * MIB);
      hdfs.evict();
      assertThat(hdfs.read(FILE)).isEqualTo(bytes);
      assertThat(hdfs.count("TurnReadBytes")).isPositive();
      assertThat(ScheduledHdfs.status().path("volumes").findValuesAsText("folder"))
          .singleElement()
          .asString()
          .startsWith(added);
    }
  }

  /** The calls of {@code dfsadmin -reconfig}, which makes them on a thread of its own. */
  private static void reconfigure(ScheduledHdfs hdfs, Map<String, String> edits) throws Exception {
    DataNode datanode = hdfs.cluster.getDataNodes().get(0);
    Configuration files = new Configuration(datanode.getConf());
    edits.forEach(files::set);
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              AdminHooks.reloaded(datanode, files);
              for (String key : edits.keySet()) {
                if (datanode.isPropertyReconfigurable(key)) {
                  String taken = datanode.reconfigurePropertyImpl(key, edits.get(key));
                  datanode.getConf().set(key, taken);
                }
              }
              return null;
            });
    new Thread(task).start();
    task.get(1, TimeUnit.MINUTES);
  }
}
