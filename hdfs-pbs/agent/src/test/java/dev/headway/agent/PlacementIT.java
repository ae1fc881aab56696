package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.ScheduledHdfs.random;
import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.CAPACITY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.fs.StorageType.ARCHIVE;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.PriorityScope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.regionserver.wal.AbstractFSWAL;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.StoragePolicySatisfierMode;
import org.apache.hadoop.hdfs.server.balancer.NameNodeConnector;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.hdfs.server.namenode.sps.StoragePolicySatisfier;
import org.apache.hadoop.hdfs.server.sps.ExternalSPSContext;
import org.apache.hadoop.hdfs.tools.DFSck;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Placement on three DataNodes. The tests that stop a node or break a volume come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SuppressWarnings("NullAway.Init")
class PlacementIT {
  private static final String SLOW = "slow.moves";
  private static final int LAST = Order.DEFAULT + 1;

  private static TieredHdfs tiers;
  private static MiniDFSCluster cluster;
  private static DistributedFileSystem fs;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    tiers =
        new TieredHdfs(
            folder,
            Map.of(
                "dfs.storage.policy.satisfier.mode", "external",
                "dfs.storage.policy.satisfier.recheck.timeout.millis", "1000",
                "headway.placement.daily.bytes", "200m"));
    cluster = tiers.hdfs.cluster;
    fs = tiers.hdfs.fs;
  }

  @AfterAll
  static void stop() throws IOException {
    tiers.close();
  }

  private static long count(String name) {
    return tiers.hdfs.count(name);
  }

  private static Path withPolicy(String folder, String policy) throws IOException {
    fs.mkdirs(new Path(folder));
    fs.setStoragePolicy(new Path(folder), policy);
    return new Path(folder);
  }

  /** Takes the nodes through a move, by which time they would have made any other that was due. */
  private static void awaitAMove(String name) throws IOException {
    tiers.assertOn(write(tiers.smallWriter(), name, BULKY), BULKY, DISK, DISK, DISK);
  }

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
  void aBulkyBlockLeavesUnderItsReadersAndItsOldFilesGo() throws IOException {
    FileSystem client = tiers.smallWriter();
    long placed = count("SsdBlocks");
    long moved = count("MovedBytes");
    long inTurns = TieredHdfs.writtenBySystem();
    Path file = write(client, "/bulky", BULKY);
    assertThat(count("SsdBlocks") - placed).isEqualTo(3);
    soon()
        .until(
            () -> {
              tiers.assertBytes(file, random(BULKY));
              return count("MovedBytes") - moved >= 3L * BULKY && tiers.filesOf(file).size() == 3;
            });
    tiers.assertOn(file, BULKY, DISK, DISK, DISK);
    soon().until(() -> TieredHdfs.writtenBySystem() - inTurns >= 3L * BULKY);
    tiers.assertOn(write(client, "/after-bulky", SMALL), SMALL, DISK, DISK, DISK);
    assertThat(count("Faults")).isZero();
  }

  @Test
  void appendAndTruncateKeepTheSsdUntilAnAppendIsBulky() throws IOException {
    DistributedFileSystem client = tiers.smallWriter();
    byte[] bytes = random(BULKY);
    Path file = new Path("/changing");
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, 1000);
    }
    append(client, file, bytes, 1000, 3000);
    tiers.assertOn(file, Arrays.copyOf(bytes, 3000), SSD, SSD, SSD);
    truncate(client, file, 1500);
    tiers.assertOn(file, Arrays.copyOf(bytes, 1500), SSD, SSD, SSD);
    append(client, file, bytes, 1500, BULKY - 100);
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 100), DISK, DISK, DISK);
    append(client, file, bytes, BULKY - 100, BULKY);
    truncate(client, file, BULKY - 50);
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 50), DISK, DISK, DISK);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, -100})
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void anAppendOrTruncationInTheMiddleOfAMoveIsKept(int change) throws Exception {
    DistributedFileSystem client = tiers.smallWriter();
    int length = 15 * MIB;
    byte[] bytes = random(16 * MIB);
    Path file = new Path("/racing" + change);
    DataNode node = cluster.getDataNodes().get(0);
    java.nio.file.Path copy;
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, length);
    }
    // This draws the move out.
    node.reconfigureProperty("headway.shares", "system cap=1%");
    try {
      copy = TieredHdfs.awaitCopy(tiers.moveFolders(node), tiers.blockOf(file));
      if (change > 0) {
        append(client, file, bytes, length, length + change);
      } else {
        truncate(client, file, length + change);
      }
    } finally {
      node.reconfigureProperty("headway.shares", null);
    }
    soon().until(() -> !Files.exists(copy) && tiers.blockOf(file).getLocations().length == 3);
    tiers.assertBytes(file, Arrays.copyOf(bytes, length + change));
    assertThat(count("Faults")).isZero();
  }

  private static void append(FileSystem client, Path file, byte[] bytes, int from, int to)
      throws IOException {
    try (FSDataOutputStream out = client.append(file)) {
      out.write(bytes, from, to - from);
    }
  }

  private static void truncate(DistributedFileSystem client, Path file, long length)
      throws IOException {
    client.truncate(file, length);
    soon().until(() -> client.isFileClosed(file));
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

  @Test
  @Order(LAST)
  void aPipelineRecoversOnTheSsdAndARestartKeepsEveryBlockWhereItIs() throws IOException {
    FileSystem client = tiers.smallWriter();
    Path whole = write(client, "/whole", SMALL);
    Path file = new Path("/recovered");
    byte[] bytes = random(SMALL);
    MiniDFSCluster.DataNodeProperties stopped;
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, 1000);
      out.hflush();
      long stamp = tiers.blockOf(file).getBlock().getGenerationStamp();
      stopped = cluster.stopDataNode(tiers.blockOf(file).getLocations()[1].getXferAddr());
      out.write(bytes, 1000, SMALL - 1000);
      out.hflush();
      assertThat(tiers.blockOf(file).getBlock().getGenerationStamp()).isGreaterThan(stamp);
    }
    tiers.assertOn(file, SMALL, SSD, SSD);
    cluster.restartDataNode(stopped, true);
    // The copy that makes up the third replica follows the policy.
    tiers.assertOn(file, SMALL, SSD, SSD, DISK);

    cluster.restartDataNodes(true);
    cluster.restartNameNode(true);
    tiers.assertOn(whole, SMALL, SSD, SSD, SSD);
    tiers.assertOn(file, SMALL, SSD, SSD, DISK);
  }

  @Test
  @Order(LAST + 1)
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
  @Order(LAST + 2)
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
