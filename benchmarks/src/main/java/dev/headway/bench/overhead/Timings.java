package dev.headway.bench.overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One arm's rounds of one trial. */
final class Timings {
  /** Random preads meet pages that earlier ones brought in. */
  private static final double LEAST_FROM_DEVICE = 0.5;

  private static final double MOST_FROM_DEVICE_IF_CACHED = 0.01;

  private final Trial trial;
  private final List<Double> seconds = new ArrayList<>();
  private final List<Double> cpuSecondsPerGb = new ArrayList<>();
  private long deviceBytes;

  Timings(Trial trial) {
    this.trial = trial;
  }

  void add(double roundSeconds, double roundCpuSeconds, long roundDeviceBytes) {
    seconds.add(roundSeconds);
    cpuSecondsPerGb.add(roundCpuSeconds / (trial.roundBytes() / 1e9));
    deviceBytes += roundDeviceBytes;
  }

  void describe(Map<String, Object> figures, Map<String, Object> rounds) {
    figures.put(trial.speed(), trial.speedAt(mean(seconds)));
    figures.put(trial.cpu(), mean(cpuSecondsPerGb));
    rounds.put(trial.cpu(), List.copyOf(cpuSecondsPerGb));
    rounds.put(trial.speed(), seconds.stream().map(trial::speedAt).toList());
  }

  /** Says so if the data was not where the trial claims. */
  List<String> unmetClaims() {
    double share = (double) deviceBytes / bytes();
    boolean met =
        trial.place() == Trial.Place.CACHE
            ? share < MOST_FROM_DEVICE_IF_CACHED
            : share > LEAST_FROM_DEVICE;
    return met
        ? List.of()
        : List.of(
            "the device moved " + Math.round(100 * share) + "% of the bytes of " + trial.title());
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  private long bytes() {
    return seconds.size() * trial.roundBytes();
  }
}
