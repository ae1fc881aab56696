package dev.headway.agent;

import static org.apache.hadoop.fs.StorageType.ARCHIVE;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.impl.BlockReaderTestUtil;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.awaitility.core.ConditionFactory;

/** A cluster with placement on, whose clients have the default policy for failed pipelines. */
final class TieredHdfs implements AutoCloseable {
  static final int SMALL = 10_000;
  static final int BULKY = 4 * ScheduledHdfs.MIB + 77;
  static final long CAPACITY = 3000L * ScheduledHdfs.MIB;

  final ScheduledHdfs hdfs;
  private final List<FileSystem> clients = new ArrayList<>();
  private int jobs;

  /** Three DataNodes, each with two hard disks, an SSD and an archive. */
  TieredHdfs(java.nio.file.Path folder, Map<String, String> more) throws IOException {
    this(
        folder,
        more,
        builder ->
            builder
                .numDataNodes(3)
                .storagesPerDatanode(4)
                .storageTypes(new StorageType[] {DISK, DISK, SSD, ARCHIVE})
                .storageCapacities(new long[] {CAPACITY, CAPACITY, CAPACITY, CAPACITY}));
  }

  TieredHdfs(
      java.nio.file.Path folder,
      Map<String, String> more,
      UnaryOperator<MiniDFSCluster.Builder> nodes)
      throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("headway.placement", "true");
    settings.put("headway.placement.packing.bytes", "256k");
    settings.put("dfs.datanode.failed.volumes.tolerated", "1");
    settings.put("dfs.datanode.disk.check.min.gap", "0");
    settings.put("dfs.namenode.redundancy.considerLoad", "false");
    settings.put("dfs.namenode.redundancy.interval.seconds", "1");
    settings.put("dfs.datanode.reconcile.blocks.batch.interval", "1ms");
    settings.put("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "20");
    settings.put("dfs.client.block.write.locateFollowingBlock.retries", "10");
    settings.put("dfs.namenode.reconstruction.pending.timeout-sec", "2");
    settings.putAll(more);
    hdfs = new ScheduledHdfs(folder, settings, nodes);
  }

  static ConditionFactory soon() {
    return await().atMost(Duration.ofMinutes(1)).pollInSameThread().pollDelay(Duration.ZERO);
  }

  /** The number of a job that no DataNode has heard of. */
  int newJob() {
    return ++jobs;
  }

  /** A new client with the name of a map task. */
  DistributedFileSystem task(int job) throws IOException {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("mapreduce.task.attempt.id", "attempt_1_" + job + "_m_" + clients.size() + "_0");
    // A cluster that began with no DataNode has set this to 0.
    conf.setInt("dfs.replication", Math.max(1, conf.getInt("dfs.replication", 0)));
    FileSystem client = FileSystem.newInstance(hdfs.fs.getUri(), conf);
    clients.add(client);
    return (DistributedFileSystem) client;
  }

  /** A client that every DataNode knows for small files. */
  DistributedFileSystem smallWriter() throws IOException {
    int job = newJob();
    DistributedFileSystem client = task(job);
    write(client, "/first/" + job, SMALL);
    return client;
  }

  /** Writes {@link ScheduledHdfs#random} bytes. */
  static Path write(FileSystem client, String name, int length) throws IOException {
    try (FSDataOutputStream out = client.create(new Path(name))) {
      out.write(ScheduledHdfs.random(length));
    }
    return new Path(name);
  }

  /** A file of one block, as the NameNode has it. */
  LocatedBlock blockOf(Path file) throws IOException {
    return hdfs.fs.getClient().getLocatedBlocks(file.toString(), 0).get(0);
  }

  /** A close waits for one replica's report, and a new pipeline has only the reported ones. */
  void awaitThreeReplicas(Path file) {
    soon().until(() -> blockOf(file).getLocations().length == 3);
  }

  void assertOn(Path file, int length, StorageType... types) throws IOException {
    assertOn(file, ScheduledHdfs.random(length), types);
  }

