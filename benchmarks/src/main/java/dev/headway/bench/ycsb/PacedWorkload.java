package dev.headway.bench.ycsb;

import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import site.ycsb.DB;
import site.ycsb.WorkloadException;
import site.ycsb.generator.NumberGenerator;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * YCSB's core workload, making {@link Traffic}. YCSB's own throttle paces each thread apart, and
 * takes no seed. Here the threads take the next operation from one shared sequence. It warms up,
 * prints {@link #READY}, starts at the first line on standard input, and stops when that ends.
 */
@SuppressWarnings("NullAway.Init") // YCSB calls init first.
public final class PacedWorkload extends CoreWorkload {
  static final String READY = "headway: ready";
  static final String FINISHED = "headway: finished";

  /** The property that says that the page cache will serve the reads. */
  static final String CACHED = "headway.cached";

  /** Lets every thread wake up before the first operation is due. */
  private static final long LEAD_NANOS = Duration.ofMillis(50).toNanos();

  /** How far past the traffic's end operations may still start, if the cluster cannot keep up. */
  private static final long OVERTIME_NANOS = Duration.ofSeconds(15).toNanos();

  private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_SLEEP_NANOS = Duration.ofMillis(500).toNanos();

  private final ThreadLocal<Draws.Draw> current = new ThreadLocal<>();
  private final CompletableFuture<Long> origin = new CompletableFuture<>();
  private final CompletableFuture<Long> end = new CompletableFuture<>();
  private Traffic traffic;
  private Draws draws;

  /** Called by YCSB. */
  public PacedWorkload() {}

  @Override
  public void init(Properties properties) throws WorkloadException {
    super.init(properties);
    traffic = Traffic.load(properties);
    draws = new Draws(traffic);
    keychooser = new Drawn(this::row);
    scanlength = new Drawn(() -> current.get().scanRows());
    boolean cached = Boolean.parseBoolean(properties.getProperty(CACHED));
    WarmUp warmUp = new WarmUp(traffic, table, properties);
    warmUp.run(cached);
    inBackground("cues", this::awaitCues);
    if (cached) {
      inBackground("rehearsal", () -> warmUp.rehearseUntil(origin));
    }
  }

  private static void inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  private void awaitCues() {
    try {
      System.out.println(READY);
      System.in.read();
      origin.complete(System.nanoTime());
      System.in.readAllBytes();
      end.complete(System.nanoTime());
    } catch (IOException e) {
      origin.completeExceptionally(e);
      end.completeExceptionally(e);
    }
  }

  @Override
  public Object initThread(Properties properties, int thread, int threadCount) {
    return thread;
  }

  @Override
  public boolean doTransaction(DB db, Object thread) {
    long originNanos = origin.join();
    if (traffic.sweeps() && !awaitStep((Integer) thread, originNanos)) {
      return false;
    }
    Draws.Draw draw = draws.next();
    long intended =
        traffic.sweeps() ? System.nanoTime() : originNanos + LEAD_NANOS + draw.startNanos();
    if (isOver(draw, System.nanoTime() - originNanos) || !awaitTime(intended)) {
      return false;
    }
    current.set(draw);
    Measurements.getMeasurements().setIntendedStartTimeNs(intended);
    switch (draw.action()) {
      case READ -> doTransactionRead(db);
      case SCAN -> doTransactionScan(db);
      case UPDATE -> doTransactionUpdate(db);
      case INSERT -> doTransactionInsert(db);
      case READ_MODIFY_WRITE -> doTransactionReadModifyWrite(db);
    }
    return true;
  }

  @Override
  public void cleanup() {
    System.out.println(FINISHED);
  }

  private boolean isOver(Draws.Draw draw, long elapsedNanos) {
    double endNanos = Math.max(draw.startNanos(), 1e9 * traffic.operations() / traffic.perSecond());
    return draw.number() >= traffic.operations() || elapsedNanos > endNanos + OVERTIME_NANOS;
  }

  private boolean awaitStep(int thread, long originNanos) {
    while (!end.isDone()) {
      if (thread < traffic.threadsAt((System.nanoTime() - originNanos) / 1e6)) {
        return true;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return false;
  }

  /** An operation that was due before the end still runs, or a backlog would go unmeasured. */
  private boolean awaitTime(long nanos) {
    while (!end.isDone() && nanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(Math.min(LONGEST_SLEEP_NANOS, nanos - System.nanoTime()));
    }
    return !end.isDone() || nanos - end.join() <= 0;
  }

  private long row() {
    int key = current.get().key();
    return traffic.workload().readsLatest() ? transactioninsertkeysequence.lastValue() - key : key;
  }

  private static final class Drawn extends NumberGenerator {
    private final LongSupplier value;

    Drawn(LongSupplier value) {
      this.value = value;
    }

    @Override
    public Number nextValue() {
      return value.getAsLong();
    }

    @Override
    public double mean() {
      return Double.NaN;
    }
  }
}
