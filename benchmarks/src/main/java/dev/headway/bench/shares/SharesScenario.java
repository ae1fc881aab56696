package dev.headway.bench.shares;

import static dev.headway.bench.report.Column.CPU;
import static dev.headway.bench.report.Column.DISK;
import static dev.headway.bench.report.Column.SEEKS;
import static dev.headway.bench.shares.SharesArm.MIXES;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Digest;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scenario {@code shares}: three tenants with weights 1:3:5 read from one disk. */
public final class SharesScenario extends Scenario<SharesArm> {
  private static final Column FAIRNESS = new Column("F", "", "fairness", 3);
  private static final Column EFFICIENCY = new Column("E", "", "efficiency", 3);
  private static final Column SPEED = new Column("speed", "MB/s", "mb_s", 1);
  private static final List<String> COLOURS = List.of("#d55e00", "#009e73", "#0072b2");

  /** The trace cannot see a drive work while no command is outstanding, but a model can. */
  private static final double MOST_UNSEEN = 0.05;

  /** It has no options of its own. */
  public SharesScenario() {
    super("shares", "Three tenants with weights 1:3:5 read. It needs root.", SharesArm.ALL);
  }

  @Override
  public Layout layout() {
    return new Layout(FAIRNESS, EFFICIENCY, SPEED)
        .table(
            "Fairness and efficiency",
            "F is the sum of the differences between wanted and received shares of disk time, in the"
                + " worst 10 s window: 0 is ideal. E is the sum of each tenant's speed over that of"
                + " its workload alone on stock: at 1, sharing costs nothing. The rows stock and"
                + " headway have the worst of their mixes. On a stripe or a network volume commands"
                + " overlap, so disk time is an estimate there, and F of bytes is not.",
            FAIRNESS,
            new Column("F of bytes", "", "fairness_of_bytes", 3),
            EFFICIENCY,
            SPEED,
            SEEKS,
            DISK,
            CPU)
        .table(
            "Tenants",
            "Shares are of disk time, from the block layer's trace and not from Headway. From disk"
                + " is the bytes read from a tenant's files for each byte that its clients got:"
                + " about 1 or more shows that the page cache did not serve them.",
            arms -> ArmResult.parts(arms, "tenants.", Tenant.NAMES),
            new Column("streams", "", "streams", 0),
            new Column("wanted", "%", "wanted_percent", 1),
            new Column("received", "%", "received_percent", 1),
            SPEED,
            new Column("wait", "s", "longest_wait_s", 2),
            new Column("from disk", "", "disk_bytes_per_byte", 2))
        .plots(
            (arms, device) ->
                arms.stream()
                    .filter(arm -> arm.figure("fairness_overall").isPresent())
                    .map(arm -> plot(arm, device))
                    .toList());
  }

  private static Plot plot(ArmResult arm, String device) {
    int seconds = arm.series("fairness_by_window").size() * SharesArm.WINDOW_SECONDS;
    Axis time = Axis.linear("Seconds on " + device + "; dashes mark the wanted shares", seconds);
    Chart chart = new Chart(time, Axis.linear("Share of disk time, %", 100), 180);
    for (String tenant : Tenant.NAMES) {
      String colour = COLOURS.get(Tenant.NAMES.indexOf(tenant));
      chart.steps(tenant, colour, 1, arm.series("tenants." + tenant + ".percent_by_second"));
      arm.figure("tenants." + tenant + ".wanted_percent").ifPresent(y -> chart.level(colour, y));
    }
    return new Plot(arm.name() + ": " + arm.meaning(), chart.svg());
  }

  @Override
  protected List<Digest> digests() {
    String meaning = "The worst fairness and the worst efficiency among its four mixes";
    List<Digest> digests = new ArrayList<>();
    for (String setup : SharesArm.SETUPS) {
      List<String> parts = MIXES.stream().map(mix -> SharesArm.mixArm(setup, mix)).toList();
      digests.add(new Digest(setup, meaning, parts, SharesScenario::worst));
    }
    return digests;
  }

  /** The highest F and the lowest E, which may be those of different mixes. */
  static Map<String, Object> worst(List<ArmResult> arms) {
    Map<String, Object> figures = new LinkedHashMap<>();
    for (Column index : List.of(FAIRNESS, EFFICIENCY)) {
      arms.stream()
          .mapToDouble(arm -> arm.figure(index.path()).orElse(Double.NaN))
          .reduce(index.equals(FAIRNESS) ? Math::max : Math::min)
          .stream()
          .filter(Double::isFinite)
          .forEach(value -> figures.put(index.path(), value));
    }
    Map<String, Object> mixes = new LinkedHashMap<>();
    for (ArmResult arm : arms) {
      Map<String, Object> own = new LinkedHashMap<>(arm.figures());
      own.keySet().retainAll(List.of("fairness", "efficiency", "seeks"));
      mixes.put(MIXES.get(mixes.size()), own);
    }
    figures.put("mixes", mixes);
    return figures;
  }

  @Override
  protected Needs needs(BenchOptions options, List<SharesArm> arms) {
    return new Needs(4, 4);
  }

  @Override
  protected void prepare(Disks disks, Results results) throws IOException {
    DiskTrace.require(disks.onlyDevice(), "each tenant's disk time");
    results.fact("rules", new SharesArm("", true, Tenant.of("SSS"), Optional.empty()).rules());
  }

  @Override
  protected void measure(BenchRun run, List<SharesArm> arms) throws IOException {
    ClusterOptions stock = run.stock().hdfsOnly();
    LocalCluster cluster = run.keep(run.start(stock));
    List<List<PatternFile>> files =
        arms.stream().flatMap(arm -> arm.tenants().stream()).map(Tenant::files).distinct().toList();
    new Dataset(0, files).load(run, cluster);
    BlockFiles all = BlockFiles.of(cluster, "/", run.disks());
    run.results().fact("data_span_percent", Spacers.spanPercent(all));
    run.each(arms, cluster, stock, (arm, found) -> measure(run, cluster, arm, found));
  }

  private static void measure(BenchRun run, LocalCluster cluster, SharesArm arm, Findings found)
      throws IOException {
    List<Footprint> footprints = new ArrayList<>();
    for (Tenant tenant : arm.tenants()) {
      BlockFiles files = BlockFiles.of(cluster, tenant.folder(), run.disks());
      files.evict();
      footprints.add(Footprint.of(files));
    }
    int seconds = arm.seconds(run.quick());
    run.disks().sync();
    DiskTrace trace = run.keep(DiskTrace.start(run.disks().onlyDevice()));
    BulkLoad load = BulkLoad.warm(run, cluster, arm.streams(), arm.warmUp());
    Window window =
        Window.during(cluster, run.disks(), () -> load.runFor(Duration.ofSeconds(seconds)));
    StreamLog log = load.finish();
    List<Command> commands = trace.stop();
    List<List<Command>> reads = footprints.stream().map(own -> own.reads(commands)).toList();
    long start = window.startNanos();
    new Measurement(arm, start, seconds, commands, reads, log)
        .describe(found, run.results().arms());
    found.add(window);
    double seen = DiskTrace.seconds(DiskTrace.between(commands, start, window.endNanos()));
    double unseen = window.model().getOrZero("busy_ns") / 1e9 - seen;
    found.expect(
        unseen <= MOST_UNSEEN * window.seconds(),
        "the shares leave out " + Math.round(unseen) + " s in which the drive read ahead");
  }
}
