package dev.headway.bench.ycsb;

import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import site.ycsb.DB;
import site.ycsb.WorkloadException;
import site.ycsb.generator.NumberGenerator;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * YCSB's core workload, run to a {@link Plan}. YCSB's own throttle paces each thread apart, from a
 * random phase, so a pool's operations come in clumps. Here the threads take the next start time
 * from one shared list. It warms up, prints {@link #READY}, and starts when standard input ends.
 */
public final class PacedWorkload extends CoreWorkload {
  static final String READY = "headway: ready";
  static final String FINISHED = "headway: finished";

  /** How far past the plan's end operations may still start, if the cluster cannot keep up. */
  static final Duration OVERTIME = Duration.ofSeconds(15);

  private final AtomicInteger tickets = new AtomicInteger();
  private final ThreadLocal<Integer> row = ThreadLocal.withInitial(() -> 0);
  private final CompletableFuture<Long> origin = new CompletableFuture<>();
  private long[] startNanos = {};
  private int[] rowNumbers = {};

  /** Called by YCSB. */
  public PacedWorkload() {}

  @Override
  public void init(Properties properties) throws WorkloadException {
    super.init(properties);
    Plan plan = Plan.load(properties);
    startNanos = plan.startNanos();
    rowNumbers = plan.rowNumbers();
    keychooser = new PlannedRow();
    WarmUp.run(plan, table, properties);
    Thread cue = new Thread(this::awaitCue, "cue");
    cue.setDaemon(true);
    cue.start();
    if (plan.kind() == Plan.Kind.ZIPFIAN_READS) {
      Thread rehearsal =
          new Thread(() -> WarmUp.rehearse(plan, table, properties, origin), "rehearsal");
      rehearsal.setDaemon(true);
      rehearsal.start();
    }
  }

  private void awaitCue() {
    try {
      System.out.println(READY);
      System.in.readAllBytes();
      origin.complete(System.nanoTime() + Duration.ofMillis(50).toNanos());
    } catch (IOException e) {
      origin.completeExceptionally(e);
    }
  }

  @Override
  public boolean doTransaction(DB db, @Nullable Object state) {
    long originNanos = origin.join();
    int ticket = tickets.getAndIncrement();
    long lastNanos = startNanos[startNanos.length - 1] + OVERTIME.toNanos();
    if (ticket >= startNanos.length || System.nanoTime() - originNanos > lastNanos) {
      return false;
    }
    long intended = originNanos + startNanos[ticket];
    while (intended - System.nanoTime() > 0) {
      LockSupport.parkNanos(intended - System.nanoTime());
    }
    row.set(rowNumbers[ticket]);
    Measurements.getMeasurements().setIntendedStartTimeNs(intended);
    return super.doTransaction(db, state);
  }

  @Override
  public void cleanup() {
    System.out.println(FINISHED);
  }

  private final class PlannedRow extends NumberGenerator {
    @Override
    public Number nextValue() {
      return row.get();
    }

    @Override
    public double mean() {
      return recordcount / 2.0;
    }
  }
}
