package dev.headway.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes one result of an arm's repeats: each figure's median, and its lowest and highest. */
public final class Medians {
  /** The map that has each figure's lowest and highest, at the figure's own path. */
  static final String SPREAD = "spread";

  /** A list under this key describes single runs, so the repeats' lists are joined. */
  public static final String RUNS = "runs";

  private Medians() {}

  /** There must be a run. No run's errors or doubts are lost: errors are summed. */
  public static ArmResult of(List<ArmResult> runs) {
    ArmResult first = runs.get(0);
    if (runs.size() == 1) {
      return first;
    }
    Map<String, Object> spread = new LinkedHashMap<>();
    Map<String, Object> figures = ofMaps(runs.stream().map(ArmResult::figures).toList(), spread);
    figures.put("repeats", runs.size());
    figures.put(SPREAD, spread);
    List<String> notes = runs.stream().flatMap(run -> run.notes().stream()).distinct().toList();
    return new ArmResult(first.name(), first.meaning(), figures, notes);
  }

  private static Map<String, Object> ofMaps(List<?> maps, Map<String, Object> spread) {
    Map<String, List<Object>> byKey = new LinkedHashMap<>();
    for (Object map : maps) {
      ((Map<?, ?>) map)
          .forEach(
              (key, value) -> byKey.computeIfAbsent("" + key, k -> new ArrayList<>()).add(value));
    }
    Map<String, Object> medians = new LinkedHashMap<>();
    byKey.forEach((key, values) -> medians.put(key, ofValues(key, values, spread)));
    return medians;
  }

  private static Object ofValues(String key, List<?> values, Map<String, Object> spread) {
    if (key.equals(RUNS) && values.stream().allMatch(List.class::isInstance)) {
      return values.stream().flatMap(list -> ((List<?>) list).stream()).toList();
    }
    if (values.stream().allMatch(Number.class::isInstance)) {
      double[] sorted =
          values.stream().mapToDouble(n -> ((Number) n).doubleValue()).sorted().toArray();
      if (key.equals("errors")) {
        return values.stream().mapToLong(count -> ((Number) count).longValue()).sum();
      }
      spread.put(key, List.of(sorted[0], sorted[sorted.length - 1]));
      double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
      // A count stays a whole number, for the programs that read it.
      return values.get(0) instanceof Double ? (Object) median : (Object) (long) median;
    }
    if (values.stream().allMatch(Map.class::isInstance)) {
      Map<String, Object> inner = new LinkedHashMap<>();
      spread.put(key, inner);
      return ofMaps(values, inner);
    }
    if (values.get(0) instanceof List<?> first
        && values.stream()
            .allMatch(v -> v instanceof List<?> list && list.size() == first.size())) {
      return IntStream.range(0, first.size())
          .mapToObj(i -> values.stream().map(list -> ((List<?>) list).get(i)).toList())
          .map(place -> ofValues("", place, new LinkedHashMap<>()))
          .toList();
    }
    return values.contains(false) ? false : values.get(0);
  }
}
