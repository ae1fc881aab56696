package dev.headway.bench.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one arm measured.
 *
 * @param figures its part of result.json
 * @param notes what a reader should know before trusting the figures
 */
public record ArmResult(
    String name, String meaning, Map<String, Object> figures, List<String> notes) {

  /** Such as {@code gets.p99_ms}, whose samples {@code gets.samples} counts. */
  private static final Pattern PERCENTILE = Pattern.compile("(.*?)p(\\d{2,3})_ms");

  /** How many samples must lie beyond a percentile for it to be more than chance. */
  private static final int LEAST_BEYOND = 10;

  /** An arm with figures only, which says whether its own checks found these claims unmet. */
  public static ArmResult checked(
      String name,
      String meaning,
      Map<String, Object> figures,
      List<String> unmet,
      List<String> notes) {
    Map<String, Object> all = new LinkedHashMap<>(figures);
    all.put("ran_as_claimed", unmet.isEmpty());
    Stream<String> doubts = unmet.stream().map(claim -> "did not run as it claims: " + claim);
    return new ArmResult(name, meaning, all, Stream.concat(doubts, notes.stream()).toList());
  }

  /** The arm of that name, if it ran and can be compared with others. */
  public static Optional<ArmResult> sound(List<ArmResult> arms, String name) {
    return arms.stream().filter(arm -> arm.name.equals(name) && arm.ranAsClaimed()).findFirst();
  }

  /**
   * A figure of that arm, or else NaN, which any ratio passes on. A nested map may have checks of
   * its own, which bear on its figures alone.
   */
  public static double soundFigure(List<ArmResult> arms, String name, String path) {
    String claim = path.replaceFirst("[^.]*$", "ran_as_claimed");
    return sound(arms, name)
        .filter(arm -> !Boolean.FALSE.equals(arm.at(claim)))
        .map(arm -> arm.figure(path).orElse(Double.NaN))
        .orElse(Double.NaN);
  }

  /** A nested map of figures, if this arm has it, as a row for a table. */
  public Optional<ArmResult> part(String path, String rowName) {
    if (!(at(path) instanceof Map<?, ?> map)) {
      return Optional.empty();
    }
    Map<String, Object> own = new LinkedHashMap<>();
    map.forEach((key, value) -> own.put(key.toString(), value));
    if (at(Medians.SPREAD + "." + path) instanceof Map<?, ?> spread) {
      own.put(Medians.SPREAD, spread);
    }
    return Optional.of(new ArmResult(rowName, meaning, own, List.of()));
  }

  /** A row for each of these nested maps that an arm has. Their paths start with the prefix. */
  public static List<ArmResult> parts(List<ArmResult> arms, String prefix, List<String> keys) {
    return arms.stream()
        .flatMap(a -> keys.stream().flatMap(k -> a.part(prefix + k, a.name + ": " + k).stream()))
        .toList();
  }

  /** False if the arm's own checks found that it measured something else. */
  public boolean ranAsClaimed() {
    return !Boolean.FALSE.equals(figures.get("ran_as_claimed"));
  }

  /**
   * A figure, if this arm has it. Dots lead into nested maps, as in {@code gets.mean_ms}. A
   * percentile with too few samples behind it counts as absent, so no report shows it.
   */
  public OptionalDouble figure(String path) {
    return at(path) instanceof Number number && hasEnoughSamples(path)
        ? OptionalDouble.of(number.doubleValue())
        : OptionalDouble.empty();
  }

  private boolean hasEnoughSamples(String path) {
    Matcher percentile = PERCENTILE.matcher(path);
    if (!percentile.matches()) {
      return true;
    }
    int whole = (int) Math.pow(10, percentile.group(2).length());
    return figure(percentile.group(1) + "samples").orElse(0)
            * (whole - Integer.parseInt(percentile.group(2)))
        >= LEAST_BEYOND * whole;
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
