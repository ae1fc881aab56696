package dev.headway.bench.ycsb;

import dev.headway.bench.Wait;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import site.ycsb.Status;
import site.ycsb.WorkloadException;

/**
 * The unmeasured operations before a run. The first pass over a few hundred rows comes from the
 * disk, and loads region locations, HFile indexes and inodes. Later passes come from the page
 * cache, and are many enough for the JIT compilers.
 */
final class WarmUp {
  private static final int ROWS = 320;
  private static final int OPERATIONS = 6_000;

  // These take about a millisecond, so a compiler that is still at work would show in the mean.
  private static final int OPERATIONS_BEFORE_CACHED_READS = 20_000;
  private static final int THREADS = 8;

  private final HBaseBinding binding = new HBaseBinding();
  private final Traffic traffic;
  private final String table;

  WarmUp(Traffic traffic, String table, Properties properties) {
    this.traffic = traffic;
    this.table = table;
    binding.setProperties(properties);
  }

  /** Reads if the traffic does, and writes if it does. */
  void run(boolean cached) throws WorkloadException {
    if (traffic.workload() != Workload.PUTS) {
      repeat(cached ? OPERATIONS_BEFORE_CACHED_READS : OPERATIONS, this::read);
    }
    if (traffic.workload().writes()) {
      repeat(OPERATIONS, key -> binding.update(table, key, Map.of()));
    }
  }

  /** Makes the traffic's reads at its own pace, again and again until the run starts. */
  void rehearseUntil(Future<?> start) {
    while (!start.isDone()) {
      Draws draws = new Draws(traffic);
      long originNanos = System.nanoTime();
      for (long i = 0; i < traffic.operations() && !start.isDone(); i++) {
        Draws.Draw draw = draws.next();
        Wait.untilNanoTime(originNanos + draw.startNanos());
        // A read that fails here fails again in the run, where it is counted.
        read(Rows.key(draw.key()));
      }
    }
  }

  private Status read(String key) {
    return binding.read(table, key, null, new HashMap<>());
  }

  private void repeat(int count, Function<String, Status> operation) throws WorkloadException {
    int stride = Math.max(1, traffic.rows() / ROWS);
    int[] offsets = new Random(0).ints(ROWS, 0, stride).toArray();
    IntStream rows =
        IntStream.range(0, count)
            .parallel()
            .map(i -> (i % ROWS * stride + offsets[i % ROWS]) % traffic.rows());
    ForkJoinPool pool = new ForkJoinPool(THREADS);
    try {
      if (!pool.submit(() -> rows.allMatch(row -> operation.apply(Rows.key(row)).isOk())).get()) {
        throw new WorkloadException("an operation failed while warming up");
      }
    } catch (InterruptedException | ExecutionException e) {
      throw new WorkloadException(e);
    } finally {
      pool.shutdown();
    }
  }
}
