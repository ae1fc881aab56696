package dev.headway.bench.objective;

import dev.headway.bench.DriveKind;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.priority.ArmRun;
import dev.headway.bench.report.Layout;
import dev.headway.bench.ycsb.Samples;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The scenario {@code objective}: what a latency objective wins for the bulk load. */
public final class ObjectiveScenario extends Scenario<ObjectiveArm> {
  /** It has no options of its own. */
  public ObjectiveScenario() {
    super(
        "objective",
        "HBase Gets at three rates beside bulk streams, with and without a latency objective.",
        ObjectiveArm.ALL);
  }

  @Override
  public Layout layout() {
    return ObjectiveLayout.layout();
  }

  @Override
  protected Needs needs(BenchOptions options, List<ObjectiveArm> arms) {
    return ArmRun.NEEDS;
  }

  @Override
  protected void measure(BenchRun run, List<ObjectiveArm> arms) throws IOException {
    LocalCluster cluster = run.keep(run.start(run.stock()));
    ArmRun loaded = ArmRun.load(run, cluster);
    run.each(
        arms,
        cluster,
        run.stock(),
        (arm, found) -> {
          Samples samples = loaded.measure(arm.load(), found);
          if (arm.objectiveMs() > 0) {
            describe(arm, samples, cluster.headwayStatus().toString(), found);
          }
          if (arm.rates().isEmpty() && run.options().hdds().isEmpty()) {
            DriveKind kind = Objects.requireNonNullElse(run.options().drive(), DriveKind.SATA);
            found.put(ObjectiveLayout.LIMIT, Limit.of(kind, ObjectiveArm.RATES));
          }
        });
  }

  /** Sets what the clients saw beside what the DataNode says of its worst disk. */
  static void describe(ObjectiveArm arm, Samples samples, String status, Findings found)
      throws IOException {
    long inTime = samples.latenciesMs().stream().filter(ms -> ms <= arm.objectiveMs()).count();
    int all = Math.max(1, samples.latenciesMs().size() + samples.errors());
    found.put("objective_ms", arm.objectiveMs());
    found.put(ObjectiveLayout.IN_TIME, 100.0 * inTime / all);
    Optional<DataNodeStatus.Objective> worst =
        DataNodeStatus.parse(status).stream()
            .flatMap(document -> document.disks.stream())
            .flatMap(disk -> disk.objectives.stream())
            .min(Comparator.comparingDouble(objective -> objective.get(Figure.ATTAINMENT)));
    found.require(worst.isPresent(), "the DataNode's status has no objective");
    worst.ifPresent(
        objective -> {
          found.put(ObjectiveLayout.REPORTED, 100 * objective.get(Figure.ATTAINMENT));
          Optional.ofNullable(objective.cause).ifPresent(cause -> found.put("cause", cause));
          found.expect(
              objective.cause == null,
              "the DataNode reports the objective as out of reach, for the cause "
                  + objective.cause);
        });
  }
}