  /** Waits for the NameNode to report these types, and then reads each replica whole. */
  void assertOn(Path file, byte[] bytes, StorageType... types) throws IOException {
    soon()
        .untilAsserted(
            () ->
                assertThat(blockOf(file).getStorageTypes())
                    .as(file.toString())
                    .containsExactlyInAnyOrder(types));
    assertBytes(file, bytes);
  }

  void assertBytes(Path file, byte[] bytes) throws IOException {
    LocatedBlock block = blockOf(file);
    assertThat(block.getBlockSize()).isEqualTo(bytes.length);
    assertThat(block.getLocations()).isNotEmpty();
    for (DatanodeInfo node : block.getLocations()) {
      LocatedBlock only = new LocatedBlock(block.getBlock(), new DatanodeInfo[] {node});
      byte[] got = new byte[bytes.length];
      try (BlockReader reader = BlockReaderTestUtil.getBlockReader(hdfs.fs, only, 0, got.length)) {
        reader.readFully(got, 0, got.length);
      }
      assertThat(Arrays.mismatch(got, bytes)).as(file + " on " + node).isEqualTo(-1);
    }
  }

  static List<FsVolumeImpl> volumes(DataNode node, StorageType type) throws IOException {
    List<FsVolumeImpl> found = new ArrayList<>();
    try (var all = node.getFSDataset().getFsVolumeReferences()) {
      all.forEach(volume -> found.add((FsVolumeImpl) volume));
    }
    found.removeIf(volume -> volume.getStorageType() != type);
    return found;
  }

  List<FsVolumeImpl> ssds() throws IOException {
    List<FsVolumeImpl> found = new ArrayList<>();
    for (DataNode node : hdfs.cluster.getDataNodes()) {
      found.addAll(volumes(node, SSD));
    }
    return found;
  }

  /** Where a node's hard disks take the copies of moves. */
  List<java.nio.file.Path> moveFolders(DataNode node) throws IOException {
    String pool = hdfs.cluster.getNamesystem().getBlockPoolId();
    List<java.nio.file.Path> folders = new ArrayList<>();
    for (FsVolumeImpl disk : volumes(node, DISK)) {
      folders.add(
          disk.getFinalizedDir(pool).toPath().resolve("../../tmp/headway-move").normalize());
    }
    return folders;
  }

  /** Returns the block's copy as soon as a move has begun it. */
  static java.nio.file.Path awaitCopy(List<java.nio.file.Path> folders, LocatedBlock block) {
    return soon()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () ->
                folders.stream()
                    .map(folder -> folder.resolve(block.getBlock().getBlockName()))
                    .filter(copy -> copy.toFile().length() > 0)
                    .findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** The bytes that the schedulers have booked to the tenant {@code system}. */
  static long writtenBySystem() {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    for (String name : List.of("HeadwayDisks", "HeadwayDisks-1", "HeadwayDisks-2")) {
      DefaultMetricsSystem.instance().getSource(name).getMetrics(collector, true);
    }
    long bytes = 0;
    for (MetricsRecord record : collector.getRecords()) {
      if (record.tags().stream().anyMatch(tag -> "system".equals(tag.value()))) {
        for (var metric : record.metrics()) {
          bytes += metric.name().equals("WrittenBytesTotal") ? metric.value().longValue() : 0;
        }
      }
    }
    return bytes;
  }

  /** The block's data files on all volumes, temporary and old ones included. */
  List<java.nio.file.Path> filesOf(Path file) throws IOException {
    List<java.nio.file.Path> found = new ArrayList<>();
    collect(
        new java.io.File(hdfs.cluster.getDataDirectory()),
        blockOf(file).getBlock().getBlockName(),
        found);
    return found;
  }

  private static void collect(java.io.File file, String name, List<java.nio.file.Path> found) {
    java.io.File[] children = file.listFiles();
    if (children != null) {
      Arrays.stream(children).forEach(child -> collect(child, name, found));
    } else if (file.getName().equals(name)) {
      found.add(file.toPath());
    }
  }

  @Override
  public void close() throws IOException {
    for (FileSystem client : clients) {
      client.close();
    }
    hdfs.close();
  }
}
