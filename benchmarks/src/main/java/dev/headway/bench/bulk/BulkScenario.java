package dev.headway.bench.bulk;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The scenario {@code bulk}: many HDFS streams on one disk, and small readers beside them. */
public final class BulkScenario implements OldScenario {
  private static final String NAME = "bulk";
  private static final int HDFS_MEMORY_GIB = 4;
  private static final int HBASE_MEMORY_GIB = 7;
  private static final int FREE_GIB = 10;
  private static final int REGIONS = 12;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "12 HDFS readers and 4 writers on one disk: speed, seeks and the longest wait.",
        "one-stream, stock, headway",
        "stock-128k, stock-4m                  by readahead; stock is the better one",
        "When named, or without --quick:",
        "stock-beside-2, headway-beside-2,     untagged Gets, preads and",
        "stock-beside-16, headway-beside-16    seek-then-reads beside that many streams");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    return OldRun.perform(options, progress, new Work(Arm.select(options.arms(), options.quick())));
  }

  /** The faster of the two stock arms under the name {@code stock}, once both have run. */
  static Optional<ArmResult> betterStock(List<ArmResult> arms) {
    List<String> names = Arm.STOCKS.stream().map(Arm::name).toList();
    List<ArmResult> stocks = arms.stream().filter(arm -> names.contains(arm.name())).toList();
    if (stocks.size() < names.size()) {
      return Optional.empty();
    }
    ArmResult better =
        stocks.stream()
            .max(Comparator.comparing(arm -> arm.figure("bulk_mb_s").orElseThrow()))
            .orElseThrow();
    // If either is in doubt, so is which of them is the better.
    List<String> unmet =
        stocks.stream().filter(arm -> !arm.ranAsClaimed()).map(arm -> "see " + arm.name()).toList();
    String meaning =
        "The figures of " + better.name() + ", the faster of " + String.join(" and ", names);
    return Optional.of(ArmResult.checked(Arm.STOCK, meaning, better.figures(), unmet, List.of()));
  }

  private static final class Work implements OldRun.Work {
    private final boolean smallReads;
    private List<Arm> arms;
    private boolean traced;

    Work(List<Arm> wanted) {
      // Stock ones first, so that the daemons restart only once.
      this.arms = wanted.stream().sorted(Comparator.comparing(Arm::agent)).toList();
      this.smallReads = wanted.stream().anyMatch(Arm::smallReads);
    }

    @Override
    public OldRun.Needs needs() {
      int memoryGib = smallReads ? HBASE_MEMORY_GIB : HDFS_MEMORY_GIB;
      return new OldRun.Needs(memoryGib, FREE_GIB, arms.stream().anyMatch(Arm::agent), false);
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new BulkLayout(), device, Arm.names());
    }

    @Override
    public void prepare(Disks disks, Results results) {
      BlockDevice device = disks.onlyDevice();
      if (!device.canSetReadahead()
          && arms.stream().anyMatch(arm -> arm.readaheadKib().isPresent())) {
        results.note("Only root may set the readahead, so stock runs once, with the device's own.");
        arms = arms.stream().map(Arm::withReadaheadAsItIs).distinct().toList();
      }
      Optional<String> obstacle = DiskTrace.obstacle(device);
      traced = obstacle.isEmpty();
      obstacle.ifPresent(
          why ->
              results.note(
                  "The disk is not traced, as "
                      + why
                      + ". So its seeks are not counted, and the bulk speed"
                      + " includes the bytes of any small readers."));
    }

    @Override
    public void measure(OldRun run) throws IOException {
      Dataset data =
          smallReads
              ? new Dataset(
                  REGIONS,
                  List.of(Arm.INPUTS, SmallRead.PREAD.files(), SmallRead.SEEK_THEN_READ.files()))
              : new Dataset(0, List.of(Arm.INPUTS));
      ClusterOptions stock = smallReads ? run.stock() : run.stock().hdfsOnly();
      ClusterOptions headway = stock.withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER);
      boolean agent = arms.get(0).agent();
      try (LocalCluster cluster = run.start(agent ? headway : stock)) {
        run.progress().say("Loading the data");
        BlockFiles table = data.load(cluster, run.disks(), run.progress());
        BlockFiles inputs = BlockFiles.of(cluster, Arm.FOLDER, run.disks());
        run.results().fact("data_span_percent", Spacers.spanPercent(inputs));
        ArmRun armRun = new ArmRun(run, cluster, table, data.rows(), traced);
        for (Arm arm : arms) {
          run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.meaning());
          if (arm.agent() && !agent) {
            cluster.restart(headway);
            agent = true;
          }
          ArmResult result = armRun.measure(arm);
          run.results().add(result);
          betterStock(run.results().arms()).ifPresent(run.results()::add);
          run.add(result);
        }
      }
    }
  }
}
