package dev.headway.bench.ycsb;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What YCSB measured, with latency counted from each operation's intended start.
 *
 * @param latenciesMs of the operations that succeeded, in rising order
 * @param perSecond the rate at which they were completed
 */
public record Samples(List<Double> latenciesMs, int errors, double perSecond) {
  /** Reads the file of YCSB's raw measurement type. */
  public static Samples parse(List<String> lines) throws IOException {
    return of(Operation.parse(lines));
  }

  /** Those of some operations. */
  public static Samples of(List<Operation> operations) {
    List<Operation> good = operations.stream().filter(Operation::succeeded).toList();
    double firstMs = good.stream().mapToDouble(Operation::startMs).min().orElse(0);
    double lastMs = good.stream().mapToDouble(Operation::endMs).max().orElse(0);
    return new Samples(
        good.stream().map(Operation::latencyMs).sorted().toList(),
        operations.size() - good.size(),
        lastMs > firstMs ? (good.size() - 1) * 1000 / (lastMs - firstMs) : 0);
  }

  /** Those of operations that all succeeded, in any order. */
  public static Samples ofLatencies(Collection<Double> latenciesMs) {
    return new Samples(latenciesMs.stream().sorted().toList(), 0, 0);
  }

  /** A line that {@link #parse} takes, for a read by another client that has just ended. */
  public static String line(boolean succeeded, long latencyNanos) {
    String name = succeeded ? "Intended-READ" : "Intended-READ-FAILED";
    return name + "," + System.currentTimeMillis() + "," + latencyNanos / 1000;
  }

  /** Adds the mean and the percentiles to an arm's figures, if there is a sample. */
  public void describe(Map<String, Object> figures) {
    figures.put("samples", latenciesMs.size());
    if (latenciesMs.isEmpty()) {
      return;
    }
    figures.put("mean_ms", meanMs());
    figures.put("p50_ms", percentileMs(50));
    figures.put("p95_ms", percentileMs(95));
    figures.put("p99_ms", percentileMs(99));
    figures.put("max_ms", percentileMs(100));
  }

  /** The latency at each whole percent from 0 to 100, for a plot. It is empty with no sample. */
  public List<Double> curve() {
    return latenciesMs.isEmpty()
        ? List.of()
        : IntStream.rangeClosed(0, 100).mapToObj(this::percentileMs).toList();
  }

  /** The mean latency. There must be a sample. */
  public double meanMs() {
    return latenciesMs.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /** A percentile by nearest rank, so always a latency that occurred. There must be a sample. */
  public double percentileMs(int percent) {
    long rank = ((long) percent * latenciesMs.size() + 99) / 100;
    return latenciesMs.get((int) Math.max(rank, 1) - 1);
  }
}
