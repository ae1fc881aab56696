package dev.headway.bench.simulation;

import dev.headway.bench.ycsb.Samples;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** One load under Headway with several seeds, for figures that one run leaves to chance. */
record Runs(List<Simulation> all) {
  static Runs of(Drive drive, int seeds, Consumer<Simulation> load) {
    return new Runs(
        LongStream.rangeClosed(1, seeds)
            .mapToObj(seed -> Simulation.run(drive, seed, Map.of(), load))
            .toList());
  }

  double mbPerSecond(String tenant) {
    return all.stream().mapToDouble(run -> run.mbPerSecond(tenant)).average().orElseThrow();
  }

  double percentileMs(String tenant, int percent) {
    return Samples.ofLatencies(
            all.stream().flatMap(run -> run.latencies(tenant).latenciesMs().stream()).toList())
        .percentileMs(percent);
  }
}
