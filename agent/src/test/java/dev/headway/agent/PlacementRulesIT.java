package dev.headway.agent;

import static dev.headway.agent.PlacementIT.SLOW;
import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.ScheduledHdfs.random;
import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.CAPACITY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.hdfs.server.protocol.SlowDiskReports.DiskOp;
import org.apache.hadoop.util.DiskChecker.DiskOutOfSpaceException;
import org.apache.hadoop.util.VersionInfo;
import org.apache.log4j.spi.LoggingEvent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What Hadoop forbids, placement does not do. Each test gives one NameNode its own DataNode. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SuppressWarnings("NullAway.Init")
class PlacementRulesIT {
  private static final String MARGIN =
      "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space";
  private static final String EXCLUDED = "dfs.datanode.max.slowdisks.to.exclude";
  private static final AtomicInteger FILES = new AtomicInteger();

  private static TieredHdfs tiers;

  @TempDir(factory = InBuildFolder.class)
  Path folder;

  private DataNode node;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) Path names) throws IOException {
    tiers =
        new TieredHdfs(
            names,
            Map.of(
                "dfs.namenode.safemode.threshold-pct", "0",
                "ipc.client.connect.retry.interval", "100"),
            builder -> builder.numDataNodes(0));
  }

  @AfterAll
  static void stop() throws IOException {
    tiers.close();
  }

  @AfterEach
  void stopNode() throws IOException {
    if (!tiers.hdfs.cluster.getDataNodes().isEmpty()) {
      tiers.hdfs.cluster.stopDataNode(0);
      tiers.hdfs.cluster.setDataNodeDead(node.getDatanodeId());
    }
  }

  private void startNode(String volumes, Map<String, String> settings) throws IOException {
    Configuration conf = new Configuration(tiers.hdfs.fs.getConf());
    conf.set("dfs.datanode.data.dir", volumes);
    conf.set("headway.disk.kind." + folder.resolve("ssd"), "ssd");
    settings.forEach(conf::set);
    tiers.hdfs.cluster.startDataNodes(conf, 1, false, null, null);
    tiers.hdfs.cluster.waitActive();
    node = tiers.hdfs.cluster.getDataNodes().get(0);
    for (FsVolumeImpl ssd : tiers.ssds()) {
      ssd.setCapacityForTesting(CAPACITY);
    }
  }

  /** The hard disks d1 to d3, and an SSD. */
  private void startNode(Map<String, String> settings) throws IOException {
    startNode("%1$s/d1,%1$s/d2,%1$s/d3,[SSD]%1$s/ssd".formatted(folder), settings);
    for (FsVolumeImpl disk : TieredHdfs.volumes(node, DISK)) {
      disk.setCapacityForTesting(CAPACITY);
    }
  }

  private FsVolumeImpl volume(String name) throws IOException {
    List<FsVolumeImpl> all = new ArrayList<>(TieredHdfs.volumes(node, DISK));
    all.addAll(tiers.ssds());
    return all.stream().filter(volume -> nameOf(volume).equals(name)).findAny().orElseThrow();
  }

  private static String nameOf(FsVolumeSpi volume) {
    return Path.of(volume.getBaseURI()).toFile().getName();
  }

  private static org.apache.hadoop.fs.Path newFile(FileSystem client, int length)
      throws IOException {
    return write(client, "/file" + FILES.incrementAndGet(), length);
  }

  private String volumeOf(org.apache.hadoop.fs.Path file) throws IOException {
    return nameOf(node.getFSDataset().getVolume(tiers.blockOf(file).getBlock()));
  }

  private List<String> volumesOfArrivals(int blocks, int length) throws IOException {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < blocks; i++) {
      names.add(volumeOf(newFile(tiers.task(tiers.newJob()), length)));
    }
    return names;
  }

  /** As many moves as there are hard disks, so that each would have its turn. */
  private List<String> volumesOfMoves() throws IOException {
    List<FileSystem> clients =
        List.of(tiers.smallWriter(), tiers.smallWriter(), tiers.smallWriter());
    List<org.apache.hadoop.fs.Path> files = new ArrayList<>();
    long placed = tiers.hdfs.count("SsdBlocks");
    for (FileSystem client : clients) {
      files.add(newFile(client, BULKY));
    }
    assertThat(tiers.hdfs.count("SsdBlocks") - placed).isEqualTo(3);
    List<String> names = new ArrayList<>();
    for (org.apache.hadoop.fs.Path file : files) {
      tiers.assertOn(file, BULKY, DISK);
      names.add(volumeOf(file));
    }
    return names;
  }

  private String volumeOfASmallFile() throws IOException {
    return volumeOf(newFile(tiers.smallWriter(), SMALL));
  }

  @Test
  void sixteenWritersLeaveTheMarginFreeOnDisksThatReallyFill() throws Exception {
    assumeTrue(FailingDisk.canBeMade(), "loop devices need root");
    List<String> log = new CopyOnWriteArrayList<>();
    ExecutorService writers = Executors.newFixedThreadPool(16);
    LogTap tap =
        new LogTap(DataNode.class.getName(), event -> log.add(event.getMessage() + causeOf(event)));
    try (FailingDisk a = new FailingDisk(folder.resolve("a"), 160);
        FailingDisk b = new FailingDisk(folder.resolve("b"), 160)) {
      startNode(a.mount + "/d1," + b.mount + "/d2", Map.of(MARGIN, String.valueOf(32 * MIB)));
      Configuration conf = new Configuration(tiers.hdfs.fs.getConf());
      conf.set("dfs.blocksize", "4m");
      conf.set("dfs.replication", "1");
      int files = 0;
      try (FileSystem client = FileSystem.newInstance(tiers.hdfs.fs.getUri(), conf)) {
        Callable<Integer> writer = () -> writeUntilRefused(client);
        for (Future<Integer> written : writers.invokeAll(Collections.nCopies(16, writer))) {
          files += written.get();
        }
      }
      stopNode();

      assertThat(files).isGreaterThan(32);
      // Hadoop checks for room before it reserves, so blocks that begin together take a little.
      assertThat(Files.getFileStore(a.mount).getUsableSpace()).isGreaterThan(12 * MIB);
      assertThat(Files.getFileStore(b.mount).getUsableSpace()).isGreaterThan(12 * MIB);
      assertThat(log).isNotEmpty().noneMatch(line -> line.contains("No space left"));
    } finally {
      writers.shutdownNow();
      tap.close();
    }
  }

  private static String causeOf(LoggingEvent event) {
    var cause = event.getThrowableInformation();
    return cause == null ? "" : cause.getThrowable().toString();
  }

  private static int writeUntilRefused(FileSystem client) {
    for (int files = 0; ; files++) {
      try {
        newFile(client, 4 * MIB);
      } catch (IOException | IllegalArgumentException refused) {
        // The second comes when a stream's close throws the very exception that its write threw.
        return files;
      }
    }
  }

  @Test
  void theMarginHoldsForMovesAndOnTheSsd() throws IOException {
    startNode(Map.of(MARGIN, String.valueOf(1024 * MIB)));
    leaveFree("d1", 1000);
    leaveFree("d2", 1200);
    leaveFree("d3", 1200);
    assertThat(volumesOfArrivals(4, SMALL)).containsOnly("d2", "d3");
    assertThat(volumesOfMoves()).doesNotContain("d1");

    // That is more than placement's own reserve.
    leaveFree("ssd", 1000);
    assertThat(volumeOfASmallFile()).isIn("d2", "d3");
    assertThat(tiers.hdfs.count("SsdRefusals")).isEqualTo(1);
    assertThat(tiers.hdfs.count("Faults")).isZero();
  }

  private void leaveFree(String name, long mebibytes) throws IOException {
    volume(name).setCapacityForTesting(CAPACITY);
    volume(name).reserveSpaceForReplica(CAPACITY - mebibytes * MIB);
  }

  @Test
  void aDiskThatIsExcludedLiveGetsNoBlockOnEitherTier() throws Exception {
    startNode(
        Map.of(
            "dfs.datanode.fileio.profiling.sampling.percentage", "100",
            "dfs.datanode.outliers.report.interval", "100ms"));
    exclude("d1", 1);
    assertThat(volumesOfArrivals(12, 4 * MIB)).containsOnly("d2", "d3");
    assertThat(volumesOfMoves()).doesNotContain("d1");

    exclude("ssd", 2);
    assertThat(volumeOfASmallFile()).isIn("d2", "d3");
    assertThat(tiers.hdfs.count("Faults")).isZero();
  }

  private void exclude(String name, int disksInAll) throws Exception {
    String path = volume(name).getBaseURI().getPath();
    node.getDiskMetrics().addSlowDiskForTesting(path, Map.of(DiskOp.WRITE, 200.0));
    node.reconfigureProperty(EXCLUDED, String.valueOf(disksInAll));
    soon().until(() -> node.getDiskMetrics().getSlowDisksToExclude().contains(path));
  }

  /** Of the hard disks it allows only d3, and of the SSDs all or none. */
  static final class OwnPolicy implements VolumeChoosingPolicy<FsVolumeImpl> {
    static volatile boolean allowsSsd = true;

    @Override
    public FsVolumeImpl chooseVolume(List<FsVolumeImpl> volumes, long bytes, String storageId)
        throws IOException {
      return volumes.stream()
          .filter(one -> one.getStorageType() == SSD ? allowsSsd : nameOf(one).equals("d3"))
          .findAny()
          .orElseThrow(() -> new DiskOutOfSpaceException("not allowed"));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void aPolicyOfTheUsersOwnChooses() throws IOException {
    startNode(Map.of("dfs.datanode.fsdataset.volume.choosing.policy", OwnPolicy.class.getName()));
    assertThat(volumesOfArrivals(3, SMALL)).containsOnly("d3");
    assertThat(volumesOfMoves()).containsOnly("d3");

    OwnPolicy.allowsSsd = false;
    assertThat(volumeOfASmallFile()).isEqualTo("d3");
  }

  @Test
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void aNodeThatStopsJustAfterAMoveLeavesNoOldFilesAndADurableCopy() throws Exception {
    assumeTrue(FailingDisk.canBeMade(), "loop devices need root");
    try (FailingDisk disk = new FailingDisk(folder, 160)) {
      startNode(disk.mount + "/d1,[SSD]" + folder + "/ssd", Map.of());
      FileSystem client = tiers.smallWriter();
      output("sync", "-f", disk.mount.toString());
      org.apache.hadoop.fs.Path file = newFile(client, BULKY);
      soon().until(() -> tiers.hdfs.count("BulkyMoves") == 1);
      var paths = node.getFSDataset().getBlockLocalPathInfo(tiers.blockOf(file).getBlock());
      stopNode();

      try (var left = Files.walk(folder.resolve("ssd"))) {
        assertThat(left).noneMatch(path -> path.toFile().getName().startsWith("blk_"));
      }
      Path meta = Path.of(paths.getMetaPath());
      assertThat(afterAPowerCut(disk, Path.of(paths.getBlockPath()))).isEqualTo(random(BULKY));
      assertThat(afterAPowerCut(disk, meta)).isEqualTo(Files.readAllBytes(meta));
    }
  }

  /** Reads a file from the disk's image, which lacks what is only in the page cache. */
  private byte[] afterAPowerCut(FailingDisk disk, Path file) throws IOException {
    String image = folder.resolve("memory/image").toString();
    return output("debugfs", "-c", "-R", "cat /" + disk.mount.relativize(file), image);
  }

  private static byte[] output(String... command) throws IOException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.onExit().join().exitValue()).as(command[0]).isZero();
    return output;
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void placedBlocksLeaveWhileTheNameNodeIsTooOldAndPlacementReturnsWithItsUpgrade()
      throws Exception {
    startNode(Map.of());
    org.apache.hadoop.fs.Path placed = newFile(tiers.smallWriter(), SMALL);
    tiers.assertOn(placed, SMALL, SSD);
    String release = VersionInfo.getVersion();
    try {
      restartNameNodeAs("3.3.1");
      assertThat(volumeOfASmallFile()).isNotEqualTo("ssd");
      assertThat(ScheduledHdfs.status().path("placement_off").path(0).asText())
          .contains("runs Hadoop 3.3.1", "upgrade that NameNode");
      tiers.assertOn(placed, SMALL, DISK);
    } finally {
      restartNameNodeAs(release);
    }
    assertThat(volumeOfASmallFile()).isEqualTo("ssd");
    assertThat(ScheduledHdfs.status().path("placement_off")).isEmpty();
  }

  /** Only the release that it reports changes. {@code scripts/test-versions} has an old one. */
  private static void restartNameNodeAs(String release) throws Exception {
    Object build = FieldUtils.readStaticField(VersionInfo.class, "COMMON_VERSION_INFO", true);
    ((Properties) FieldUtils.readField(build, "info", true)).setProperty("version", release);
    tiers.hdfs.cluster.restartNameNode(true);
    tiers.hdfs.cluster.waitActive();
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void aPlacedBlockIsWrittenToWithSeveralRacksAndOneNodeDown() throws IOException {
    RackCheck.run(folder.toFile(), SSD);
  }
}
