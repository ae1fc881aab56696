package dev.headway.bench.shares;

import dev.headway.bench.report.ArmResult;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the arm {@code stock} or {@code headway} from its four mixes. */
final class WorstMix {
  private WorstMix() {}

  /** The highest F and the lowest E, which may be those of different mixes. None until all ran. */
  static Optional<ArmResult> of(String setup, List<ArmResult> arms) {
    Map<String, Object> mixes = new LinkedHashMap<>();
    List<String> unmet = new ArrayList<>();
    DoubleSummaryStatistics fairness = new DoubleSummaryStatistics();
    DoubleSummaryStatistics efficiency = new DoubleSummaryStatistics();
    for (String mix : Arm.MIXES) {
      String name = Arm.mixArm(setup, mix);
      ArmResult arm = arms.stream().filter(one -> one.name().equals(name)).findFirst().orElse(null);
      if (arm == null) {
        return Optional.empty();
      }
      Map<String, Object> own = new LinkedHashMap<>(arm.figures());
      own.keySet().retainAll(List.of("fairness", "efficiency", "seeks"));
      mixes.put(mix, own);
      arm.figure("fairness").ifPresent(fairness);
      arm.figure("efficiency").ifPresent(efficiency);
      if (!arm.ranAsClaimed()) {
        unmet.add("see " + name);
      } else if (arm.figure("efficiency").isEmpty()) {
        unmet.add(name + " has no sound run alone to be compared with");
      }
    }
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("fairness", fairness.getMax());
    if (efficiency.getCount() == Arm.MIXES.size()) {
      figures.put("efficiency", efficiency.getMin());
    }
    figures.put("mixes", mixes);
    String meaning = "The worst fairness and the worst efficiency among its four mixes";
    return Optional.of(ArmResult.checked(setup, meaning, figures, unmet, List.of()));
  }
}
