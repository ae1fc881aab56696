package dev.headway.bench.scenarios;

import dev.headway.bench.Names;
import dev.headway.bench.bulk.BulkScenario;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.hybrid.HybridScenario;
import dev.headway.bench.ingest.IngestScenario;
import dev.headway.bench.interference.InterferenceScenario;
import dev.headway.bench.objective.ObjectiveScenario;
import dev.headway.bench.outside.OutsideScenario;
import dev.headway.bench.overhead.OverheadScenario;
import dev.headway.bench.parity.ParityScenario;
import dev.headway.bench.priority.PriorityScenario;
import dev.headway.bench.scans.ScansScenario;
import dev.headway.bench.shares.SharesScenario;
import dev.headway.bench.shortest.JobsScenario;
import dev.headway.bench.slowdisk.SlowDiskScenario;
import dev.headway.bench.sync.SyncScenario;
import java.util.List;

/** The scenarios that {@code headway bench} knows. */
public final class Scenarios {
  /** In the order of --help. */
  public static final List<Scenario<?>> ALL =
      List.of(
          new PriorityScenario(),
          new ObjectiveScenario(),
          new ScansScenario(List.of()),
          new InterferenceScenario(),
          new OutsideScenario(List.of()),
          new SlowDiskScenario(),
          new BulkScenario(),
          new SharesScenario(),
          new JobsScenario(),
          new SyncScenario(null, 1),
          new HybridScenario(),
          new IngestScenario(),
          new OverheadScenario(),
          new ParityScenario(List.of()));

  private Scenarios() {}

  /** Throws IllegalArgumentException for an unknown name. */
  public static Scenario<?> named(String name) {
    return Names.find("scenario", name, "use", ALL, Scenario::name);
  }
}
