package dev.headway.bench.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What one arm measured.
 *
 * @param group the title of the plot that it shares with other arms
 * @param against the arms to compare it with, if they ran
 * @param figures its part of result.json
 * @param latenciesMs in rising order
 * @param notes what a reader should know before trusting the figures
 */
public record ArmResult(
    String name,
    String meaning,
    String group,
    List<String> against,
    Map<String, Object> figures,
    List<Double> latenciesMs,
    List<String> notes) {

  /** An arm with figures only. */
  public ArmResult(String name, String meaning, Map<String, Object> figures, List<String> notes) {
    this(name, meaning, "", List.of(), figures, List.of(), notes);
  }

  /** The arm of that name, if it ran and can be compared with others. */
  public static Optional<ArmResult> sound(List<ArmResult> arms, String name) {
    return arms.stream().filter(arm -> arm.name.equals(name) && arm.ranAsClaimed()).findFirst();
  }

  /** False if the arm's own checks found that it measured something else. */
  public boolean ranAsClaimed() {
    return !Boolean.FALSE.equals(figures.get("ran_as_claimed"));
  }

  /** A figure, if this arm has it. Dots lead into nested maps, as in {@code gets.mean_ms}. */
  public OptionalDouble figure(String path) {
    return at(path) instanceof Number number
        ? OptionalDouble.of(number.doubleValue())
        : OptionalDouble.empty();
  }

  /** A figure that is a list of numbers, or an empty list. */
  public List<Double> series(String path) {
    return at(path) instanceof List<?> list
        ? list.stream().map(value -> ((Number) value).doubleValue()).toList()
        : List.of();
  }

  private @Nullable Object at(String path) {
    Object value = figures;
    for (String key : path.split("\\.")) {
      value = value instanceof Map<?, ?> map ? map.get(key) : null;
    }
    return value;
  }
}
