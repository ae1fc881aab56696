package dev.headway.bench.overhead;

import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.Arm.Plain;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The scenario {@code overhead}: what the agent costs where it has nothing to gain.
 *
 * <p>A machine's speed drifts by more than that. So both arms run at once, and do each slice of
 * work one right after the other, in an order that changes each time.
 */
public final class OverheadScenario extends Scenario<Arm> {
  private static final List<Trial> TRIALS = List.of(Trial.values());
  private static final int WARM_UP_ROUNDS = 2;

  /** Enough requests for the JIT compilers to finish with the code that runs once in each. */
  private static final int WARM_UP_PREAD_ROUNDS = 8;

  /** It has no options of its own. */
  public OverheadScenario() {
    super(
        "overhead",
        "One client on cached data, an SSD and an idle hard disk: speed and CPU time.",
        List.of(
            new Plain("stock", "No agent", false, Map.of()),
            new Plain("headway", "The default settings", true, Map.of()),
            new NoCachestatArm()));
  }

  @Override
  public Layout layout() {
    return new Layout(Trial.CACHED_STREAM.speed, Trial.STREAM.speed)
        .sideBySide(
            "Speed",
            "All rounds together. A pread's figure is its time, so there less is better.",
            "stock",
            TRIALS.stream().map(trial -> trial.speed).toList())
        .sideBySide(
            "CPU time",
            "The DataNode's CPU seconds for each GB.",
            "stock",
            TRIALS.stream().map(trial -> trial.cpu).toList());
  }

  @Override
  protected Needs needs(BenchOptions options, List<Arm> arms) {
    if (options.ssd() == null && !options.hdds().isEmpty()) {
      throw new IllegalArgumentException("with --hdd, this scenario needs --ssd DIR too");
    }
    // What is written stays until a repeat ends, since deleting it would disturb the next trial.
    return new Needs(6, 10, true, 1, List.of());
  }

  @Override
  protected void prepare(Disks disks, Results results) throws IOException {
    results.fact("hard_disk", disks.onlyDevice().describe());
  }

  @Override
  protected void measure(BenchRun run, List<Arm> arms) throws IOException {
    Path ssd = run.ssdOrModelled();
    run.rounds(arms, order -> compete(run, order, ssd));
  }

  private static void compete(BenchRun run, List<Arm> arms, Path ssd) throws IOException {
    List<Contender> all = new ArrayList<>();
    for (Arm arm : arms) {
      run.say("Arm " + arm.name() + ": " + arm.meaning());
      all.add(new Contender(arm, run, ssd));
    }
    run.say("Warming up the JVMs");
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      perform(all, Collections.nCopies(WARM_UP_PREAD_ROUNDS, Trial.CACHED_PREADS));
      perform(all, TRIALS);
    }
    for (Contender contender : all) {
      contender.endWarmUp();
    }
    int rounds = run.quick() ? 8 : 24;
    for (int round = 1; round <= rounds; round++) {
      run.say("Round " + round + " of " + rounds);
      perform(all, TRIALS);
      Collections.reverse(all);
    }
    for (Contender contender : all) {
      ArmResult result = contender.result();
      run.say("Arm " + result.name() + " has ended");
      run.add(result);
    }
  }

  private static void perform(List<Contender> all, List<Trial> trials) throws IOException {
    for (Trial trial : trials) {
      for (Contender contender : all) {
        contender.beginRound();
      }
      List<Contender> order = new ArrayList<>(all);
      for (int slice = 0; slice < trial.slicesInRound; slice++) {
        for (Contender contender : order) {
          contender.perform(trial, slice);
        }
        Collections.reverse(order);
      }
      for (Contender contender : all) {
        contender.endRound(trial);
      }
    }
  }
}
