package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoneStreamIT {
  private static final Path FILE = new Path("/file");
  private static final int LENGTH = 120 * MIB;

  /** What is read before something comes between. Sockets and readahead hold under 40 MiB more. */
  private static final int HEAD = 20 * MIB;

  @Test
  void aQuietDisksOnlyReaderTakesNoTurnsUntilItHasACapOrCompany(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws Exception {
    Map<String, String> settings =
        Map.of("headway.chunk.quiet.bytes", "1m", "dfs.blocksize", "128m", "dfs.replication", "1");
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder, 1, settings)) {
      DataNode datanode = hdfs.cluster.getDataNodes().get(0);
      byte[] bytes = hdfs.write(FILE, LENGTH);
      Path other = new Path("/other");
      hdfs.write(other, 64 * MIB);

      await().until(() -> turnBytesOfARead(hdfs, bytes, () -> {}) == 0);
      await().until(() -> hdfs.count("LoneReadBytes") > LENGTH - 8 * MIB);

      datanode.reconfigureProperty("headway.shares", "* cap=99%");
      assertThat(turnBytesOfARead(hdfs, bytes, () -> {})).isGreaterThan(LENGTH - 8 * MIB);
      datanode.reconfigureProperty("headway.shares", null);

      try (FSDataInputStream second = hdfs.fs.open(other)) {
        assertThat(turnBytesOfARead(hdfs, bytes, () -> second.readNBytes(4 * MIB)))
            .isGreaterThan(LENGTH / 2);
      }

      await().until(() -> turnBytesOfARead(hdfs, bytes, () -> {}) == 0);
      assertThat(turnBytesOfARead(hdfs, bytes, () -> readHigh(hdfs, other)))
          .isGreaterThan(LENGTH / 2);
      assertThat(hdfs.count("Faults")).isZero();
    }
  }

  private interface Between {
    void happen() throws IOException;
  }

  private static long turnBytesOfARead(ScheduledHdfs hdfs, byte[] bytes, Between between)
      throws IOException {
    hdfs.evict();
    long before = hdfs.count("TurnReadBytes");
    byte[] read = new byte[LENGTH];
    try (FSDataInputStream in = hdfs.fs.open(FILE)) {
      in.readFully(read, 0, HEAD);
      between.happen();
      in.readFully(read, HEAD, LENGTH - HEAD);
    }
    assertThat(Arrays.mismatch(read, bytes)).isEqualTo(-1);
    return hdfs.count("TurnReadBytes") - before;
  }

  private static void readHigh(ScheduledHdfs hdfs, Path file) throws IOException {
    try (FSDataInputStream in = hdfs.fs.open(file)) {
      PriorityReads.readFully(in, MIB, new byte[100], 0, 100, Priority.HIGH);
    }
  }
}
