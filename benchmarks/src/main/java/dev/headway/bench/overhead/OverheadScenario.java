package dev.headway.bench.overhead;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/**
 * The scenario {@code overhead}: what the agent costs where it has nothing to gain.
 *
 * <p>A machine's speed drifts by more than that. So both arms run at once, and do each slice of
 * work one right after the other, in an order that changes each time.
 */
public final class OverheadScenario implements OldScenario {
  private static final String NAME = "overhead";
  private static final int MEMORY_GIB = 6;

  /** What is written stays until the end, since deleting it would disturb the next trial. */
  private static final int FREE_GIB = 10;

  private static final int QUICK_ROUNDS = 8;
  private static final int ROUNDS = 24;
  private static final int WARM_UP_ROUNDS = 2;

  /** Enough requests for the JIT compilers to finish with the code that runs once in each. */
  private static final int WARM_UP_PREAD_ROUNDS = 8;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "One client on cached data, an SSD and an idle hard disk: speed and CPU time.",
        String.join(", ", Arm.NAMES));
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    List<String> wanted = BenchOptions.knownArms(options.arms(), Arm.NAMES);
    List<String> names =
        Arm.NAMES.stream().filter(name -> wanted.isEmpty() || wanted.contains(name)).toList();
    Path ssd = options.ssd();
    if (ssd != null) {
      Disks.checkSsdFolder(ssd);
    } else if (!options.hdds().isEmpty()) {
      throw new IllegalArgumentException("with --hdd, this scenario needs --ssd DIR too");
    }
    return OldRun.perform(options, progress, new Work(names));
  }

  private record Work(List<String> names) implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, names.contains(Arm.HEADWAY), true);
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new OverheadLayout(), device, Arm.NAMES);
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      results.fact("hard_disk", disks.onlyDevice().describe());
    }

    @Override
    public void measure(OldRun run) throws IOException {
      try (Closer closer = Closer.create()) {
        Path ssd = run.ssdOrModelled(closer);
        List<Arm> arms = new ArrayList<>();
        for (String name : names) {
          run.progress().say("Starting and loading the HDFS of " + name);
          arms.add(new Arm(name, run, ssd, closer));
        }
        run.progress().say("Warming up the JVMs");
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
          perform(arms, Collections.nCopies(WARM_UP_PREAD_ROUNDS, Trial.CACHED_PREADS));
          perform(arms, Trial.ALL);
        }
        for (Arm arm : arms) {
          arm.endWarmUp();
        }
        int rounds = run.options().quick() ? QUICK_ROUNDS : ROUNDS;
        for (int round = 1; round <= rounds; round++) {
          run.progress().say("Round " + round + " of " + rounds);
          perform(arms, Trial.ALL);
          Collections.reverse(arms);
        }
        for (Arm arm : arms) {
          run.add(arm.result());
        }
      }
    }

    private static void perform(List<Arm> arms, List<Trial> trials) throws IOException {
      for (Trial trial : trials) {
        for (Arm arm : arms) {
          arm.beginRound();
        }
        List<Arm> order = new ArrayList<>(arms);
        for (int slice = 0; slice < trial.slices(); slice++) {
          for (Arm arm : order) {
            arm.perform(trial, slice);
          }
          Collections.reverse(order);
        }
        for (Arm arm : arms) {
          arm.endRound(trial);
        }
      }
    }
  }
}
