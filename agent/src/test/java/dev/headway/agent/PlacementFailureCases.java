package dev.headway.agent;

import static dev.headway.agent.PlacementIT.cluster;
import static dev.headway.agent.PlacementIT.count;
import static dev.headway.agent.PlacementIT.tiers;
import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.TieredHdfs.CAPACITY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Restarts, and what spoils the cluster for other cases. {@link PlacementIT} runs these. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class PlacementFailureCases {
  @Test
  @Order(1)
  void aRestartKeepsEveryBlockWhereItIs() throws IOException {
    Path whole = write(tiers.smallWriter(), "/whole", SMALL);
    tiers.assertOn(whole, SMALL, SSD, SSD, SSD);

    cluster.restartDataNodes(true);
    cluster.restartNameNode(true);

    tiers.assertOn(whole, SMALL, SSD, SSD, SSD);
  }

  @Test
  @Order(2)
  void aFailedSsdMeansTheDiskBeforeAndAfterHadoopNotices() throws Exception {
    FileSystem client = tiers.smallWriter();
    Path before = write(client, "/before-failure", SMALL);
    tiers.assertOn(before, SMALL, SSD, SSD, SSD);
    DataNode node = cluster.getDataNodes().get(0);
    FsVolumeImpl ssd = TieredHdfs.volumes(node, SSD).get(0);
    java.nio.file.Path rbw =
        ssd.getFinalizedDir(cluster.getNamesystem().getBlockPoolId())
            .toPath()
            .resolveSibling("rbw");
    Files.move(rbw, rbw.resolveSibling("lost"));
    Files.createFile(rbw);

    Path during = write(client, "/during-failure", SMALL);
    tiers.assertOn(during, SMALL, SSD, SSD, DISK);
    assertThat(count("Faults")).isEqualTo(1);
    soon().until(() -> TieredHdfs.volumes(node, SSD).isEmpty());
    tiers.assertOn(write(client, "/after-failure", SMALL), SMALL, SSD, SSD, DISK);
    tiers.assertOn(before, SMALL, SSD, SSD, DISK);
  }

  @Test
  @Order(3)
  void theNameNodeNeverTakesTheHardDisksForFullBecauseOfPlacedBlocks() throws IOException {
    FileSystem client = tiers.smallWriter();
    long blockBytes = 150L * MIB;
    long placed = count("SsdBlocks");
    for (int i = 0; i < 2 * CAPACITY / blockBytes + 5; i++) {
      Path file = new Path("/many/" + i);
      try (FSDataOutputStream out = client.create(file, true, 4096, (short) 3, blockBytes)) {
        out.write(i);
        out.hflush();
        assertThat(tiers.blockOf(file).getLocations()).hasSize(3);
      }
    }
    assertThat(count("SsdBlocks") - placed).isGreaterThan(10);
  }
}
