package dev.headway.bench.ycsb;

import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What YCSB does in one run.
 *
 * @param perSecond the mean rate of operations, which come at random, unless there are threads
 * @param operations how many there are, or {@link #UNTIL_ENDED}
 * @param threads a sweep: each count of threads in turn works without a pause for one step. A rest
 *     of half that time follows, in which the job catches up, and the sweep begins again
 * @param zipfian whether keys are zipfian, rather than uniform
 */
public record Traffic(
    Workload workload,
    int perSecond,
    long operations,
    List<Integer> threads,
    Duration step,
    boolean zipfian,
    int rows,
    long seed) {
  /** The traffic goes on until {@link YcsbClient#end}. */
  public static final long UNTIL_ENDED = Long.MAX_VALUE;

  /** Keeps each thread count once, in rising order. */
  public Traffic {
    threads = threads.stream().distinct().sorted().toList();
  }

  /** Whether it sweeps over thread counts. */
  public boolean sweeps() {
    return !threads.isEmpty();
  }

  /** One sweep and its rest. */
  public Duration cycle() {
    return step.multipliedBy(3L * threads.size()).dividedBy(2);
  }

  /** How many threads of a sweep work at this time after its start: 0 during a rest. */
  public int threadsAt(double elapsedMs) {
    int place = (int) (Math.max(0, elapsedMs) % cycle().toMillis() / step.toMillis());
    return place < threads.size() ? threads.get(place) : 0;
  }

  void store(Properties properties) {
    properties.setProperty("traffic.workload", workload.name());
    properties.setProperty("traffic.persecond", Integer.toString(perSecond));
    properties.setProperty("traffic.operations", Long.toString(operations));
    properties.setProperty("traffic.threads", threads.toString());
    properties.setProperty("traffic.step", step.toString());
    properties.setProperty("traffic.zipfian", Boolean.toString(zipfian));
    properties.setProperty("traffic.seed", Long.toString(seed));
    properties.setProperty("recordcount", Integer.toString(rows));
  }

  static Traffic load(Properties properties) {
    Matcher counts = Pattern.compile("\\d+").matcher(properties.getProperty("traffic.threads"));
    return new Traffic(
        Workload.valueOf(properties.getProperty("traffic.workload")),
        Integer.parseInt(properties.getProperty("traffic.persecond")),
        Long.parseLong(properties.getProperty("traffic.operations")),
        counts.results().map(count -> Integer.valueOf(count.group())).toList(),
        Duration.parse(properties.getProperty("traffic.step")),
        Boolean.parseBoolean(properties.getProperty("traffic.zipfian")),
        Integer.parseInt(properties.getProperty("recordcount")),
        Long.parseLong(properties.getProperty("traffic.seed")));
  }
}
