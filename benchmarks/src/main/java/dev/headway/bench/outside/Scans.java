package dev.headway.bench.outside;

import dev.headway.bench.Counters;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.apache.hadoop.util.DataChecksum;

/** The row {@code du}: the DataNode's du and its directory scan, at once and with cold inodes. */
final class Scans implements Load {
  static final int BLOCKS = 100_000;
  static final Path DROP_CACHES = Path.of("/proc/sys/vm/drop_caches");

  /** Far beyond the NameNode's own. */
  private static final long FIRST_ID = 1L << 32;

  /** A disk gets only some of a cluster's blocks, which so fill all of its 1,024 folders. */
  private static final long ID_STEP = 97;

  private static final long GENERATION = 1001;
  private static final Pattern SCANNED = Pattern.compile("Total blocks: (\\d+)");

  private final Path cues;
  private final BlockFiles table;

  /** Adds the blocks, which are empty. The DataNode finds them at its next start. */
  Scans(LocalCluster cluster, Path volume, BlockFiles table) throws IOException {
    this.table = table;
    this.cues = cluster.confFolder(Daemon.DATANODE);
    String name = ScanTrigger.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(cues.resolve(name).resolveSibling(""));
    try (InputStream in = Objects.requireNonNull(Scans.class.getResourceAsStream("/" + name))) {
      Files.copy(in, cues.resolve(name));
    }

    Path pool = volume.resolve("current").resolve(poolId(cluster));
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    BlockMetadataHeader.writeHeader(
        new DataOutputStream(header), DataChecksum.newDataChecksum(DataChecksum.Type.CRC32C, 512));
    for (long id = FIRST_ID; id < FIRST_ID + BLOCKS * ID_STEP; id += ID_STEP) {
      Path folder =
          DatanodeUtil.idToBlockDir(pool.resolve("current/finalized").toFile(), id).toPath();
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.createFile(folder.resolve("blk_" + id));
      Files.write(
          folder.resolve(DatanodeUtil.getMetaName("blk_" + id, GENERATION)), header.toByteArray());
    }
  }

  /** Adds the settings without which the cluster would delete or overlook the blocks. */
  static void keepBlocks(Departures all) {
    all.add(
        "the NameNode has no files for the blocks that du walks over",
        1_000_000,
        "dfs.namenode.startup.delay.block.deletion.sec");
    all.add(
        "a DataNode's own list from before its restart lacks those blocks",
        0,
        "dfs.datanode.replica.cache.expiry.time");
  }

  private static String poolId(LocalCluster cluster) throws IOException {
    try (var hdfs = cluster.newFileSystem()) {
      return hdfs.getClient()
          .getLocatedBlocks("/hbase/hbase.version", 0)
          .get(0)
          .getBlock()
          .getBlockPoolId();
    }
  }

  /** The settings with which the DataNode has to start. */
  Map<String, String> trigger() {
    return Map.of(
        "dfs.datanode.plugins", ScanTrigger.class.getName(), ScanTrigger.FOLDER, "" + cues);
  }

  /** Passes follow one another until there are Gets enough. The times are their means. */
  @Override
  public void run(Trial trial) throws IOException {
    // An open file keeps its inode. Those of a table that is being read would not be cold.
    for (Path file : table.paths()) {
      trial.keep(FileChannel.open(file));
    }
    Path times = cues.resolve(ScanTrigger.TIMES);
    Counters sums = Counters.NONE;
    int passes = 0;
    long scansBefore = fullScans(trial.cluster);
    while (trial.measurement().timeline().seconds() < trial.length().toSeconds() * 0.8) {
      dropInodes(trial.run.disks().onlyDevice());
      Files.deleteIfExists(times);
      Files.createFile(cues.resolve(ScanTrigger.START));
      trial.watchUntil(() -> Files.exists(times));
      Counters pass = Counters.parse(Files.readString(times));
      if (!pass.values().containsKey("du_ms")) {
        throw new IOException(Files.readString(times));
      }
      sums = sums.plus(pass);
      passes++;
    }
    trial.found.put("passes", passes);
    trial.found.put("du_seconds", sums.get("du_ms") / 1e3 / passes);
    trial.found.put("scan_seconds", sums.get("scan_ms") / 1e3 / passes);
    trial.found.require(
        fullScans(trial.cluster) - scansBefore >= passes,
        "a scan did not report all blocks; see logs/datanode.log");
  }

  private static void dropInodes(BlockDevice device) throws IOException {
    Files.writeString(DROP_CACHES, "2");
    // Folders and the tables of inodes are in the device's own page cache.
    LinuxFile.evict(Path.of("/dev", "" + device.sysfs().getFileName()));
  }

  private static long fullScans(LocalCluster cluster) throws IOException {
    return SCANNED
        .matcher(Files.readString(cluster.log(Daemon.DATANODE), StandardCharsets.ISO_8859_1))
        .results()
        .filter(line -> Long.parseLong(line.group(1)) >= BLOCKS)
        .count();
  }
}
