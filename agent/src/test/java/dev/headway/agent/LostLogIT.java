package dev.headway.agent;

import static dev.headway.agent.Crashes.BYTES;
import static dev.headway.agent.Crashes.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.journal.store.SetAside;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster.DataNodeProperties;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.util.Time;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three DataNodes lose power, and the third comes back without the agent, then without its log. */
class LostLogIT {
  private static final Path WITHOUT_AGENT = new Path("/recovered-without-agent");
  private static final Path WITHOUT_LOG = new Path("/recovered-without-log");
  private static final Path ALONE = new Path("/only-on-the-third");

  @TempDir(factory = InBuildFolder.class)
  java.nio.file.Path folder;

  private ScheduledHdfs hdfs;

  @BeforeEach
  void start() throws IOException {
    Configuration[] own = {ownJournal(0), ownJournal(1), ownJournal(2)};
    hdfs =
        new ScheduledHdfs(
            folder.resolve("hdfs"),
            Map.of("headway.journal.bytes", "4m", "ipc.client.connect.max.retries", "0"),
            nodes -> nodes.numDataNodes(3).dataNodeConfOverlays(own));
  }

  @AfterEach
  void stop() {
    hdfs.close();
  }

  @Test
  void theShortReplicasNeverCutTheSoundOnesAndAnOnlyReplicaComesBack() throws Exception {
    DataNode third = hdfs.cluster.getDataNodes().get(2);
    List<java.nio.file.Path> volumes = Crashes.volumesOf(third);
    Configuration conf = new Configuration(third.getConf());
    Crashes.sync(hdfs.fs.create(WITHOUT_AGENT, (short) 3), 101);
    Crashes.sync(hdfs.fs.create(WITHOUT_LOG, (short) 3), 101);
    Crashes.sync(hdfs.fs.create(ALONE, (short) 3), 9);
    long alone = blockOf(ALONE).getBlockId();
    List<java.nio.file.Path> others = new ArrayList<>();
    for (int node = 0; node < 2; node++) {
      others.addAll(Crashes.volumesOf(hdfs.cluster.getDataNodes().get(node)));
    }
    List<DataNodeProperties> stopped = new ArrayList<>();
    for (DataNode node : List.copyOf(hdfs.cluster.getDataNodes())) {
      stopped.add(Crashes.kill(hdfs.cluster, node));
    }
    hdfs.fs.getClient().closeAllFilesBeingWritten(true);
    for (Path file : List.of(WITHOUT_AGENT, WITHOUT_LOG, ALONE)) {
      Crashes.loseWhatOnlyLogsHave(volumes, blockOf(file).getBlockName());
    }
    deleteReplicas(others, blockOf(ALONE).getBlockName());

    long startedMillis = Time.monotonicNow();
    try (ChildDataNode stock = ChildDataNode.start(folder, conf, false)) {
      restart(stopped.get(0));
      restart(stopped.get(1));
      soon().until(() -> !stock.process().isAlive() || hasRegistered(third, startedMillis));
      assertThat(recovered(WITHOUT_AGENT)).hasSize(BYTES.length).isEqualTo(BYTES);
      assertThat(stockSaid()).contains("/storage (Is a directory)");
    }

    Files.delete(Crashes.logOf(third));
    DataNode withoutLog = restart(stopped.get(2));
    assertThat(hdfs.count("JournalSetAside")).isEqualTo(3);
    assertThat(recovered(WITHOUT_LOG)).hasSize(BYTES.length).isEqualTo(BYTES);

    // The other two are still asked, and answer that they have no replica.
    assertThat(hdfs.fs.getFileBlockLocations(ALONE, 0, 1)[0].getNames()).hasSize(3);
    awaitFailedRecovery(alone);
    DataNodeProperties forRestore =
        hdfs.cluster.stopDataNode(hdfs.cluster.getDataNodes().indexOf(withoutLog));
    SetAside.restore(volumes, alone);
    restart(forRestore);
    assertThat(recovered(ALONE)).isEqualTo(Arrays.copyOf(BYTES, Crashes.SYNC_BYTES));
  }

  private static void deleteReplicas(List<java.nio.file.Path> volumes, String block)
      throws IOException {
    for (java.nio.file.Path volume : volumes) {
      try (var files = Files.walk(volume.resolve("current"))) {
        for (var file : files.filter(it -> it.toFile().getName().startsWith(block)).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void awaitFailedRecovery(long blockId) throws IOException {
    AtomicBoolean failed = new AtomicBoolean();
    LogTap tap =
        new LogTap(
            DataNode.class.getName(),
            event -> {
              if (event
                  .getRenderedMessage()
                  .matches("(?s)recover Block.*" + blockId + ".*FAILED.*")) {
                failed.set(true);
              }
            });
    try {
      soon().until(() -> hdfs.fs.recoverLease(ALONE) || failed.get());
    } finally {
      tap.close();
    }
    assertThat(hdfs.fs.isFileClosed(ALONE)).isFalse();
    // So that the next recovery need not wait for this one to time out.
    var blocks = hdfs.cluster.getNamesystem().getBlockManager();
    blocks.successfulBlockRecovery(blocks.getStoredBlock(blockOf(ALONE).getLocalBlock()));
  }

  private byte[] recovered(Path file) throws IOException {
    return Crashes.recovered(hdfs.fs, file);
  }

  private DataNode restart(DataNodeProperties stopped) throws IOException {
    hdfs.cluster.restartDataNode(stopped, true);
    List<DataNode> nodes = hdfs.cluster.getDataNodes();
    DataNode node = nodes.get(nodes.size() - 1);
    soon().until(node::isDatanodeFullyStarted);
    return node;
  }

  private ExtendedBlock blockOf(Path file) throws IOException {
    return hdfs.fs.getClient().getLocatedBlocks(file.toString(), 0).get(0).getBlock();
  }

  private boolean hasRegistered(DataNode node, long sinceMillis) {
    var nodes = hdfs.cluster.getNamesystem().getBlockManager().getDatanodeManager();
    return nodes.getDatanode(node.getDatanodeUuid()).getLastUpdateMonotonic() > sinceMillis;
  }

  private String stockSaid() throws IOException {
    return Files.readString(folder.resolve("child.log"));
  }

  private Configuration ownJournal(int node) throws IOException {
    Configuration conf = LastingPorts.dataNode();
    conf.set("headway.journal.folder", folder.resolve("ssd" + node).toString());
    return conf;
  }
}
