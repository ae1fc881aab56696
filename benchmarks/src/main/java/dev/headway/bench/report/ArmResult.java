package dev.headway.bench.report;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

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

  /** False if the arm's own checks found that it measured something else. */
  boolean ranAsClaimed() {
    return !Boolean.FALSE.equals(figures.get("ran_as_claimed"));
  }

  /** A figure, if this arm has it. */
  public OptionalDouble figure(String key) {
    return figures.get(key) instanceof Number number
        ? OptionalDouble.of(number.doubleValue())
        : OptionalDouble.empty();
  }
}
