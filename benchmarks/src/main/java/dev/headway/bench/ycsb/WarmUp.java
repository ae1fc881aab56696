package dev.headway.bench.ycsb;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import site.ycsb.ByteArrayByteIterator;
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

  private WarmUp() {}

  static void run(Plan plan, String table, Properties properties) throws WorkloadException {
    boolean cached = plan.kind() == Plan.Kind.ZIPFIAN_READS;
    run(plan, cached ? OPERATIONS_BEFORE_CACHED_READS : OPERATIONS, table, properties);
  }

  static void run(Plan plan, int count, String table, Properties properties)
      throws WorkloadException {
    HBaseBinding binding = new HBaseBinding();
    binding.setProperties(properties);
    int stride = Math.max(1, plan.rows() / ROWS);
    int[] offsets = new Random(0).ints(ROWS, 0, stride).toArray();

    IntStream rows =
        IntStream.range(0, count).map(i -> (i % ROWS * stride + offsets[i % ROWS]) % plan.rows());
    ForkJoinPool pool = new ForkJoinPool(THREADS);
    try {
      if (!pool.submit(() -> rows.parallel().allMatch(row -> works(binding, plan, table, row)))
          .get()) {
        throw new WorkloadException("an operation failed while warming up");
      }
    } catch (InterruptedException | ExecutionException e) {
      throw new WorkloadException(e);
    } finally {
      pool.shutdown();
    }
  }

  /** Repeats a plan's reads at its own pace, unmeasured, until the run starts. */
  static void rehearse(Plan plan, String table, Properties properties, Future<?> start) {
    HBaseBinding binding = new HBaseBinding();
    binding.setProperties(properties);
    int[] rows = plan.rowNumbers();
    long gapNanos = plan.duration().toNanos() / rows.length;
    for (int i = 0; !start.isDone(); i++) {
      long nextNanos = System.nanoTime() + gapNanos;
      // A read that fails here fails again in the run, where it is counted.
      works(binding, plan, table, rows[i % rows.length]);
      LockSupport.parkNanos(nextNanos - System.nanoTime());
    }
  }

  private static boolean works(HBaseBinding binding, Plan plan, String table, int row) {
    String key = Rows.key(row);
    Status status =
        plan.kind() == Plan.Kind.PUTS
            ? binding.update(
                table, key, Map.of(Rows.FIELD, new ByteArrayByteIterator(Rows.value(key))))
            : binding.read(table, key, null, new HashMap<>());
    return status.isOk();
  }
}
