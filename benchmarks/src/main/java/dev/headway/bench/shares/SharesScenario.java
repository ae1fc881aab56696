package dev.headway.bench.shares;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Results;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scenario {@code shares}: three tenants with weights 1:3:5 read from one disk. */
public final class SharesScenario implements OldScenario {
  private static final String NAME = "shares";
  private static final int MEMORY_GIB = 4;
  private static final int FREE_GIB = 4;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "Three tenants with weights 1:3:5: fairness and efficiency. It needs root.",
        "stock, headway                                       the worst of four mixes",
        "stock-rrr, stock-rll, stock-lll, stock-sss,          random, local and",
        "headway-rrr, headway-rll, headway-lll, headway-sss   sequential readers",
        "headway-floor, headway-cap                           a tenant with a limit",
        "alone-r, alone-l, alone-s                            run when a mix needs them");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    return OldRun.perform(options, progress, new Work(Arm.select(options.arms())));
  }

  /** The arms come with the stock ones first, so the DataNode restarts only once. */
  private record Work(List<Arm> arms) implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, true, false);
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new SharesLayout(), device, Arm.names());
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      Optional<String> obstacle = DiskTrace.obstacle(disks.onlyDevice());
      if (obstacle.isPresent()) {
        throw new UnfitMachineException(
            "this scenario takes each tenant's disk time from a block trace, but "
                + obstacle.get());
      }
      results.fact("rules", Arm.rules());
    }

    @Override
    public void measure(OldRun run) throws IOException {
      ClusterOptions stock = run.stock().hdfsOnly();
      ClusterOptions headway =
          stock
              .withAgentOn(Daemon.DATANODE)
              .withSettings(Map.of(Settings.SHARES.key(), Arm.rules()));
      boolean agent = arms.get(0).agent();
      try (LocalCluster cluster = run.start(agent ? headway : stock)) {
        run.progress().say("Loading the tenants' files");
        data().load(cluster, run.disks(), run.progress());
        run.results()
            .fact(
                "data_span_percent", Spacers.spanPercent(BlockFiles.of(cluster, "/", run.disks())));
        for (Arm arm : arms) {
          run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.meaning());
          if (arm.agent() && !agent) {
            cluster.restart(headway);
            agent = true;
          }
          ArmResult result = measure(run, cluster, arm);
          run.results().add(result);
          for (String setup : Arm.SETUPS) {
            WorstMix.of(setup, run.results().arms()).ifPresent(run.results()::add);
          }
          run.add(result);
        }
      }
    }

    /** Only the files that these arms read. */
    private Dataset data() {
      List<List<PatternFile>> groups =
          arms.stream()
              .flatMap(arm -> arm.parts().stream())
              .map(part -> part.tenant().files(part.workload()))
              .distinct()
              .toList();
      return new Dataset(0, groups);
    }

    private static ArmResult measure(OldRun run, LocalCluster cluster, Arm arm) throws IOException {
      List<Footprint> footprints = new ArrayList<>();
      for (Arm.Part part : arm.parts()) {
        BlockFiles files = BlockFiles.of(cluster, part.tenant().folder(), run.disks());
        files.evict();
        footprints.add(Footprint.of(files));
      }
      int seconds = arm.seconds(run.options().quick());
      try (DiskTrace trace = DiskTrace.start(run.disks().onlyDevice());
          BulkLoad load = new BulkLoad(run, cluster, arm.name(), arm.streams())) {
        load.awaitStart();
        load.runFor(arm.warmUp());
        Window start = Window.now(cluster, run.disks());
        load.runFor(Duration.ofSeconds(seconds));
        Window window = Window.now(cluster, run.disks()).since(start);
        StreamLog log = load.finish();
        return new Measurement(arm, start.startNanos(), seconds, trace.stop(), footprints, log)
            .result(window, run.results().arms());
      }
    }
  }
}
