package dev.headway.bench.faults;

import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive.Filesystem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.junit.jupiter.api.Test;

/** A writer on a drive that takes 1 MB a second. */
class SickWritesIT {
  private static final int STEP_BYTES = MIB / 4;
  private static final int PERIODS = 40;

  @Test
  void theVolumesWritesPassHadoopsThresholdForASlowDisk() throws IOException {
    Map<String, String> settings =
        Map.of(
            "dfs.datanode.fileio.profiling.sampling.percentage",
            "100",
            // So that the writer soon goes at the disk's pace, and most periods see a chunk end.
            "headway.staging.bytes",
            "16m",
            "headway.chunk.quiet.bytes",
            "256k");
    try (FaultRig rig = new FaultRig("sick-writes", settings)) {
      FaultNode node = rig.add("", List.of(rig.newDrive(Filesystem.EXT4, List.of("--speed", "1"))));
      SeededFile file = new SeededFile("/file");
      try (FSDataOutputStream out = rig.create("", file, List.of(node))) {
        // A block's first writes wait for the filesystem's own I/O, with or without turns.
        file.write(out, 0, 10 * MIB);
        out.hflush();
        List<Double> meansMillis = new ArrayList<>();
        long writes = 0;
        while (meansMillis.size() < PERIODS) {
          file.write(out, out.getPos(), STEP_BYTES);
          out.hflush();
          JsonNode volume = node.cluster().dataNodeBean("DataNodeVolume-*");
          if (volume.required("WriteIoRateNumOps").asLong() > writes) {
            writes = volume.required("WriteIoRateNumOps").asLong();
            meansMillis.add(volume.required("WriteIoRateAvgTime").asDouble());
          }
        }
        // The metrics' periods are shorter than a chunk takes here, so many see only packets.
        Collections.sort(meansMillis);
        assertThat(meansMillis.get(PERIODS * 3 / 4))
            .as("the upper quartile of %s", meansMillis)
            .isGreaterThan(DFSConfigKeys.DFS_DATANODE_SLOWDISK_LOW_THRESHOLD_MS_DEFAULT);
        System.out.println("Hadoop's mean write times, in ms: " + meansMillis);
      }
    }
  }
}
