package dev.headway.bench.objective;

import dev.headway.bench.harness.Arm;
import dev.headway.bench.priority.PriorityArm;
import dev.headway.bench.priority.PriorityArm.Load;
import dev.headway.bench.priority.PriorityArm.Setup;
import dev.headway.bench.ycsb.Plan.Kind;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The load of {@code priority} at one rate, or at several in turn.
 *
 * @param rates reads a second; none for the bulk load alone
 * @param objectiveMs the p99 that it aims at, or 0
 */
record ObjectiveArm(Setup setup, List<Integer> rates, int objectiveMs, Runs runs) implements Arm {
  static final List<Integer> RATES = List.of(10, 25, 50);
  static final String ALONE = "bulk-alone";

  /** With the steepest step there is, both ways. */
  private static final List<Integer> STEPS = List.of(10, 50, 25, 50, 10);

  private static final int TIGHT_MS = 60;
  private static final int LOOSE_MS = 150;
  private static final int UNREACHABLE_MS = 5;

  /** In the order of the report. */
  static final List<ObjectiveArm> ALL = all();

  private static List<ObjectiveArm> all() {
    List<ObjectiveArm> arms = new ArrayList<>();
    arms.add(new ObjectiveArm(Setup.BULK_ALONE, List.of(), 0, Runs.ALWAYS));
    for (int rate : RATES) {
      // A quick arm at the lowest rate has too few reads for a p99.
      Runs forP99 = rate == RATES.get(0) ? Runs.UNLESS_QUICK : Runs.ALWAYS;
      arms.add(new ObjectiveArm(Setup.IDLE, List.of(rate), 0, Runs.ALWAYS));
      arms.add(new ObjectiveArm(Setup.STOCK, List.of(rate), 0, forP99));
      arms.add(new ObjectiveArm(Setup.PLAIN, List.of(rate), 0, Runs.ALWAYS));
      arms.add(new ObjectiveArm(Setup.PLAIN, List.of(rate), TIGHT_MS, forP99));
      arms.add(new ObjectiveArm(Setup.PLAIN, List.of(rate), LOOSE_MS, forP99));
    }
    arms.add(new ObjectiveArm(Setup.PLAIN, STEPS, LOOSE_MS, Runs.ALWAYS));
    arms.add(new ObjectiveArm(Setup.PLAIN, List.of(RATES.get(2)), UNREACHABLE_MS, Runs.ALWAYS));
    return List.copyOf(arms);
  }

  @Override
  public String name() {
    if (rates.isEmpty()) {
      return ALONE;
    }
    String kind =
        switch (setup) {
          case IDLE -> "idle";
          case STOCK -> "stock";
          default -> objectiveMs == 0 ? "none" : objectiveMs + "ms";
        };
    return kind + "-" + (rates.size() > 1 ? "stepped" : rates.get(0));
  }

  @Override
  public String meaning() {
    String reads = rates.toString().replaceAll("[\\[\\]]", "") + " reads a second";
    return switch (setup) {
      case BULK_ALONE -> "The bulk load alone, with Headway";
      case IDLE -> reads + " alone, stock";
      case STOCK -> reads + " beside the bulk load, stock";
      default -> reads + " beside the bulk load, with the objective " + objective();
    };
  }

  @Override
  public boolean agent() {
    return setup == Setup.PLAIN || setup == Setup.BULK_ALONE;
  }

  @Override
  public Map<String, String> settings() {
    return agent()
        ? Map.of(Settings.READ_PATH.key(), "plain", Settings.OBJECTIVE.key(), objective())
        : Map.of();
  }

  /** What is measured, as the scenario {@code priority} does it. */
  PriorityArm load() {
    int mean = (int) rates.stream().mapToInt(rate -> rate).average().orElse(RATES.get(0));
    boolean stepped = rates.size() > 1;
    int quickCount = stepped ? 40 * mean : mean > RATES.get(0) ? 500 + 20 * mean : 400;
    int count = 3 * quickCount;
    return PriorityArm.of(
        setup,
        new Load("", "", runs, Kind.READS, mean, quickCount, count, stepped ? rates : List.of()));
  }

  private String objective() {
    return objectiveMs == 0 ? "none" : "p99 " + objectiveMs + "ms";
  }
}
