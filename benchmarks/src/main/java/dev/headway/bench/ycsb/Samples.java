package dev.headway.bench.ycsb;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What YCSB measured, with latency counted from each operation's intended start.
 *
 * @param latenciesMs of the operations that succeeded, in rising order
 * @param perSecond the rate at which they were completed
 */
public record Samples(List<Double> latenciesMs, int errors, double perSecond) {
  private static final Pattern SAMPLE =
      Pattern.compile("Intended-[A-Z]+(-[A-Z_]+)?,(\\d{1,18}),(\\d{1,18})");

  /** Reads the file of YCSB's raw measurement type. */
  public static Samples parse(List<String> lines) throws IOException {
    List<Double> latencies = new ArrayList<>();
    int errors = 0;
    double firstMs = Double.MAX_VALUE;
    double lastMs = 0;
    for (String line : lines) {
      if (!line.startsWith("Intended-")
          || line.startsWith("Intended-CLEANUP")
          || line.contains(" latency raw data: ")) {
        continue;
      }
      Matcher sample = SAMPLE.matcher(line);
      if (!sample.matches()) {
        throw new IOException("cannot read this sample from YCSB: " + line);
      }
      if (sample.group(1) != null) {
        errors++;
        continue;
      }
      double endMs = Long.parseLong(sample.group(2));
      double latencyMs = Long.parseLong(sample.group(3)) / 1000.0;
      latencies.add(latencyMs);
      firstMs = Math.min(firstMs, endMs - latencyMs);
      lastMs = Math.max(lastMs, endMs);
    }
    double perSecond = lastMs > firstMs ? (latencies.size() - 1) * 1000 / (lastMs - firstMs) : 0;
    return new Samples(latencies.stream().sorted().toList(), errors, perSecond);
  }

  /** A line that {@link #parse} takes, for a read by another client that has just ended. */
  public static String line(boolean succeeded, long latencyNanos) {
    String name = succeeded ? "Intended-READ" : "Intended-READ-FAILED";
    return name + "," + System.currentTimeMillis() + "," + latencyNanos / 1000;
  }

  /** Whether a {@link #line} is that of a success. */
  public static boolean succeeded(String line) {
    return line.startsWith("Intended-READ,");
  }

  /** Adds the mean and the percentiles to an arm's figures. There must be a sample. */
  public void describe(Map<String, Object> figures) {
    figures.put("mean_ms", meanMs());
    figures.put("p50_ms", percentileMs(50));
    figures.put("p95_ms", percentileMs(95));
    figures.put("p99_ms", percentileMs(99));
    figures.put("max_ms", percentileMs(100));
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
