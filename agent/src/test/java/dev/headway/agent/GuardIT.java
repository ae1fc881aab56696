package dev.headway.agent;

import static dev.headway.agent.Crashes.BYTES;
import static dev.headway.agent.Crashes.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSCluster.DataNodeProperties;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own work on a DataNode's storage, while a volume is guarded and after a crash. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GuardIT {
  private static final int SYNCS = 5;

  @TempDir(factory = InBuildFolder.class)
  static java.nio.file.Path folder;

  private static Configuration conf;
  private static MiniDFSCluster cluster;
  private static java.nio.file.Path volume;

  @BeforeAll
  static void start() throws IOException {
    conf = new HdfsConfiguration();
    Map.of(
            "headway.disk.kind", "hdd",
            "headway.read.path", "plain",
            "headway.journal.folder", folder.resolve("ssd").toString(),
            "headway.journal.bytes", "4m",
            "dfs.heartbeat.interval", "1",
            "dfs.replication", "1")
        .forEach(conf::set);
    MiniDFSNNTopology nameNodes = MiniDFSNNTopology.simpleFederatedTopology(1);
    MiniDFSNNTopology.NNConf first = nameNodes.getNameservices().get(0).getNNs().get(0);
    first.setIpcPort(LastingPorts.next()).setHttpPort(LastingPorts.next());
    cluster =
        LastingPorts.cluster(conf, folder.resolve("hdfs").toFile())
            .nnTopology(nameNodes)
            .storagesPerDatanode(1)
            .build();
    cluster.waitActive();
    volume = Crashes.volumesOf(dataNode()).get(0);
  }

  @AfterAll
  static void stop() {
    cluster.shutdown();
  }

  @Test
  void anIdleNodeNeedsNoLog() throws Exception {
    guarding(0, "/idle").close();
    soon().until(() -> !Crashes.isMarked(volume));
    java.nio.file.Path log = Crashes.logOf(dataNode());
    DataNodeProperties stopped = crash();
    Files.delete(log);

    restart(stopped);

    assertWhole(fs(0), "/idle");
  }

  @Test
  void aRollingUpgradeGoesThroughACrashAndIsFinalized() throws Exception {
    fs(0).setSafeMode(SafeModeAction.ENTER);
    fs(0).rollingUpgrade(RollingUpgradeAction.PREPARE);
    fs(0).setSafeMode(SafeModeAction.LEAVE);
    guarding(0, "/rolling");
    soon().until(() -> dataNode().getFSDataset().trashEnabled(poolId(0)));
    restart(crash());

    FSDataOutputStream open = guarding(0, "/rolled");
    fs(0).rollingUpgrade(RollingUpgradeAction.FINALIZE);
    soon().until(() -> !dataNode().getFSDataset().trashEnabled(poolId(0)));
    open.close();

    assertWhole(fs(0), "/rolling");
    assertWhole(fs(0), "/rolled");
  }

  @Test
  void anUpgradeAndItsRollbackEachFollowACrashAndAnUpgradeIsFinalized() throws Exception {
    java.nio.file.Path previous = volume.resolve("current/" + poolId(0) + "/previous");
    guarding(0, "/before");
    upgradeAfterCrash();
    assertThat(previous).exists();

    guarding(0, "/undone");
    DataNodeProperties stopped = crash();
    Configuration ofNameNode = new Configuration(cluster.getConfiguration(0));
    cluster.shutdownNameNode(0);
    NameNode.doRollback(ofNameNode, false);
    restartNameNode(StartupOption.REGULAR);
    stopped.setDnArgs("-rollback");
    restart(stopped);
    assertThat(previous).doesNotExist();
    assertThat(fs(0).exists(new Path("/undone"))).isFalse();

    guarding(0, "/again");
    upgradeAfterCrash();
    FSDataOutputStream open = guarding(0, "/after");
    fs(0).finalizeUpgrade();
    cluster.triggerBlockReports();
    soon().until(() -> !Files.exists(previous));
    open.close();
    assertWhole(fs(0), "/before");
    assertWhole(fs(0), "/after");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aBlockPoolComesAndIsDeletedWhileAnotherSyncs() throws Exception {
    DistributedFileSystem staying = fs(0);
    String first = poolId(0);
    Configuration without = new Configuration(dataNode().getConf());
    FSDataOutputStream open = guarding(0, "/first");
    cluster.addNameNode(conf, 0);
    soon().until(() -> dataNode().isDatanodeFullyStarted());
    // The cluster numbers its NameNodes anew.
    int added = poolId(0).equals(first) ? 1 : 0;
    cluster.triggerHeartbeats();
    guarding(added, "/second");
    dataNode().refreshNamenodes(without);
    soon().ignoreExceptions().until(() -> deletes(poolId(added)));
    open.hsync();

    DataNodeProperties stopped = crash();
    fs(1).getClient().closeAllFilesBeingWritten(true);
    cluster.restartDataNode(stopped, true);
    soon().until(() -> dataNode().isBPServiceAlive(first) && dataNode().isDatanodeFullyStarted());

    assertWhole(staying, "/first");
  }

  private static boolean deletes(String poolId) throws IOException {
    dataNode().deleteBlockPool(poolId, true);
    return !Files.exists(volume.resolve("current").resolve(poolId));
  }

  /** Leaves a file open that has records. */
  private static FSDataOutputStream guarding(int nameNode, String name) throws IOException {
    FSDataOutputStream out = Crashes.sync(fs(nameNode).create(new Path(name)), SYNCS);
    soon().until(() -> Files.isDirectory(volume.resolve("storage")));
    return out;
  }

  private static DataNodeProperties crash() throws Exception {
    DataNodeProperties stopped = Crashes.kill(cluster, dataNode());
    fs(0).getClient().closeAllFilesBeingWritten(true);
    stopped.setDnArgs("-regular");
    return stopped;
  }

  private static void upgradeAfterCrash() throws Exception {
    DataNodeProperties stopped = crash();
    restartNameNode(StartupOption.UPGRADE);
    restart(stopped);
  }

  private static void restartNameNode(StartupOption option) throws IOException {
    cluster.restartNameNode(0, false, option.getName());
  }

  private static void restart(DataNodeProperties stopped) throws IOException {
    cluster.restartDataNode(stopped, true);
    soon().until(() -> dataNode().isDatanodeFullyStarted());
    cluster.triggerBlockReports();
    // The client's first call may still use its connection to a NameNode that has stopped.
    soon().ignoreExceptions().until(() -> !fs(0).isInSafeMode());
    assertThat(volume.resolve("storage")).doesNotExist();
  }

  private static void assertWhole(DistributedFileSystem fs, String name) throws IOException {
    assertThat(volume.resolve("headway-set-aside")).doesNotExist();
    assertThat(Crashes.recovered(fs, new Path(name)))
        .isEqualTo(Arrays.copyOf(BYTES, SYNCS * Crashes.SYNC_BYTES));
  }

  private static String poolId(int nameNode) {
    return cluster.getNamesystem(nameNode).getBlockPoolId();
  }

  private static DistributedFileSystem fs(int nameNode) throws IOException {
    return cluster.getFileSystem(nameNode);
  }

  private static DataNode dataNode() {
    return cluster.getDataNodes().get(0);
  }
}
