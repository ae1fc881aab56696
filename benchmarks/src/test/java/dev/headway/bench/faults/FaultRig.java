package dev.headway.bench.faults;

import static dev.headway.bench.cluster.Daemon.DATANODE;

import com.google.common.io.Closer;
import dev.headway.bench.Installation;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;

/** A NameNode, and DataNodes with the agent on modelled drives. This JVM is a stock client. */
final class FaultRig implements Closeable {
  /** For conditions, which come in a fraction of this even on a loaded machine. */
  static final Duration LONG_ENOUGH = Duration.ofMinutes(2);

  /** A drive this slow is saturated with little CPU time. */
  static final List<String> SLOW = List.of("--speed", "30");

  /** The NameNode would otherwise take minutes to act on a failed volume. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "dfs.blocksize", "64m",
          // The reads that judge a disk could meet a fault that is meant for the test's own.
          "headway.disk.kind", "hdd",
          "dfs.namenode.heartbeat.recheck-interval", "20000",
          "dfs.heartbeat.interval", "1",
          "dfs.namenode.redundancy.interval.seconds", "1",
          // The tests saturate nodes, and still want their replicas there.
          "dfs.namenode.redundancy.considerLoad", "false",
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "25",
          "dfs.client.block.write.locateFollowingBlock.retries", "10",
          // Three nodes have no spare for a pipeline that has lost one.
          "dfs.client.block.write.replace-datanode-on-failure.policy", "NEVER");

  private static final int DRIVE_MIB = 16 * 1024;
  private static final int DRIVE_MEMORY_MIB = 1024;

  final List<FaultNode> nodes = new ArrayList<>();
  final Path logs;
  private final Closer closer = Closer.create();
  private final Map<String, String> settings = new HashMap<>(DEFAULTS);
  private final Map<String, DistributedFileSystem> clients = new HashMap<>();

  /** A rig with no node yet. */
  FaultRig(String name, Map<String, String> settings) throws IOException {
    this.settings.putAll(settings);
    this.logs = Files.createTempDirectory(Path.of("target").toAbsolutePath(), name + "-logs-");
    System.out.println("The seed is " + SeededFile.SEED + ", and the logs are in " + logs);
  }

  /** Waits until a condition holds, and throws if it does not. */
  static void await(String what, Wait.Condition condition) throws IOException {
    Wait.until(what, LONG_ENOUGH, condition);
  }

