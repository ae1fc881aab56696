package dev.headway.bench.overhead;

import dev.headway.bench.harness.Findings;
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

  /** Adds the figures, and checks that the data was where the trial claims. */
  void describe(Findings found, Map<String, Object> rounds) {
    found.put(trial.speed.path(), trial.speedAt(mean(seconds)));
    found.put(trial.cpu.path(), mean(cpuSecondsPerGb));
    rounds.put(trial.cpu.path(), List.copyOf(cpuSecondsPerGb));
    rounds.put(trial.speed.path(), seconds.stream().map(trial::speedAt).toList());
    double share = (double) deviceBytes / seconds.size() / trial.roundBytes();
    found.require(
        trial.place == Trial.Place.CACHE
            ? share < MOST_FROM_DEVICE_IF_CACHED
            : share > LEAST_FROM_DEVICE,
        "the device moved " + Math.round(100 * share) + "% of the bytes of " + trial.title);
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }
}
