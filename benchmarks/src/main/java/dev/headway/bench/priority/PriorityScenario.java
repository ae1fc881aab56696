package dev.headway.bench.priority;

import dev.headway.bench.BenchOptions;
import dev.headway.bench.Installation;
import dev.headway.bench.Progress;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Machine.Capability;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.util.VersionInfo;

/** The scenario {@code priority}: HBase Gets beside bulk HDFS readers and writers on one disk. */
public final class PriorityScenario {
  /** Its name on the command line and in result.json. */
  public static final String NAME = "priority";

  private static final int MEMORY_GIB = 7;
  private static final int FREE_GIB = 10;

  private final BenchOptions options;
  private final Progress progress;
  private final List<Arm> wanted;

  /** Throws IllegalArgumentException if the options name an unknown arm. */
  public PriorityScenario(BenchOptions options, Progress progress) {
    this.options = options;
    this.progress = progress;
    this.wanted = Arm.select(options.arms(), options.quick());
  }

  /** Runs the arms, and saves the results after each. */
  public Results run() throws IOException {
    OutputFolder.check(options.out());
    Machine.require(MEMORY_GIB);
    if (wanted.stream().anyMatch(arm -> arm.setup().agent())) {
      Installation.agentJar();
    }
    try (Disks disks = Disks.open(options, FREE_GIB)) {
      Results results = new Results(NAME, device(disks), names(wanted));
      describe(disks, results);
      List<Arm> arms = runnable(disks, results);
      try (OutputFolder out = OutputFolder.open(options.out())) {
        try {
          runArms(arms, disks, out, results);
        } catch (IOException | RuntimeException e) {
          results.note("The run ended early: " + e.getMessage());
          out.save(results);
          throw e;
        }
      }
      return results;
    }
  }

  private void runArms(List<Arm> arms, Disks disks, OutputFolder out, Results results)
      throws IOException {
    for (Daemon daemon : Daemon.values()) {
      out.claim("logs/" + daemon.logName());
    }
    ClusterOptions stock =
        ClusterOptions.on(disks.volumes())
            .withSettings(disks.settings())
            .withSettings(options.settings());
    progress.say("Starting HDFS and HBase on " + results.deviceLabel());
    try (LocalCluster cluster = LocalCluster.start(stock, out.path().resolve("logs"))) {
      progress.say("Loading the table and the bulk readers' files");
      BlockFiles table = Dataset.load(cluster, disks, progress);
      results.fact("table_span_percent", Spacers.spanPercent(table));
      ArmRun armRun = new ArmRun(cluster, disks, table, out, progress);
      for (Arm arm : arms) {
        String place = (arms.indexOf(arm) + 1) + " of " + arms.size();
        progress.say("Arm " + place + ", " + arm.name() + ": " + arm.setup().meaning());
        // Every arm gets a new DataNode, so none profits from what an earlier one left in it.
        cluster.restart(
            arm.setup().agent()
                ? stock
                    .withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER)
                    .withSettings(arm.setup().settings())
                : stock);
        ArmResult result = armRun.run(arm, arm.plan(options.quick()));
        results.add(result);
        out.save(results);
        progress.say("  " + TextReport.summary(result, results));
        result.notes().forEach(note -> progress.say("  note: " + note));
      }
    }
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

  private void describe(Disks disks, Results results) throws IOException {
    List<String> devices = new ArrayList<>();
    for (BlockDevice device : disks.devices()) {
      devices.add(device.describe());
      if (!device.rotational()) {
        note(results, "The kernel does not take " + device.describe() + " for a hard disk.");
      }
    }
    if (options.ssd() != null) {
      note(results, "This scenario does not use --ssd.");
    }
    results.fact("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    results.fact("quick", options.quick());
    results.fact("measured_on", results.deviceLabel());
    results.fact("machine", Machine.describe());
    results.fact("disks", String.join(", ", devices));
    results.fact("hadoop", VersionInfo.getVersion());
    results.fact("hbase", org.apache.hadoop.hbase.util.VersionInfo.getVersion());
    results.fact("settings", new TreeMap<>(options.settings()));
    results.fact("table_rows", Dataset.ROWS);
    results.fact("bulk_readers", BulkClient.READERS);
    results.fact("bulk_writers", BulkClient.WRITERS);
  }

  /** The arms that can run here, stock ones first, so that the RegionServer restarts only once. */
  private List<Arm> runnable(Disks disks, Results results) throws IOException {
    List<Arm> arms = new ArrayList<>();
    for (Arm arm : wanted) {
      Optional<String> need = unmetNeed(arm, disks);
      if (need.isPresent()) {
        note(results, "Skipped " + arm.name() + ", which needs " + need.get() + ".");
      } else {
        arms.add(arm);
      }
    }
    if (arms.isEmpty()) {
      throw new UnfitMachineException("none of the arms can run here: run as root, or pick others");
    }
    arms.sort(Comparator.comparing(arm -> arm.setup().agent()));
    return arms;
  }

  private static Optional<String> unmetNeed(Arm arm, Disks disks) throws IOException {
    if (arm.setup() == Arm.Setup.SGIO_ONLY && !Machine.has(Capability.CAP_SYS_RAWIO)) {
      return Optional.of("root or CAP_SYS_RAWIO");
    }
    if (arm.setup() == Arm.Setup.IOPRIO) {
      if (!Machine.has(Capability.CAP_SYS_NICE)) {
        return Optional.of("root or CAP_SYS_NICE");
      }
      for (BlockDevice device : disks.devices()) {
        if (!device.canUse(ArmRun.IOPRIO_SCHEDULER)) {
          return Optional.of(ArmRun.IOPRIO_SCHEDULER + " on " + device.describe());
        }
      }
    }
    return Optional.empty();
  }

  private void note(Results results, String note) {
    results.note(note);
    progress.say(note);
  }

  private static List<String> names(List<Arm> arms) {
    return arms.stream().map(Arm::name).toList();
  }
}
