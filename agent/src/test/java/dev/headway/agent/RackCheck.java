package dev.headway.agent;

import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.PriorityScope;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.util.VersionInfo;

/**
 * Writes to a log's block while a node of its pipeline is down, on five DataNodes in three racks
 * and with Hadoop's default policy for replacing a node. {@link PlacementRulesIT} runs it, and
 * {@code scripts/test-versions} compiles it for Java 8 against a release without HDFS-16182.
 */
@SuppressWarnings("try") // Scopes are only held.
public final class RackCheck {
  private final byte[] bytes = new byte[3000];
  private final MiniDFSCluster cluster;
  private final DistributedFileSystem fs;

  private RackCheck(MiniDFSCluster cluster) throws IOException {
    this.cluster = cluster;
    cluster.waitActive();
    fs = cluster.getFileSystem();
    new Random(1).nextBytes(bytes);
  }

  /** For a release on which placement has to stay off. Exits with 0 only if all is well. */
  public static void main(String[] arguments) {
    try {
      run(new File("hdfs").getAbsoluteFile(), DISK);
      System.out.println("Passed on Hadoop " + VersionInfo.getVersion() + ", with placement off");
      Runtime.getRuntime().halt(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static void run(File folder, StorageType ofLogs) throws IOException {
    Configuration conf = new HdfsConfiguration();
    conf.set("headway.placement", "true");
    conf.set("headway.placement.reserve", "0%");
    conf.set("headway.placement.high.water", "99%");
    conf.set("dfs.blocksize", "1m");
    conf.set("dfs.datanode.scan.period.hours", "-1");
    conf.set("dfs.namenode.redundancy.considerLoad", "false");
    MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(conf, folder)
            .numDataNodes(5)
            .racks(new String[] {"/a", "/a", "/b", "/b", "/c"})
            .storageTypes(new StorageType[] {DISK, SSD})
            .build();
    try {
      RackCheck check = new RackCheck(cluster);
      check.appendWithANodeDown(ofLogs);
      check.loseANodeInMidWrite(ofLogs);
    } finally {
      cluster.shutdown();
    }
  }

  private void appendWithANodeDown(StorageType ofLogs) throws IOException {
    Path file = new Path("/appended");
    try (PriorityScope scope = PriorityScope.openForLog();
        FSDataOutputStream out = fs.create(file)) {
      out.write(bytes, 0, 1000);
    }
    DatanodeInfo down = threeReplicasOf(file).getLocations()[1];
    cluster.stopDataNode(down.getXferAddr());
    try (FSDataOutputStream out = fs.append(file)) {
      out.write(bytes, 1000, 2000);
    }
    assertMended(file, down, ofLogs);
  }

  private void loseANodeInMidWrite(StorageType ofLogs) throws IOException {
    Path file = new Path("/recovered");
    DatanodeInfo down;
    try (PriorityScope scope = PriorityScope.openForLog();
        FSDataOutputStream out = fs.create(file)) {
      out.write(bytes, 0, 1000);
      out.hflush();
      down = threeReplicasOf(file).getLocations()[1];
      cluster.stopDataNode(down.getXferAddr());
      out.write(bytes, 1000, 2000);
    }
    assertMended(file, down, ofLogs);
  }

  /** The replica that makes up the third follows the policy. */
  private void assertMended(Path file, DatanodeInfo down, StorageType ofLogs) throws IOException {
    cluster.setDataNodeDead(down);
    assertThat(threeReplicasOf(file).getStorageTypes())
        .containsExactlyInAnyOrder(ofLogs, ofLogs, DISK);
    assertThat(Arrays.equals(DFSTestUtil.readFileAsBytes(fs, file), bytes)).isTrue();
  }

  private LocatedBlock threeReplicasOf(Path file) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> fs.getClient().getLocatedBlocks(file.toString(), 0).get(0),
            block -> block.getLocations().length == 3);
  }
}
