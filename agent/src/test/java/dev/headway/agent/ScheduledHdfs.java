package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A real HDFS in this JVM whose volumes are scheduled, with small turns and no raw commands. */
final class ScheduledHdfs implements AutoCloseable {
  static final int MIB = 1 << 20;

  final MiniDFSCluster cluster;
  final DistributedFileSystem fs;
  private final java.nio.file.Path folder;

  ScheduledHdfs(java.nio.file.Path folder, int dataNodes, Map<String, String> settings)
      throws IOException {
    this(folder, settings, builder -> builder.numDataNodes(dataNodes));
  }

  ScheduledHdfs(
      java.nio.file.Path folder,
      Map<String, String> settings,
      UnaryOperator<MiniDFSCluster.Builder> nodes)
      throws IOException {
    Configuration conf = new HdfsConfiguration();
    conf.set("headway.disk.kind", "hdd");
    conf.set("headway.read.path", "plain");
    conf.set("headway.turn.bytes", "2m");
    // A disk that has been quiet for long is then scheduled as any other.
    conf.set("headway.chunk.quiet.bytes", "256k");
    conf.set("headway.small.read.bytes", "1m");
    conf.set("dfs.blocksize", "16m");
    conf.set("dfs.datanode.scan.period.hours", "-1");
    conf.set("dfs.heartbeat.interval", "1");
    settings.forEach(conf::set);
    this.folder = folder;
    cluster = nodes.apply(LastingPorts.cluster(conf, folder.toFile())).build();
    cluster.waitActive();
    fs = cluster.getFileSystem();
  }

  /** Starts a further DataNode, whose only volume is this folder. */
  void addDataNode(java.nio.file.Path volume) throws IOException {
    Configuration conf = new Configuration(fs.getConf());
    conf.set("dfs.datanode.data.dir", volume.toString());
    cluster.startDataNodes(conf, 1, false, null, null);
    cluster.waitActive();
  }

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  byte[] write(Path path, int length) throws IOException {
    byte[] bytes = random(length);
    try (FSDataOutputStream out = fs.create(path, (short) 1)) {
      out.write(bytes);
    }
    return bytes;
  }

  byte[] read(Path path) throws IOException {
    try (var in = fs.open(path)) {
      return in.readAllBytes();
    }
  }

  /** Takes every block and its checksums out of the page cache. */
  void evict() throws IOException {
    for (java.nio.file.Path path : blockFiles()) {
      evict(path);
    }
  }

  /**
   * Evicts all blocks' "data", or their "checksums"; any other word evicts nothing. The rest is
   * locked in the page cache until the result is closed, as a kernel may reclaim it at any time.
   */
  Closeable cacheAllBut(String part) throws IOException {
    List<MappedByteBuffer> locked = new ArrayList<>();
    for (java.nio.file.Path file : blockFiles()) {
      if (part.equals(file.toString().endsWith(".meta") ? "checksums" : "data")) {
        evict(file);
      } else {
        lock(file, locked);
      }
    }
    return () -> locked.forEach(NativeIO.POSIX::munmap);
  }

  private static void lock(java.nio.file.Path file, List<MappedByteBuffer> locked)
      throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      MappedByteBuffer pages = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
      locked.add(pages.load());
      try {
        NativeIO.POSIX.getCacheManipulator().mlock(file.toString(), pages, pages.capacity());
      } catch (IOException overThisUsersLimit) {
        // Pages that are mapped and were just used are the last to go.
        return;
      }
    } catch (NoSuchFileException goneMeanwhile) {
      return;
    }
  }

  static void evict(java.nio.file.Path path) throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      file.awaitWriteback(0, file.sizeBytes());
      file.evict();
    } catch (FileNotFoundException goneMeanwhile) {
      // A DataNode deletes blocks some time after the call that asked for it.
      return;
    }
  }

  /** A counter, summed over the DataNodes. */
  long count(String name) {
    return total(name);
  }

  /** A counter, summed over all DataNodes of this JVM. */
  static long total(String name) {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    sources().forEach(source -> source.getMetrics(collector, true));
    List<Long> values = new ArrayList<>();
    for (MetricsRecord record : collector.getRecords()) {
      for (var metric : record.metrics()) {
        if (metric.name().equals(name)) {
          values.add(metric.value().longValue());
        }
      }
    }
    return values.stream().reduce(Long::sum).orElseThrow();
  }

  static List<MetricsSource> sources() {
    return Stream.of("Headway", "Headway-1", "Headway-2", "Headway-3", "Headway-4")
        .map(DefaultMetricsSystem.instance()::getSource)
        .filter(source -> source != null)
        .toList();
  }

  /** The status document of this JVM's only DataNode. */
  static JsonNode status() throws IOException, JMException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    var names = beans.queryNames(new ObjectName("Hadoop:name=HeadwayStatus*,*"), null);
    assertThat(names).hasSize(1);
    return new ObjectMapper()
        .readTree((String) beans.getAttribute(names.iterator().next(), "Status"));
  }

  /** How many descriptors this JVM has open on block files. */
  long openBlockFiles() throws IOException {
    try (var descriptors = Files.list(java.nio.file.Path.of("/proc/self/fd"))) {
      return descriptors.filter(this::isOnBlockFile).count();
    }
  }

  @Override
  public void close() {
    cluster.shutdown();
  }

  private boolean isOnBlockFile(java.nio.file.Path descriptor) {
    try {
      var target = Files.readSymbolicLink(descriptor);
      return target.startsWith(folder) && isBlockFile(target);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  List<java.nio.file.Path> blockFiles() throws IOException {
    return below(folder.toFile()).map(File::toPath).filter(ScheduledHdfs::isBlockFile).toList();
  }

  /** Unlike {@code Files.walk}, it does not mind files that go meanwhile. */
  private static Stream<File> below(File file) {
    File[] entries = file.listFiles();
    return entries == null ? Stream.of(file) : Stream.of(entries).flatMap(ScheduledHdfs::below);
  }

  private static boolean isBlockFile(java.nio.file.Path path) {
    return path.getFileName().toString().startsWith("blk_");
  }
}