  static void writeOutAndEvict(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      channel.force(true);
    }
    LinuxFile.evict(file);
  }

  ModelledDrive newDrive(Filesystem filesystem, List<String> options) throws IOException {
    return closer.register(ModelledDrive.start(DRIVE_MIB, filesystem, DRIVE_MEMORY_MIB, options));
  }

  /** Adds nodes until there are three, each on a slow drive. */
  void fillUp() throws IOException {
    while (nodes.size() < 3) {
      add("", List.of(newDrive(Filesystem.EXT4, SLOW)));
    }
  }

  /**
   * Adds a node with a volume on each drive.
   *
   * @param prelude a shell command for the DataNode's process to run before it becomes a JVM
   */
  FaultNode add(String prelude, List<ModelledDrive> drives) throws IOException {
    Path folder = Files.createDirectory(logs.resolve("node" + nodes.size()));
    Map<String, String> own = new HashMap<>(settings);
    List<Path> volumes = new ArrayList<>();
    for (ModelledDrive drive : drives) {
      Path volume = Files.createDirectory(drive.mount().resolve("data"));
      volumes.add(volume);
      own.put("headway.raw.device." + volume, drive.rawDevice().toString());
    }
    if (volumes.size() > 1) {
      own.put("dfs.datanode.failed.volumes.tolerated", "1");
    }
    ClusterOptions options =
        ClusterOptions.on(volumes)
            .hdfsOnly()
            .withAgentOn(DATANODE)
            .withSettings(own)
            .withJava(launcher(folder, prelude));
    LocalCluster cluster =
        closer.register(
            nodes.isEmpty()
                ? LocalCluster.start(options, folder)
                : nodes.get(0).cluster().addNode(options, folder));
    InetSocketAddress address =
        cluster.configuration().getSocketAddr("dfs.datanode.address", "", 0);
    FaultNode node = new FaultNode(cluster, options, drives, address);
    nodes.add(node);
    return node;
  }

  /** A client with no tag. */
  DistributedFileSystem hdfs() throws IOException {
    return client("");
  }

  /** The client that has this tag, such as {@code p=low,t=etl}. */
  synchronized DistributedFileSystem client(String tag) throws IOException {
    DistributedFileSystem client = clients.get(tag);
    if (client == null) {
      Configuration conf = nodes.get(0).cluster().configuration();
      if (!tag.isEmpty()) {
        // This JVM has no agent, so the tag goes into the client's name. The key x takes its tail.
        conf.set("mapreduce.task.attempt.id", "test#headway:v=1," + tag + ",x=");
      }
      client = closer.register((DistributedFileSystem) FileSystem.newInstance(conf));
      clients.put(tag, client);
    }
    return client;
  }

  /** Creates a file with one replica on each of these nodes. */
  FSDataOutputStream create(String tag, SeededFile file, List<FaultNode> on) throws IOException {
    return client(tag)
        .createFile(file.path())
        .recursive()
        .overwrite(true)
        .replication((short) on.size())
        .favoredNodes(on.stream().map(FaultNode::address).toArray(InetSocketAddress[]::new))
        .build();
  }

  /** Writes files of one block each, and returns the first node's replicas, not cached. */
  List<Replica> store(String folder, int count, long bytes, FaultNode... on) throws IOException {
    List<SeededFile> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SeededFile file = new SeededFile(folder + "/" + i);
      files.add(file);
      try (FSDataOutputStream out = create("", file, List.of(on))) {
        file.write(out, 0, bytes);
      }
    }
    List<Replica> replicas = new ArrayList<>();
    for (SeededFile file : files) {
      replicas.add(replica(file, on[0]));
    }
    return replicas;
  }

  /** A node's replica of a file's first block, written out and then dropped from the cache. */
  Replica replica(SeededFile file, FaultNode node) throws IOException {
    BlockFiles files = BlockFiles.of(hdfs(), file.name(), node.volumes());
    if (files.paths().isEmpty()) {
      throw new IOException(node.address() + " has no replica of " + file.name());
    }
    for (Path path : files.paths()) {
      writeOutAndEvict(path);
    }
    return new Replica(file, blocks(file).get(0), node, files, true);
  }

  List<LocatedBlock> blocks(SeededFile file) throws IOException {
    return hdfs().getClient().getLocatedBlocks(file.name(), 0, Long.MAX_VALUE).getLocatedBlocks();
  }

  /** The nodes that the NameNode takes to have a sound replica of a file's first block. */
  Set<FaultNode> holders(SeededFile file) throws IOException {
    LocatedBlock block = blocks(file).get(0);
    return block.isCorrupt() ? Set.of() : nodesOf(block.getLocations()).collect(Collectors.toSet());
  }

  Stream<FaultNode> nodesOf(DatanodeInfo[] infos) {
    return Arrays.stream(infos)
        .flatMap(info -> nodes.stream().filter(n -> n.address().getPort() == info.getXferPort()));
  }

  /** Waits until no node holds a thread back or a block open. */
  void awaitIdle() throws IOException {
    for (FaultNode node : nodes) {
      await(
          node.address() + " to let go of its threads and blocks",
          () -> node.waiters() == 0 && node.openBlockFiles() == 0);
    }
  }

  /** Closes something with the rig, after the nodes that are added later. */
  <C extends Closeable> C own(C closeable) {
    return closer.register(closeable);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  /** No test here is of speed, and the light compiler leaves the cores to the test. */
  private static Path launcher(Path folder, String prelude) throws IOException {
    String script =
        """
        #!/bin/sh -e
        case "$*" in *.DataNode) %s ;; esac
        exec '%s' %s "$@"
        """;
    Path file =
        Files.writeString(
            folder.resolve("java"),
            script.formatted(prelude, Installation.java(), Jvm.LIGHT_COMPILER));
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
