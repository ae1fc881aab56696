package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.disk.OpenFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.DataNodeVolumeMetrics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop's drop-behind and its figures for a volume, when the pages go out in our turns. */
class WriterGuardsIT {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final byte[] BYTES = ScheduledHdfs.random(40 * MIB);

  private static ScheduledHdfs hdfs;
  private static DataNodeVolumeMetrics volume;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    hdfs =
        new ScheduledHdfs(
            folder,
            Map.of(
                "dfs.blocksize", "64m",
                "dfs.datanode.drop.cache.behind.writes", "true",
                "dfs.datanode.sync.behind.writes", "true",
                "dfs.datanode.fileio.profiling.sampling.percentage", "100"),
            nodes -> nodes.numDataNodes(1).storagesPerDatanode(1));
    try (var volumes = hdfs.cluster.getDataNodes().get(0).getFSDataset().getFsVolumeReferences()) {
      volume = volumes.get(0).getMetrics();
    }
  }

  @AfterAll
  static void stop() {
    try (ScheduledHdfs last = hdfs) {
      assertThat(last.count("Faults")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOpenBlockIsDroppedBehindItsWriterButForItsEnd(boolean syncs) throws IOException {
    Path path = new Path("/dropped-" + syncs);
    try (FSDataOutputStream out = hdfs.fs.create(path)) {
      for (int at = 0; at < BYTES.length; at += MIB) {
        out.write(BYTES, at, MIB);
        if (syncs) {
          out.hsync();
        }
      }
      out.hflush();
      java.nio.file.Path block = blockOf(path);
      await().atMost(LONG_ENOUGH).until(() -> cached(block, 0, 1) + cached(block, 20, 1) == 0);
      assertThat(cached(block, 32, 8)).isEqualTo(8 * MIB);
    }
    assertThat(hdfs.read(path)).isEqualTo(BYTES);
  }

  @Test
  void aClientThatDeclinesDropBehindKeepsItsPages() throws IOException {
    Path path = new Path("/kept");
    try (FSDataOutputStream out = hdfs.fs.create(path)) {
      out.setDropBehind(false);
      out.write(BYTES);
      out.hsync();
      assertThat(cached(blockOf(path), 0, 40)).isEqualTo(BYTES.length);
    }
  }

  @Test
  void thePiecesOfALongSyncAreTimedAsASync() throws IOException {
    int hadoopsOwn = 2;
    try (FSDataOutputStream out = hdfs.fs.create(new Path("/synced"))) {
      out.write(1);
      out.hsync();
      // A turn may get to the pages first, and the sync is then a short one.
      await()
          .atMost(LONG_ENOUGH)
          .until(
              () -> {
                long before = volume.getSyncIoSampleCount();
                out.write(BYTES, 0, MIB + MIB / 4);
                out.hsync();
                return volume.getSyncIoSampleCount() - before == hadoopsOwn + 1
                    && out.getPos() < 64 * MIB;
              });
    }
  }

  /** How many bytes are cached at the start of a range. */
  private static long cached(java.nio.file.Path block, long fromMib, long mib) throws IOException {
    try (OpenFile file = OpenFile.open(block)) {
      return file.cachedBytes(fromMib * MIB, mib * MIB);
    }
  }

  private static java.nio.file.Path blockOf(Path path) throws IOException {
    String name =
        hdfs.fs.getClient().getLocatedBlocks(path.toString(), 0).get(0).getBlock().getBlockName();
    return hdfs.blockFiles().stream().filter(file -> file.endsWith(name)).findAny().orElseThrow();
  }
}
