package dev.headway.bench.ycsb;

import java.time.Duration;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;

/** When each operation of a run starts, and on which row. It is the same in every run. */
public record Plan(Kind kind, int perSecond, int operations, int rows) {
  private static final long SEED = 1;

  /** The operation, and its keys: uniform, unless the name says otherwise. */
  public enum Kind {
    READS,
    ZIPFIAN_READS,
    PUTS
  }

  /** How long the run takes if the cluster keeps up. */
  public Duration duration() {
    return Duration.ofSeconds(operations).dividedBy(perSecond);
  }

  /** The intended start of each operation, from the start of the run. They come at random. */
  long[] startNanos() {
    Random random = new Random(SEED + 1);
    long[] starts = new long[operations];
    for (int i = 1; i < operations; i++) {
      double gaps = random.nextExponential();
      starts[i] = starts[i - 1] + Math.round(gaps * 1e9 / perSecond);
    }
    return starts;
  }

  /** The row of each operation. YCSB's own generators have these shapes, but take no seed. */
  int[] rowNumbers() {
    Random random = new Random(SEED);
    return kind == Kind.ZIPFIAN_READS
        ? IntStream.generate(() -> ZipfianKeys.next(random, rows)).limit(operations).toArray()
        : random.ints(operations, 0, rows).toArray();
  }

  void store(Properties properties) {
    properties.setProperty("plan.kind", kind.name());
    properties.setProperty("plan.persecond", Integer.toString(perSecond));
    properties.setProperty("plan.operations", Integer.toString(operations));
    properties.setProperty("recordcount", Integer.toString(rows));
  }

  static Plan load(Properties properties) {
    return new Plan(
        Kind.valueOf(properties.getProperty("plan.kind")),
        Integer.parseInt(properties.getProperty("plan.persecond")),
        Integer.parseInt(properties.getProperty("plan.operations")),
        Integer.parseInt(properties.getProperty("recordcount")));
  }
}
