package dev.headway.bench.harness;

import dev.headway.bench.report.ArmResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A name that stands for several arms, such as the better of two. It selects them all, and has a
 * result once they all have.
 *
 * @param figures are given the parts' results, in that order
 */
public record Digest(
    String name,
    String meaning,
    List<String> parts,
    Function<List<ArmResult>, Map<String, Object>> figures) {

  /** If a part is in doubt, so is the whole. */
  Optional<ArmResult> of(List<ArmResult> finished) {
    List<ArmResult> own =
        parts.stream()
            .flatMap(part -> finished.stream().filter(arm -> arm.name().equals(part)))
            .toList();
    if (own.size() < parts.size()) {
      return Optional.empty();
    }
    List<String> unmet =
        own.stream().filter(arm -> !arm.ranAsClaimed()).map(arm -> "see " + arm.name()).toList();
    return Optional.of(ArmResult.checked(name, meaning, figures.apply(own), unmet, List.of()));
  }
}
