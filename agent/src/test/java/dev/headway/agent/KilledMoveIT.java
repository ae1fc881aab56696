package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeDescriptor;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One of three DataNodes is a process of its own, which gets SIGKILL at each stage of a move. */
class KilledMoveIT {
  private static final int LENGTH = 15 * MIB;

  @Test
  @SuppressWarnings("try")
  void nothingIsLostAndStockHadoopServesWhatIsLeft(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws Exception {
    try (TieredHdfs tiers = new TieredHdfs(folder, Map.of())) {
      DataNode third = tiers.hdfs.cluster.getDataNodes().get(2);
      List<java.nio.file.Path> copies = tiers.moveFolders(third);
      Configuration conf = new Configuration(third.getConf());
      // The child has the real disk's space, however full that is.
      conf.set("headway.placement.reserve", "0%");
      conf.set("headway.placement.high.water", "99%");
      DatanodeDescriptor node =
          tiers
              .hdfs
              .cluster
              .getNamesystem()
              .getBlockManager()
              .getDatanodeManager()
              .getDatanode(third.getDatanodeId());
      tiers.hdfs.cluster.stopDataNode(2);

      Path small;
      Path file;
      // A move takes the turns of "system", so this draws it out.
      conf.set("headway.shares", "system cap=1%");
      try (ChildDataNode child = ChildDataNode.start(folder, conf, true)) {
        awaitReturn(node);
        FileSystem client = tiers.smallWriter();
        small = write(client, "/small", SMALL);
        file = write(client, "/bulky", LENGTH);
        TieredHdfs.awaitCopy(copies, tiers.blockOf(file));
      }
      assertThat(tiers.filesOf(file)).anyMatch(path -> path.toString().contains("headway-move"));
      soon().until(() -> tiers.filesOf(file).size() == 4);

      // A little later, the node would have died with the data in place but not its checksums.
      ExtendedBlock block = tiers.blockOf(file).getBlock();
      File finalized = copies.get(1).resolve("../../current/finalized").normalize().toFile();
      java.nio.file.Path home = DatanodeUtil.idToBlockDir(finalized, block.getBlockId()).toPath();
      Files.write(
          Files.createDirectories(home).resolve(block.getBlockName()),
          ScheduledHdfs.random(LENGTH));

      // After a restart the move starts again. This time the node dies with both replicas whole.
      conf.unset("headway.shares");
      try (ChildDataNode child = ChildDataNode.start(folder, conf, true)) {
        awaitReturn(node);
        tiers.assertOn(file, LENGTH, DISK, DISK, DISK);
      }
      assertThat(tiers.filesOf(file)).hasSize(4).allMatch(path -> path.toFile().length() == LENGTH);

      try (ChildDataNode stock = ChildDataNode.start(folder, conf, false)) {
        awaitReturn(node);
        tiers.assertOn(small, SMALL, SSD, SSD, SSD);
        assertThat(tiers.filesOf(file)).hasSize(3);
        assertThat(tiers.blockOf(file).getLocations()).hasSize(3);
        tiers.assertBytes(file, ScheduledHdfs.random(LENGTH));
      }
    }
  }

  /** Waits until the node has registered on a new port, and has reported each volume. */
  private static void awaitReturn(DatanodeDescriptor node) {
    int formerPort = node.getXferPort();
    soon()
        .until(
            () ->
                node.getXferPort() != formerPort
                    && Arrays.stream(node.getStorageInfos())
                        .allMatch(storage -> storage.getBlockReportCount() > 0));
  }
}
