package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records reach a hard disk's log in a real DataNode, and leave it to a reader. */
class SteeringIT {
  private static final byte[] RECORD = ScheduledHdfs.random(10_000);

  /** So patient that no disk under this test makes a write look slow. */
  private static final String PROFILE =
      """
      format=1
      sequential.bytes.per.second=180000000
      positioning.nanos=8500000
      priority.effect=untested
      write.fast.nanos=200000
      write.middle.nanos=300000
      write.slow.nanos=1000000000
      write.fast.bytes=16777216
      write.middle.bytes=8388608
      write.spread.permille=10
      measured=2026-01-02T03:04:05Z
      """;

  @Test
  void aProfiledPowerSafeDiskTakesRecordsUntilSomebodyReadsFromIt(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws IOException {
    Files.writeString(folder.resolve("headway-profile.properties"), PROFILE);
    Map<String, String> settings =
        Map.of(
            "headway.journal.folder", folder.resolve("ssd").toString(),
            "headway.journal.bytes", "16m",
            "headway.journal.disk.bytes", "16m",
            "headway.journal.power.safe", "true",
            "dfs.replication", "1");
    try (ScheduledHdfs hdfs = new ScheduledHdfs(folder.resolve("hdfs"), 1, settings)) {
      Path other = new Path("/other");
      try (FSDataOutputStream out = hdfs.fs.create(other)) {
        sync(out);
      }
      try (FSDataOutputStream out = hdfs.fs.create(new Path("/log"))) {
        await()
            .atMost(Duration.ofSeconds(60))
            .untilAsserted(
                () -> {
                  sync(out);
                  assertThat(hdfs.count("JournalPredictions")).isGreaterThan(3);
                });
        assertThat(hdfs.count("JournalDiskBytes")).isGreaterThan(RECORD.length);

        hdfs.evict();
        try (FSDataInputStream in = hdfs.fs.open(other)) {
          in.readFully(0, new byte[RECORD.length]);
        }
        long onDisk = hdfs.count("JournalDiskBytes");
        long onSsd = hdfs.count("JournalSsdBytes");
        // Longer than the pause after other work, which would hide that after a read.
        await()
            .pollInterval(Duration.ofMillis(100))
            .until(
                () -> {
                  sync(out);
                  return hdfs.count("JournalSsdBytes") > onSsd + 5 * RECORD.length;
                });
        assertThat(hdfs.count("JournalDiskBytes")).isEqualTo(onDisk);
      }
      assertThat(hdfs.count("Faults")).isZero();
    }
  }

  private static void sync(FSDataOutputStream out) throws IOException {
    out.write(RECORD);
    out.hsync();
  }
}
