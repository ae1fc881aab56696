package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.apache.hadoop.fs.StorageType.ARCHIVE;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.client.Priority;
import dev.headway.client.PriorityScope;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.DU;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.Status;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataNodeTestUtils;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.test.MetricsAsserts;
import org.apache.hadoop.util.Shell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own work on two real DataNodes, and whom it is charged to. */
class BackgroundIT {
  private static final int LENGTH = 8 * MIB + 77;
  private static final int COLD_FILES = 1000;
  private static final int INODE_BYTES = 256;

  private static ScheduledHdfs hdfs;
  private static Path folder;
  private static int files;

  /** A file of one block, which is out of the page cache. */
  private record Stored(org.apache.hadoop.fs.Path path, byte[] bytes, ExtendedBlock block) {
    DataNode node() {
      return nodes().stream().filter(this::isOn).findFirst().orElseThrow();
    }

    boolean isOn(DataNode node) {
      return node.getFSDataset().contains(block);
    }
  }

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) Path root) throws IOException {
    NativeIO.POSIX.setCacheManipulator(new NativeIO.POSIX.NoMlockCacheManipulator());
    folder = root;
    hdfs =
        new ScheduledHdfs(
            root.resolve("hdfs"),
            Map.of("dfs.datanode.max.locked.memory", "16m"),
            cluster ->
                cluster
                    .numDataNodes(2)
                    .storagesPerDatanode(3)
                    .storageTypes(new StorageType[] {DISK, DISK, ARCHIVE}));
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void usedSpaceIsWhatDuGivesWithHolesLinksAndOddNames() throws Exception {
    FsVolumeImpl volume = volumes(nodes().get(0)).get(2);
    Path odd = Files.createDirectories(finalized(volume).resolve("../../odd/a b\nc").normalize());
    Files.write(odd.resolve("file"), ScheduledHdfs.random(100_000));
    Files.createLink(odd.resolveSibling("second name"), odd.resolve("file"));
    Files.createSymbolicLink(odd.resolve("loop"), folder);
    try (var sparse = new RandomAccessFile(odd.resolve("holes").toFile(), "rw")) {
      sparse.setLength(1 << 30);
    }
    long walks = hdfs.count("SpaceWalks");

    DU du = refreshDu(volume);

    String kib = Shell.execCommand("du", "-sk", du.getDirPath()).split("\t")[0];
    assertThat(du.getUsed()).isEqualTo(Long.parseLong(kib) << 10).isBetween(100_000L, 20L * MIB);
    assertThat(hdfs.count("SpaceWalks")).isEqualTo(walks + 1);
  }

  @Test
  void coldInodesAreReadInTheTurnsOfSystemByDuAndByTheScanner() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
    DataNode node = nodes().get(0);
    FsVolumeImpl volume = volumes(node).get(0);
    Path image = imageWithFiles();
    List<Closeable> walks =
        List.of(() -> refreshDu(volume), () -> DataNodeTestUtils.runDirectoryScanner(node));
    for (Closeable walk : walks) {
      try (Closeable cold = mount(image, finalized(volume).resolve("subdir31"))) {
        long before = hdfs.count("WalkReadBytes");
        LongSupplier requests = growthOf("system", "OperationsTotal");
        walk.close();
        assertThat(hdfs.count("WalkReadBytes") - before)
            .isGreaterThan(COLD_FILES * INODE_BYTES / 2);
        assertThat(requests.getAsLong()).isBetween(1L, COLD_FILES / 2L);
      }
    }
  }

  @Test
  void aChecksumIsReadAsSystemUnlessItIsCached() throws Exception {
    Stored file = store();
    LongSupplier read = growthOf("system", "ReadBytesTotal");

    FileChecksum cold = hdfs.fs.getFileChecksum(file.path);
    assertThat(read.getAsLong()).isBetween(LENGTH / 128L, LENGTH / 100L);

    try (Closeable cached = hdfs.cacheAllBut("data")) {
      read = growthOf("system", "ReadBytesTotal");
      assertThat(hdfs.fs.getFileChecksum(file.path)).isEqualTo(cold);
      assertThat(read.getAsLong()).isZero();
    }
  }

  @Test
  void aBlockIsPinnedInTheTurnsOfSystem() throws Exception {
    Stored file = store();
    LongSupplier read = growthOf("system", "ReadBytesTotal");

    file.node()
        .getFSDataset()
        .cache(file.block.getBlockPoolId(), new long[] {file.block.getBlockId()});

    String metrics = file.node().getMetrics().name();
    await()
        .until(
            () ->
                MetricsAsserts.getLongCounter("BlocksCached", MetricsAsserts.getMetrics(metrics))
                    > 0);
    assertThat(read.getAsLong()).isGreaterThanOrEqualTo(LENGTH);
  }

  @Test
  void theDiskBalancersCopyTakesTheTurnsOfSystemAndKeepsBytesAndDate() throws Exception {
    Stored file = store();
    var dataset = file.node().getFSDataset();
    List<FsVolumeImpl> volumes = volumes(file.node());
    FsVolumeSpi target = volumes.get(dataset.getVolume(file.block) == volumes.get(0) ? 1 : 0);
    var date = Files.getLastModifiedTime(blockFile(file));
    LongSupplier read = growthOf("system", "ReadBytesTotal");
    LongSupplier written = growthOf("system", "WrittenBytesTotal");

    dataset.moveBlockAcrossVolumes(file.block, target);

    assertThat(read.getAsLong()).isGreaterThanOrEqualTo(LENGTH);
    await().until(() -> written.getAsLong() > LENGTH / 2);
    assertThat(dataset.getVolume(file.block)).isSameAs(target);
    assertThat(Files.getLastModifiedTime(blockFile(file)).toMillis()).isEqualTo(date.toMillis());
    assertThat(hdfs.read(file.path)).isEqualTo(file.bytes);
  }

  @Test
  void theBalancersAndTheMoversBlocksAreChargedToTheTenantBalancer() throws Exception {
    for (boolean withinNode : new boolean[] {true, false}) {
      Stored file = store();
      DataNode from = file.node();
      DataNode to = withinNode ? from : other(from);
      LongSupplier read = growthOf("balancer", "ReadBytesTotal");
      LongSupplier written = growthOf("balancer", "WrittenBytesTotal");
      LongSupplier readBySystem = growthOf("system", "ReadBytesTotal");

      StorageType type = withinNode ? ARCHIVE : DISK;
      assertThat(
              DFSTestUtil.replaceBlock(
                  file.block, info(from), info(from), info(to), type, Status.SUCCESS))
          .isTrue();

      assertThat(read.getAsLong()).isGreaterThanOrEqualTo(LENGTH);
      await().until(() -> written.getAsLong() > LENGTH / 2);
      assertThat(readBySystem.getAsLong()).isZero();
      assertThat(to.getFSDataset().getVolume(file.block).getStorageType()).isEqualTo(type);
      assertThat(hdfs.read(file.path)).isEqualTo(file.bytes);
    }
  }

  @Test
  void aPipelineRecoveryReadsWithItsWritersPriorityIfTheAclAllowsThat() throws Exception {
    assertThat(bytesRecoveredAs("high", () -> PriorityScope.open(Priority.HIGH))).isPositive();
    assertThat(bytesRecoveredAs("low", () -> PriorityScope.open(Priority.LOW))).isPositive();
    assertThat(bytesRecoveredAs("high", () -> PriorityScope.openForLog())).isPositive();

    for (DataNode node : nodes()) {
      node.reconfigureProperty("headway.acl.high", " ");
    }
    assertThat(bytesRecoveredAs("normal", () -> PriorityScope.open(Priority.HIGH))).isPositive();
    for (DataNode node : nodes()) {
      node.reconfigureProperty("headway.acl.high", null);
    }
  }

  @Test
  void anotherProgramsReadsAreThoseOfTheTenantOutside() throws Exception {
    Path file = blockFile(store());
    LongSupplier read = growthOf("outside", "ReadBytesTotal");

    await()
        .until(
            () -> {
              Shell.execCommand("dd", "if=" + file, "iflag=direct", "bs=1M", "of=/dev/null");
              return read.getAsLong() > LENGTH;
            });
  }

  private static long bytesRecoveredAs(String priority, Supplier<AutoCloseable> writersScope)
      throws Exception {
    var path = new org.apache.hadoop.fs.Path("/open" + files++);
    try (FSDataOutputStream out = hdfs.fs.create(path, (short) 1)) {
      out.write(ScheduledHdfs.random(LENGTH));
      out.hflush();
      Stored file = new Stored(path, new byte[0], blockOf(path));
      DataNode from = file.node();
      hdfs.evict();
      LongSupplier read = growthOf(priority, "ReadBytesTotal");
      LongSupplier readBySystem = growthOf("system", "ReadBytesTotal");
      try (AutoCloseable scope = writersScope.get()) {
        var reply =
            DFSTestUtil.transferRbw(file.block, hdfs.fs.getClient(), info(from), info(other(from)));
        assertThat(reply.getStatus()).isEqualTo(Status.SUCCESS);
      }
      assertThat(readBySystem.getAsLong()).isZero();
      return read.getAsLong();
    }
  }

  private static Stored store() throws IOException {
    var path = new org.apache.hadoop.fs.Path("/file" + files++);
    byte[] bytes = hdfs.write(path, LENGTH);
    hdfs.evict();
    return new Stored(path, bytes, blockOf(path));
  }

  private static ExtendedBlock blockOf(org.apache.hadoop.fs.Path path) throws IOException {
    return hdfs.fs.getClient().getLocatedBlocks(path.toString(), 0).get(0).getBlock();
  }

  private static Path blockFile(Stored file) throws IOException {
    return Path.of(file.node().getFSDataset().getBlockLocalPathInfo(file.block).getBlockPath());
  }

  private static List<DataNode> nodes() {
    return hdfs.cluster.getDataNodes();
  }

  private static DataNode other(DataNode node) {
    return nodes().get(1 - nodes().indexOf(node));
  }

  private static DatanodeInfo info(DataNode node) {
    return new DatanodeInfo.DatanodeInfoBuilder().setNodeID(node.getDatanodeId()).build();
  }

  /** The one of the type ARCHIVE is last. */
  private static List<FsVolumeImpl> volumes(DataNode node) throws IOException {
    try (var all = node.getFSDataset().getFsVolumeReferences()) {
      return Stream.of(0, 1, 2)
          .map(i -> (FsVolumeImpl) all.get(i))
          .sorted(Comparator.comparing(volume -> volume.getStorageType() == ARCHIVE))
          .toList();
    }
  }

  private static String pool() {
    return hdfs.cluster.getNamesystem().getBlockPoolId();
  }

  private static Path finalized(FsVolumeImpl volume) throws IOException {
    return volume.getFinalizedDir(pool()).toPath();
  }

  private static DU refreshDu(FsVolumeImpl volume) throws IOException {
    try {
      Object slice = MethodUtils.invokeMethod(volume, true, "getBlockPoolSlice", pool());
      DU du = (DU) FieldUtils.readField(slice, "dfsUsage", true);
      MethodUtils.invokeMethod(du, true, "refresh");
      return du;
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  /** Only a filesystem that has just been mounted is sure to have no inode cached. */
  private static Path imageWithFiles() throws IOException {
    Path content = Files.createDirectory(folder.resolve("content"));
    for (int i = 0; i < COLD_FILES; i++) {
      Files.createFile(content.resolve("file" + i));
    }
    Path image = folder.resolve("image");
    Shell.execCommand(
        "mkfs.ext4", "-q", "-I", "" + INODE_BYTES, "-d", "" + content, "" + image, "16m");
    return image;
  }

  private static Closeable mount(Path image, Path at) throws IOException {
    Shell.execCommand("mount", "-o", "loop,ro", "" + image, "" + Files.createDirectories(at));
    return () -> Shell.execCommand("umount", "" + at);
  }

  /** How much a tenant's or a priority's figure grows from now on, over both nodes. */
  private static LongSupplier growthOf(String account, String figure) {
    long before = total(account, figure);
    return () -> total(account, figure) - before;
  }

  private static long total(String account, String figure) {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    for (String name : List.of("HeadwayDisks", "HeadwayDisks-1")) {
      DefaultMetricsSystem.instance().getSource(name).getMetrics(collector, true);
    }
    long sum = 0;
    for (var record : collector.getRecords()) {
      if (record.tags().stream().anyMatch(tag -> account.equals(tag.value()))) {
        for (var metric : record.metrics()) {
          sum += metric.name().equals(figure) ? metric.value().longValue() : 0;
        }
      }
    }
    return sum;
  }
}
