package dev.headway.bench.harness;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import dev.headway.bench.DriveKind;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.host.Disks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of a benchmark.
 *
 * @param hdds folders on the disks under test; none means the modelled drive
 * @param drive the kind of modelled drive, if not the usual one
 * @param repeats how often each arm runs, if not as the scenario usually does
 * @param arms the names of the arms to run; none means the scenario's own choice
 */
public record BenchOptions(
    List<Path> hdds,
    @Nullable Path rawDevice,
    @Nullable Path ssd,
    @Nullable DriveKind drive,
    @Nullable Integer repeats,
    List<String> arms,
    Map<String, String> settings,
    boolean quick,
    Path out) {
  private static final int MOST_REPEATS = 20;

  /** Throws IllegalArgumentException for what can be seen to be wrong before anything starts. */
  public BenchOptions {
    hdds = List.copyOf(hdds);
    arms = List.copyOf(arms);
    settings = Map.copyOf(settings);
    hdds.forEach(hdd -> Disks.checkFolder("--hdd", hdd));
    checkArgument(
        drive == null || hdds.isEmpty(), "--drive picks a modelled drive: give it or --hdd");
    if (repeats != null && (repeats < 1 || repeats > MOST_REPEATS)) {
      throw new IllegalArgumentException("--repeats " + repeats + ": give 1 to " + MOST_REPEATS);
    }
    if (rawDevice != null && hdds.size() != 1) {
      throw new IllegalArgumentException("--raw-device goes with exactly one --hdd: its disk's");
    }
    if (rawDevice != null && (!Files.exists(rawDevice) || Files.isDirectory(rawDevice))) {
      throw new IllegalArgumentException(
          "--raw-device " + rawDevice + " is not a device: give the disk's node, like /dev/sdb");
    }
    settings.forEach(ClusterOptions::checkSetting);
  }
}
