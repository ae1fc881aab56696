package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three DataNodes, of which the first has a disk that really fails or fills. */
class DiskFaultsIT {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final Path FILE = new Path("/file");
  private static final byte[] BYTES = ScheduledHdfs.random(12 * MIB);

  private FailingDisk disk;
  private ScheduledHdfs hdfs;

  @BeforeEach
  void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws IOException {
    assumeTrue(FailingDisk.canBeMade(), "loop devices need root");
    disk = new FailingDisk(folder, 128);
    hdfs =
        new ScheduledHdfs(
            folder.resolve("hdfs"),
            0,
            Map.of(
                "dfs.client.block.write.replace-datanode-on-failure.policy", "NEVER",
                "dfs.datanode.fileio.profiling.sampling.percentage", "100"));
    hdfs.addDataNode(disk.mount.resolve("volume"));
  }

  @AfterEach
  void stop() throws IOException {
    if (disk != null) {
      try (FailingDisk last = disk) {
        hdfs.close();
      }
    }
  }

  @Test
  void aStagedWriteThatFailsIsHeldAgainstTheVolumeAndFailsTheNextHsync() throws IOException {
    FSDataOutputStream out = hdfs.fs.create(FILE, (short) 1);
    out.write(BYTES, 0, 1000);
    out.hsync();
    disk.failWrites();

    out.write(BYTES, 1000, 4 * MIB - 1000);
    out.hflush();
    await().atMost(LONG_ENOUGH).until(() -> hdfs.count("Faults") > 0);

    try (var volumes = hdfs.cluster.getDataNodes().get(0).getFSDataset().getFsVolumeReferences()) {
      assertThat(volumes.get(0).getMetrics().getTotalFileIoErrors()).isPositive();
    }

    assertThatIOException().isThrownBy(out::hsync);
  }

  @Test
  void aPipelineOutlivesADiskThatFailsWrites() throws IOException {
    assertThatAPipelineOutlives(disk::failWrites);
  }

  @Test
  void aPipelineOutlivesADiskThatFills() throws IOException {
    assertThatAPipelineOutlives(() -> assertThat(Files.size(disk.fill())).isPositive());
  }

  private interface Fault {
    void strike() throws IOException;
  }

  private void assertThatAPipelineOutlives(Fault fault) throws IOException {
    hdfs.addDataNode(disk.mount.resolveSibling("second"));
    hdfs.addDataNode(disk.mount.resolveSibling("third"));
    try (FSDataOutputStream out = hdfs.fs.create(FILE, (short) 3)) {
      out.write(BYTES, 0, MIB);
      out.hsync();
      fault.strike();
      out.write(BYTES, MIB, BYTES.length - MIB);
      out.hsync();
      assertThat(((HdfsDataOutputStream) out).getCurrentBlockReplication()).isEqualTo(2);
    }
    assertThat(Arrays.mismatch(hdfs.read(FILE), BYTES)).isEqualTo(-1);
  }
}
