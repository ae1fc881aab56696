package dev.headway.bench.harness;

import dev.headway.bench.DriveKind;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.util.VersionInfo;

/** What a report says of where and with what it was measured. */
public final class Setup {
  private Setup() {}

  /** Records what any run has, whatever its disks: the time, the machine and the versions. */
  public static void describe(BenchOptions options, Results results) {
    results.fact("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    results.fact("quick", options.quick());
    results.fact("measured_on", results.deviceLabel());
    results.fact("machine", Machine.describe());
    results.fact(
        "headway",
        Objects.requireNonNullElse(
            Setup.class.getPackage().getImplementationVersion(), "unpackaged"));
    results.fact("hadoop", VersionInfo.getVersion());
    results.fact("hbase", org.apache.hadoop.hbase.util.VersionInfo.getVersion());
    results.fact("settings", new TreeMap<>(options.settings()));
  }

  static void describe(Disks disks, BenchOptions options, Needs needs, Results results)
      throws IOException {
    List<String> devices = new ArrayList<>();
    for (BlockDevice device : disks.devices()) {
      devices.add(device.describe());
      if (!device.rotational()) {
        results.note("The kernel does not take " + device.describe() + " for a hard disk.");
      }
    }
    results.fact("disks", String.join(", ", devices));
    if (disks.made()) {
      DriveKind kind = Objects.requireNonNullElse(options.drive(), DriveKind.SATA);
      results.fact("drive", (kind + " " + String.join(" ", needs.driveOptions())).strip());
    }
    if (options.ssd() != null && !needs.ssd()) {
      results.note("This scenario does not use --ssd.");
    }
  }

  static Results.Device device(Disks disks) throws IOException {
    if (disks.made()) {
      return Results.Device.MODELLED;
    }
    for (BlockDevice device : disks.devices()) {
      if (device.modelled()) {
        return Results.Device.GIVEN_MODELLED;
      }
    }
    return Results.Device.GIVEN;
  }
}
