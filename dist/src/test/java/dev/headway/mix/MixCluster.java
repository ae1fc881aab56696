package dev.headway.mix;

import com.google.common.io.Closer;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.host.LinuxFile;
import dev.headway.mix.Ending.Cause;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A NameNode that stays up, and three DataNodes that are ended again and again. */
final class MixCluster implements Closeable {
  /** For conditions, which come in a fraction of this even on a loaded machine. */
  static final Duration LIMIT = Duration.ofMinutes(2);

  final List<MixNode> nodes = new ArrayList<>();
  final ScannerRaces scannerRaces = new ScannerRaces(nodes);

  private final Closer closer = Closer.create();

  /** A drive cannot be mounted anew while this JVM has a file open on it. */
  private final ReadWriteLock mounts = new ReentrantReadWriteLock();

  private Configuration clientSettings;
  private volatile boolean disturbed;

  void start(Path logs, boolean withAgent) throws IOException {
    for (int i = 0; i < 3; i++) {
      MixNode node =
          new MixNode(
              drive(),
              drive("--ssd"),
              logs.resolve("node" + i),
              withAgent,
              i == 0 ? null : nodes.get(0));
      closer.register(node.cluster);
      nodes.add(node);
    }
    clientSettings = nodes.get(0).cluster.configuration();
    // Hadoop does not sync the folders that it formats.
    syncFilesystems();
  }

  /** This JVM has no agent, so the tag goes into the client's name. The key x takes its tail. */
  DistributedFileSystem newClient(String tag) throws IOException {
    Configuration conf = new Configuration(clientSettings);
    conf.set("mapreduce.task.attempt.id", "mix#headway:v=1," + tag + ",x=");
    return (DistributedFileSystem) FileSystem.newInstance(conf);
  }

  /** Whether nodes are ending, or not yet back. Until then, no step may fail. */
  boolean isDisturbed() {
    return disturbed;
  }

  void checkUndisturbed() throws IOException {
    if (disturbed) {
      throw new IOException("the round has ended");
    }
  }

  void calm() {
    disturbed = false;
  }

  /** Ends these nodes. After a power cut their drives are mounted again, with what is left. */
  void end(List<MixNode> ending, Cause cause, Random random) throws IOException {
    disturbed = true;
    if (cause != Cause.SIGTERM) {
      for (MixNode node : ending) {
        node.freeze();
      }
    }
    List<ModelledDrive> cut =
        cause == Cause.POWER_CUT
            ? ending.stream().flatMap(node -> node.drives().stream()).toList()
            : List.of();
    for (ModelledDrive drive : cut) {
      drive.cutPower(random.nextInt(3) == 0 ? 0 : random.nextInt(1, 1 << 20));
    }
    for (MixNode node : ending) {
      node.cluster.endDataNode(cause != Cause.SIGTERM);
    }
    mounts.writeLock().lock();
    try {
      for (ModelledDrive drive : cut) {
        drive.restorePower();
      }
    } finally {
      mounts.writeLock().unlock();
    }
  }

  /** Does what the kernel would do within half a minute. */
  void syncFilesystems() throws IOException {
    mounts.readLock().lock();
    try {
      List<Process> syncs = new ArrayList<>();
      for (ModelledDrive drive : drives()) {
        syncs.add(new ProcessBuilder("sync", "-f", drive.mount().toString()).start());
      }
      if (syncs.stream().mapToInt(sync -> sync.onExit().join().exitValue()).sum() != 0) {
        throw new IOException("cannot sync the drives");
      }
    } finally {
      mounts.readLock().unlock();
    }
  }

  /** Drops the hard disks' closed blocks from the page cache, so that reads meet the scheduler. */
  void evictBlocks() {
    mounts.readLock().lock();
    try {
      nodes.forEach(node -> evict(node.hardDisk.mount().toFile()));
    } finally {
      mounts.readLock().unlock();
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  /** Evicting starts the writeback of dirty pages, so open blocks are left alone. */
  private static void evict(File file) {
    File[] entries = file.listFiles();
    if (entries != null) {
      List.of(entries).forEach(MixCluster::evict);
    } else if (file.getPath().matches(".*/finalized/.*/blk_.*")) {
      try {
        LinuxFile.evict(file.toPath());
      } catch (IOException goneMeanwhile) {
        return;
      }
    }
  }

  private List<ModelledDrive> drives() {
    return nodes.stream().flatMap(node -> node.drives().stream()).toList();
  }

  private ModelledDrive drive(String... kind) throws IOException {
    List<String> options = new ArrayList<>(List.of("--power-loss", "volatile"));
    options.addAll(List.of(kind));
    return closer.register(ModelledDrive.start(2048, ModelledDrive.Filesystem.EXT4, 2048, options));
  }
}
