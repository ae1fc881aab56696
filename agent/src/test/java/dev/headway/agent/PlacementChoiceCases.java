package dev.headway.agent;

import static dev.headway.agent.PlacementIT.awaitAMove;
import static dev.headway.agent.PlacementIT.cluster;
import static dev.headway.agent.PlacementIT.count;
import static dev.headway.agent.PlacementIT.fs;
import static dev.headway.agent.PlacementIT.tiers;
import static dev.headway.agent.PlacementIT.withPolicy;
import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.ScheduledHdfs.random;
import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.CAPACITY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.ARCHIVE;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.PriorityScope;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.regionserver.wal.AbstractFSWAL;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where new blocks go. {@link PlacementIT} runs these. */
abstract class PlacementChoiceCases {
  @Test
  void aJobsFirstTaskIsOnTheDiskAndTheNextOnTheSsd() throws IOException {
    int job = tiers.newJob();
    long before = count("SsdBytes");
    tiers.assertOn(write(tiers.task(job), "/tasks/0", SMALL), SMALL, DISK, DISK, DISK);
    tiers.assertOn(write(tiers.task(job), "/tasks/1", SMALL), SMALL, SSD, SSD, SSD);
    assertThat(count("SsdBytes") - before).isEqualTo(3 * SMALL);
  }

  @Test
  void syncsAndNotSizeMakeAWriterScattered() throws IOException {
    FileSystem stream = tiers.task(tiers.newJob());
    FileSystem syncer = tiers.task(tiers.newJob());
    write(stream, "/stream/0", BULKY);
    try (FSDataOutputStream out = syncer.create(new Path("/syncs/0"))) {
      for (int i = 0; i < 16; i++) {
        out.write(random(64 * 1024));
        out.hsync();
      }
    }
    long before = count("SsdBlocks");
    tiers.assertOn(write(stream, "/stream/1", SMALL), SMALL, DISK, DISK, DISK);
    assertThat(count("SsdBlocks")).isEqualTo(before);
    tiers.assertOn(write(syncer, "/syncs/1", SMALL), SMALL, SSD, SSD, SSD);
  }

  @Test
  @SuppressWarnings("try")
  void aDeclaredLogIsOnTheSsdFromItsFirstBlockAndStaysThoughBulky() throws IOException {
    Path log;
    try (PriorityScope scope = PriorityScope.openForLog()) {
      log = write(tiers.task(tiers.newJob()), "/log", BULKY);
    }
    awaitAMove("/after-log");
    tiers.assertOn(log, BULKY, SSD, SSD, SSD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"asyncfs", "filesystem"})
  void hbasesLogIsOnTheSsdWithEitherProvider(String provider) throws IOException {
    Configuration conf = HBaseConfiguration.create(fs.getConf());
    conf.set("hbase.wal.provider", provider);
    conf.set("hbase.rootdir", fs.getUri() + "/" + provider);
    WALFactory logs = new WALFactory(conf, provider);
    Path log;
    try {
      log = ((AbstractFSWAL<?>) logs.getWAL(null)).getCurrentFileName();
    } finally {
      logs.shutdown();
    }
    Path file = Path.getPathWithoutSchemeAndAuthority(log);
    soon().until(() -> fs.isFileClosed(file));
    tiers.assertOn(file, tiers.hdfs.read(file), SSD, SSD, SSD);
  }

  @Test
  void anExplicitPolicyWins() throws IOException {
    FileSystem client = tiers.smallWriter();
    Path cold = write(client, withPolicy("/cold", "COLD") + "/file", SMALL);
    Path fast = write(client, withPolicy("/fast", "ALL_SSD") + "/bulky", BULKY);
    awaitAMove("/after-policies");
    tiers.assertOn(cold, SMALL, ARCHIVE, ARCHIVE, ARCHIVE);
    tiers.assertOn(fast, BULKY, SSD, SSD, SSD);
  }

  @Test
  void hardDisksShareTheBlocksUnlessOneIsFarFuller() throws IOException {
    DataNode node = cluster.getDataNodes().get(0);
    FsVolumeImpl first = TieredHdfs.volumes(node, DISK).get(0);
    assertThat(disksOfNewBlocks(node, "/even")).hasSize(2);
    first.reserveSpaceForReplica(CAPACITY / 2);
    try {
      assertThat(disksOfNewBlocks(node, "/uneven")).hasSize(1).doesNotContain(first);
    } finally {
      first.releaseReservedSpace(CAPACITY / 2);
    }
  }

  private static Set<Object> disksOfNewBlocks(DataNode node, String folder) throws IOException {
    Set<Object> disks = new HashSet<>();
    for (int i = 0; i < 4; i++) {
      Path file = write(tiers.task(tiers.newJob()), folder + "/" + i, SMALL);
      disks.add(node.getFSDataset().getVolume(tiers.blockOf(file).getBlock()));
    }
    return disks;
  }

  @Test
  void aFullSsdKeepsItsReserveForPoliciesAndSendsOnlyOurBlocksAway() throws IOException {
    FileSystem client = tiers.smallWriter();
    Path ours = write(client, "/before-full", SMALL);
    Path theirs = write(client, withPolicy("/reserved", "ALL_SSD") + "/before", SMALL);
    tiers.assertOn(ours, SMALL, SSD, SSD, SSD);
    long refusals = count("SsdRefusals");
    List<FsVolumeImpl> ssds = tiers.ssds();
    ssds.forEach(ssd -> ssd.reserveSpaceForReplica(CAPACITY * 8 / 10));
    try {
      tiers.assertOn(write(client, "/while-full", SMALL), SMALL, DISK, DISK, DISK);
      assertThat(count("SsdRefusals") - refusals).isEqualTo(3);
      tiers.assertOn(write(client, "/reserved/while", SMALL), SMALL, SSD, SSD, SSD);
      tiers.assertOn(ours, SMALL, DISK, DISK, DISK);
      soon().until(() -> tiers.filesOf(ours).size() == 3);
      tiers.assertOn(theirs, SMALL, SSD, SSD, SSD);
      soon().until(() -> count("ColdMoves") >= 3);
    } finally {
      ssds.forEach(ssd -> ssd.releaseReservedSpace(CAPACITY * 8 / 10));
    }
    tiers.assertOn(write(client, "/after-full", SMALL), SMALL, SSD, SSD, SSD);
  }

  @Test
  void aBlockThatMayPassTheDailyBudgetGoesToTheDisk() throws IOException {
    Path file = new Path("/budget");
    try (FSDataOutputStream out =
        tiers.smallWriter().create(file, true, 4096, (short) 3, 201 * MIB)) {
      out.write(random(SMALL));
    }
    tiers.assertOn(file, SMALL, DISK, DISK, DISK);
  }
}
