package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Which volumes a DataNode schedules. */
class DataNodeSettingsIT {
  private static final Path FILE = new Path("/file");

  @TempDir(factory = InBuildFolder.class)
  private java.nio.file.Path folder;

  @Test
  void aBadSettingGivesStockBehaviourAndOneLineThatNamesIt() throws Exception {
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.datanode"));
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, Map.of("headway.floor", "lots"))) {
      assertThat(hdfs.write(FILE, 3 * MIB)).isEqualTo(hdfs.read(FILE));
      assertThat(ScheduledHdfs.sources()).isEmpty();
      assertThat(ScheduledHdfs.status().path("failure").asText()).contains("headway.floor");
    } finally {
      log.stopCapturing();
    }
    assertThat(log.getOutput().lines())
        .singleElement()
        .asString()
        .contains("runs as stock", "headway.floor", "\"lots\"", "from 1% to 90%");
  }

  @Test
  void anSsdPassesThroughAndAHardDiskThatIsSwappedInIsScheduled() throws Exception {
    String added = folder.resolve("added").toString();
    var settings = Map.of("headway.disk.kind", " SSD ", "headway.disk.kind." + added, "hdd");
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, settings)) {
      byte[] bytes = hdfs.write(FILE, 6 * MIB);
      hdfs.evict();
      assertThat(hdfs.read(FILE)).isEqualTo(bytes);
      assertThat(hdfs.count("TurnReadBytes") + hdfs.count("SmallReads")).isZero();
      assertThat(ScheduledHdfs.status().path("volumes").findValuesAsText("reason"))
          .containsOnly("it is not on a hard disk");
      hdfs.fs.delete(FILE, false);

      DataNode datanode = hdfs.cluster.getDataNodes().get(0);
      String key = "dfs.datanode.data.dir";
      datanode.reconfigurePropertyImpl(key, datanode.getConf().get(key) + "," + added);
      datanode.reconfigurePropertyImpl(key, added);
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
}
