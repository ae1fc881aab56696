package dev.headway.bench.ycsb;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.commons.io.function.Uncheck;

/**
 * What YCSB does in one run.
 *
 * @param perSecond the mean rate of operations, which come at random, unless there are threads
 * @param operations how many there are, or {@link #UNTIL_ENDED}
 * @param threads a sweep: each count of threads in turn works without a pause for one step. A rest
 *     of half that time follows, in which the job catches up, and the sweep begins again
 * @param zipfian whether keys are zipfian, rather than uniform
 * @param rates if there are any, each holds for one step in turn, and their mean is {@code
 *     perSecond}
 */
public record Traffic(
    Workload workload,
    int perSecond,
    long operations,
    List<Integer> threads,
    int stepSeconds,
    boolean zipfian,
    int rows,
    long seed,
    List<Integer> rates) {
  /** The traffic goes on until {@link YcsbClient#end}. */
  public static final long UNTIL_ENDED = Long.MAX_VALUE;

  /** Keeps each thread count once, in rising order. */
  public Traffic {
    threads = threads.stream().distinct().sorted().toList();
  }

  /** Traffic that has one rate. */
  public Traffic(
      Workload workload,
      int perSecond,
      long operations,
      List<Integer> threads,
      int stepSeconds,
      boolean zipfian,
      int rows,
      long seed) {
    this(workload, perSecond, operations, threads, stepSeconds, zipfian, rows, seed, List.of());
  }

  /** The mean rate at this time after its start. */
  int rateAt(long elapsedNanos) {
    long seconds = Duration.ofNanos(elapsedNanos).toSeconds();
    return rates.isEmpty() ? perSecond : rates.get((int) (seconds / stepSeconds % rates.size()));
  }

  /** Whether it sweeps over thread counts. */
  public boolean sweeps() {
    return !threads.isEmpty();
  }

  /** One sweep and its rest. */
  public Duration cycle() {
    return Duration.ofSeconds(3L * stepSeconds * threads.size()).dividedBy(2);
  }

  /** How many threads of a sweep work at this time after its start: 0 during a rest. */
  public int threadsAt(double elapsedMs) {
    int place = (int) (Math.max(0, elapsedMs) % cycle().toMillis() / (1000L * stepSeconds));
    return place < threads.size() ? threads.get(place) : 0;
  }

  void store(Properties properties) throws IOException {
    properties.setProperty("traffic", new ObjectMapper().writeValueAsString(this));
    properties.setProperty("recordcount", Integer.toString(rows));
  }

  static Traffic load(Properties properties) {
    String json = properties.getProperty("traffic");
    return Uncheck.get(() -> new ObjectMapper().readValue(json, Traffic.class));
  }
}
