package dev.headway.bench.priority;

import dev.headway.bench.BenchOptions;
import dev.headway.bench.BenchRun;
import dev.headway.bench.Progress;
import dev.headway.bench.Scenario;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Machine.Capability;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The scenario {@code priority}: HBase Gets beside bulk HDFS readers and writers on one disk. */
public final class PriorityScenario implements Scenario {
  /** Its name on the command line and in result.json. */
  public static final String NAME = "priority";

  private static final int MEMORY_GIB = 7;
  private static final int FREE_GIB = 10;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "HBase Gets beside bulk HDFS readers and writers.",
        "idle, bulk-alone, stock, ioprio, sgio-only, untagged, plain, headway",
        "When named, or without --quick (45 minutes in all):",
        "idle-poisson, stock-poisson, headway-poisson      random arrivals",
        "idle-25, idle-50, idle-100,",
        "headway-25, headway-50, headway-100               more reads a second",
        "stock-puts, headway-puts                          puts in place of reads",
        "stock-zipfian, headway-zipfian                    reads from the page cache");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    return BenchRun.perform(
        options, progress, new Work(Arm.select(options.arms(), options.quick())));
  }

  private static final class Work implements BenchRun.Work {
    private final List<Arm> wanted;
    private final List<Arm> arms = new ArrayList<>();

    Work(List<Arm> wanted) {
      this.wanted = wanted;
    }

    @Override
    public BenchRun.Needs needs() {
      boolean agent = wanted.stream().anyMatch(arm -> arm.setup().agent());
      return new BenchRun.Needs(MEMORY_GIB, FREE_GIB, agent, false);
    }

    @Override
    public Results newResults(Results.Device device) {
      List<String> order = wanted.stream().map(Arm::name).toList();
      return new Results(NAME, new PriorityLayout(), device, order);
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      results.fact("table_rows", Data.SET.rows());
      results.fact("bulk_readers", Data.READERS);
      results.fact("bulk_writers", Data.WRITERS);
      for (Arm arm : wanted) {
        Optional<String> need = unmetNeed(arm, disks);
        if (need.isPresent()) {
          results.note("Skipped " + arm.name() + ", which needs " + need.get() + ".");
        } else {
          arms.add(arm);
        }
      }
      if (arms.isEmpty()) {
        throw new UnfitMachineException(
            "none of the arms can run here: run as root, or pick others. "
                + String.join(" ", results.allNotes()));
      }
      // Stock ones first, so that the RegionServer restarts only once.
      arms.sort(Comparator.comparing(arm -> arm.setup().agent()));
    }

    @Override
    public void measure(BenchRun run) throws IOException {
      ClusterOptions stock = run.stock();
      try (LocalCluster cluster = run.start(stock)) {
        run.progress().say("Loading the table and the bulk readers' files");
        BlockFiles table = Data.SET.load(cluster, run.disks(), run.progress());
        run.results().fact("table_span_percent", Spacers.spanPercent(table));
        ArmRun armRun = new ArmRun(run, cluster, table);
        for (Arm arm : arms) {
          run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.setup().meaning());
          // Every arm gets a new DataNode, so none profits from what an earlier one left in it.
          cluster.restart(
              arm.setup().agent()
                  ? stock
                      .withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER)
                      .withSettings(arm.setup().settings())
                  : stock);
          run.add(armRun.run(arm, arm.plan(run.options().quick())));
        }
      }
    }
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
}
