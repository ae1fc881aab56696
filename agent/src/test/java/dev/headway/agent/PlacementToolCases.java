package dev.headway.agent;

import static dev.headway.agent.PlacementIT.SLOW;
import static dev.headway.agent.PlacementIT.awaitAMove;
import static dev.headway.agent.PlacementIT.fs;
import static dev.headway.agent.PlacementIT.tiers;
import static dev.headway.agent.PlacementIT.withPolicy;
import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.CAPACITY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.StoragePolicySatisfierMode;
import org.apache.hadoop.hdfs.server.balancer.NameNodeConnector;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants;
import org.apache.hadoop.hdfs.server.namenode.sps.StoragePolicySatisfier;
import org.apache.hadoop.hdfs.server.sps.ExternalSPSContext;
import org.apache.hadoop.hdfs.tools.DFSck;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** How placed blocks meet Hadoop's own tools. {@link PlacementIT} runs these. */
abstract class PlacementToolCases {
  @Test
  void fsckListsAHealthyBlockOffItsPolicyAndQuotasChargeThePolicysType() throws Exception {
    Path folder = withPolicy("/audited", "HOT");
    fs.setQuotaByStorageType(folder, SSD, 1);
    fs.setQuotaByStorageType(folder, DISK, CAPACITY);
    tiers.assertOn(write(tiers.smallWriter(), "/audited/file", SMALL), SMALL, SSD, SSD, SSD);
    assertThat(fs.getQuotaUsage(folder).getTypeConsumed(SSD)).isZero();
    assertThat(fs.getQuotaUsage(folder).getTypeConsumed(DISK)).isEqualTo(3 * SMALL);

    ByteArrayOutputStream report = new ByteArrayOutputStream();
    DFSck fsck = new DFSck(fs.getConf(), new PrintStream(report, true, UTF_8));
    assertThat(ToolRunner.run(fsck, new String[] {"/audited", "-storagepolicies"})).isZero();
    assertThat(report.toString(UTF_8))
        .contains("is HEALTHY")
        .containsPattern("(?s)NOT satisfying the specified storage policy.*SSD:3");
  }

  @Test
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void theMoverHasItsWayInBothDirectionsAndNothingIsMovedBack() throws Exception {
    Path small = write(tiers.smallWriter(), withPolicy("/mover/hot", "HOT") + "/file", SMALL);
    Path bulky = write(tiers.smallWriter(), withPolicy("/mover/ssd", "HOT") + "/file", BULKY);
    tiers.assertOn(small, SMALL, SSD, SSD, SSD);
    tiers.assertOn(bulky, BULKY, DISK, DISK, DISK);
    withPolicy("/mover/ssd", "ALL_SSD");

    assertThat(runMover()).isZero();
    awaitAMove("/after-mover");
    soon().until(() -> tiers.filesOf(new Path("/after-mover")).size() == 3);
    tiers.assertOn(small, SMALL, DISK, DISK, DISK);
    tiers.assertOn(bulky, BULKY, SSD, SSD, SSD);
    assertThat(tiers.filesOf(bulky)).hasSize(3);
  }

  private static int runMover() throws Exception {
    var cli =
        Class.forName("org.apache.hadoop.hdfs.server.mover.Mover$Cli").getDeclaredConstructor();
    cli.setAccessible(true);
    Configuration conf = new Configuration(fs.getConf());
    conf.set("dfs.balancer.movedWinWidth", "1000");
    return ToolRunner.run(conf, (Tool) cli.newInstance(), new String[] {"-p", "/mover"});
  }

  @Test
  void theSatisfierTakesAPlacedBlockToTheDisk() throws Exception {
    Path file = write(tiers.smallWriter(), "/satisfied", SMALL);
    tiers.assertOn(file, SMALL, SSD, SSD, SSD);
    Configuration conf = fs.getConf();
    StoragePolicySatisfier satisfier = new StoragePolicySatisfier(conf);
    try (NameNodeConnector connector =
        DFSTestUtil.getNameNodeConnector(conf, HdfsServerConstants.MOVER_ID_PATH, 1, true)) {
      satisfier.init(new ExternalSPSContext(satisfier, connector));
      satisfier.start(StoragePolicySatisfierMode.EXTERNAL);
      fs.satisfyStoragePolicy(file);
      tiers.assertOn(file, SMALL, DISK, DISK, DISK);
    } finally {
      satisfier.stopGracefully();
    }
  }
}
