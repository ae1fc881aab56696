package dev.headway.bench;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.LoopbackGuard;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.apache.hadoop.util.VersionInfo;

/** One call of a scenario: its disks, its output folder and its results so far. */
public record OldRun(
    BenchOptions options, Progress progress, Disks disks, OutputFolder out, Results results) {

  /**
   * What a scenario needs of the machine.
   *
   * @param freeGib on each hard disk
   * @param agent whether any of the wanted arms runs with the agent
   * @param ssd whether it makes use of --ssd
   */
  public record Needs(int memoryGib, int freeGib, boolean agent, boolean ssd) {}

  /** A scenario's own part of a run. */
  public interface Work {
    /** What the scenario needs of the machine. */
    Needs needs();

    /**
     * Options of {@code modelled-drive}, for a scenario that needs another than the usual drive.
     */
    default List<String> driveOptions() {
      return List.of();
    }

    /** How many modelled drives it needs. */
    default int drives() {
      return 1;
    }

    /** Results with no arms yet. */
    Results newResults(Results.Device device);

    /** May refuse the disks, or leave arms out, before an earlier run's files are replaced. */
    default void prepare(Disks disks, Results results) throws IOException {}

    /** Loads the data, and gives each arm's result to {@link OldRun#add}. */
    void measure(OldRun run) throws IOException;
  }

  /** Checks the machine, prepares the disks and does the work. A failure keeps what was done. */
  public static Results perform(BenchOptions options, Progress progress, Work work)
      throws IOException {
    Needs needs = work.needs();
    OutputFolder.check(options.out());
    LoopbackGuard.check();
    Machine.require(needs.memoryGib());
    if (needs.agent()) {
      Installation.agentJar();
    }
    try (Disks disks =
        Disks.open(
            options.hdds(),
            options.rawDevice(),
            needs.freeGib(),
            work.driveOptions(),
            work.drives())) {
      Results results = work.newResults(device(disks));
      describe(options, disks, results);
      if (options.ssd() != null && !needs.ssd()) {
        results.note("This scenario does not use --ssd.");
      }
      work.prepare(disks, results);
      results.allNotes().forEach(progress::say);
      try (OutputFolder out = OutputFolder.open(options.out())) {
        out.keepIfFails(
            results, () -> work.measure(new OldRun(options, progress, disks, out, results)));
      }
      return results;
    }
  }

  /** Stock HDFS and HBase on the disks, with the user's settings. */
  public ClusterOptions stock() {
    return ClusterOptions.on(disks.volumes())
        .withSettings(disks.settings())
        .withSettings(options.settings());
  }

  /** The folder given with --ssd, or else a modelled SSD, which the closer removes. */
  public Path ssdOrModelled(Closer closer) throws IOException {
    Path ssd = options.ssd();
    if (ssd == null) {
      ssd = closer.register(ModelledDrive.start(List.of("--ssd"))).mount();
    }
    BlockDevice device = BlockDevice.under(ssd);
    results.fact("ssd", (device.modelled() ? "modelled: " : "") + device.describe());
    return ssd.toRealPath();
  }

  /** Starts a cluster that logs into the output folder. */
  public LocalCluster start(ClusterOptions cluster) throws IOException {
    for (Daemon daemon : Daemon.values()) {
      out.claim("logs/" + daemon.logName());
    }
    String parts = cluster.hbase() ? "HDFS and HBase" : "HDFS";
    progress.say("Starting " + parts + " on " + results.deviceLabel());
    return LocalCluster.start(cluster, out.path().resolve("logs"));
  }

  /** Says that an arm begins. The index counts from 0. */
  public void announce(int index, int count, String name, String meaning) {
    progress.say("Arm " + (index + 1) + " of " + count + ", " + name + ": " + meaning);
  }

  /** Saves a finished arm, and says how it went. */
  public void add(ArmResult arm) throws IOException {
    results.add(arm);
    out.save(results);
    progress.say("  " + TextReport.summary(arm, results));
    arm.notes().forEach(note -> progress.say("  note: " + note));
  }

  private static Results.Device device(Disks disks) throws IOException {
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

  private static void describe(BenchOptions options, Disks disks, Results results)
      throws IOException {
    List<String> devices = new ArrayList<>();
    for (BlockDevice device : disks.devices()) {
      devices.add(device.describe());
      if (!device.rotational()) {
        results.note("The kernel does not take " + device.describe() + " for a hard disk.");
      }
    }
    describe(options, results);
    results.fact("disks", String.join(", ", devices));
  }

  /** Records what any run has, whatever its disks: the time, the machine and the versions. */
  public static void describe(BenchOptions options, Results results) {
    results.fact("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    results.fact("quick", options.quick());
    results.fact("measured_on", results.deviceLabel());
    results.fact("machine", Machine.describe());
    results.fact(
        "headway",
        Objects.requireNonNullElse(
            OldRun.class.getPackage().getImplementationVersion(), "unpackaged"));
    results.fact("hadoop", VersionInfo.getVersion());
    results.fact("hbase", org.apache.hadoop.hbase.util.VersionInfo.getVersion());
    results.fact("settings", new TreeMap<>(options.settings()));
  }
}
