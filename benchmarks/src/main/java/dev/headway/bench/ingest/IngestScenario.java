package dev.headway.bench.ingest;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The scenario {@code ingest}: whether flushes and compactions keep up with puts beside bulk. */
public final class IngestScenario implements OldScenario {
  private static final String NAME = "ingest";
  private static final int MEMORY_GIB = 7;
  private static final int FREE_GIB = 12;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "Sustained HBase puts, with their flushes and compactions, beside bulk streams.",
        String.join(", ", Arm.names()));
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    return OldRun.perform(options, progress, new Work(Arm.select(options.arms())));
  }

  private record Work(List<Arm> arms) implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, arms.contains(Arm.HEADWAY), false);
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new IngestLayout(), device, Arm.names());
    }

    @Override
    public void measure(OldRun run) throws IOException {
      Duration time = Duration.ofMinutes(run.options().quick() ? 1 : 3);
      run.results().fact("flush_bytes", ArmRun.FLUSH_BYTES);
      try (LocalCluster cluster = run.start(run.stock())) {
        if (arms.stream().anyMatch(Arm::bulk)) {
          run.progress().say("Loading the bulk readers' files");
          BulkMix.FILES.load(cluster, run.disks(), run.progress());
        }
        for (Arm arm : arms) {
          run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.meaning());
          if (arm.agent()) {
            cluster.restart(run.stock().withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER));
          }
          run.add(new ArmRun(run, cluster, time).measure(arm));
        }
      }
    }
  }
}
