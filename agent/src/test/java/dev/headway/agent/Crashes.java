package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.awaitility.core.ConditionFactory;

/** Ends a DataNode of this JVM as a crash would: its folders go back to a copy from before. */
final class Crashes {
  static final int SYNC_BYTES = 1024;
  static final byte[] BYTES = ScheduledHdfs.random(101 * SYNC_BYTES);

  private Crashes() {}

  /** Syncs the next pieces of {@link #BYTES}. */
  static FSDataOutputStream sync(FSDataOutputStream out, int times) throws IOException {
    for (int i = 0; i < times; i++) {
      out.write(BYTES, (int) out.getPos(), SYNC_BYTES);
      out.hsync();
    }
    return out;
  }

  static MiniDFSCluster.DataNodeProperties kill(MiniDFSCluster cluster, DataNode node)
      throws IOException, InterruptedException {
    List<Path> folders = new ArrayList<>(volumesOf(node));
    folders.add(logOf(node).getParent());
    for (Path folder : folders) {
      // A copy fails if a clean-up takes a file away meanwhile.
      for (int tries = 0; !copy(folder); tries++) {
        assertThat(tries).as("failed copies of %s", folder).isLessThan(5);
      }
    }
    MiniDFSCluster.DataNodeProperties stopped =
        cluster.stopDataNode(cluster.getDataNodes().indexOf(node));
    for (Path folder : folders) {
      FileUtil.fullyDelete(folder.toFile());
      Files.move(Path.of(folder + ".crashed"), folder);
    }
    return stopped;
  }

  /** Leaves a block's replica with only its first sync, as a power cut may. */
  static void loseWhatOnlyLogsHave(List<Path> volumes, String block) throws IOException {
    for (Path volume : volumes) {
      try (var files = Files.walk(volume.resolve("current"))) {
        for (Path file : files.filter(it -> it.toFile().getName().startsWith(block)).toList()) {
          try (RandomAccessFile cut = new RandomAccessFile(file.toFile(), "rw")) {
            cut.setLength(file.toString().endsWith(".meta") ? 7 + 2 * 4 : SYNC_BYTES);
          }
        }
      }
    }
  }

  /** The file's bytes, once its lease has been recovered. */
  static byte[] recovered(DistributedFileSystem fs, org.apache.hadoop.fs.Path file)
      throws IOException {
    // The NameNode begins no further recovery until the last one has timed out.
    soon().until(() -> fs.recoverLease(file));
    return DFSTestUtil.readFileAsBytes(fs, file);
  }

  static ConditionFactory soon() {
    return await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO);
  }

  static List<Path> volumesOf(DataNode node) {
    return DataNode.getStorageLocations(node.getConf()).stream()
        .map(location -> Path.of(location.getUri()))
        .toList();
  }

  static Path logOf(DataNode node) {
    return Path.of(node.getConf().get("headway.journal.folder"), "headway-journal.log");
  }

  static boolean isMarked(Path volume) {
    return Files.exists(volume.resolve("headway-journal.properties"));
  }

  /** By another process, since closing a lock file in this one would drop the DataNode's lock. */
  private static boolean copy(Path folder) throws IOException, InterruptedException {
    FileUtil.fullyDelete(Path.of(folder + ".crashed").toFile());
    return new ProcessBuilder("cp", "-a", folder.toString(), folder + ".crashed").start().waitFor()
        == 0;
  }
}
