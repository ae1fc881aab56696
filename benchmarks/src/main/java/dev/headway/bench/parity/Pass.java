package dev.headway.bench.parity;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.headway.bench.Counters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IORunnable;

/** Some threads' work and its counts. It ends on time, however slow they are or often they fail. */
final class Pass {
  private static final Duration AFTER_FAILURE = Duration.ofMillis(100);

  final LongAdder bytes = new LongAdder();
  final LongAdder outsideBytes = new LongAdder();
  final LongAdder highReads = new LongAdder();

  private final LongAdder errors = new LongAdder();
  private final List<LongSupplier> meters = new ArrayList<>(List.of(bytes::sum));
  private final List<Runnable> tasks = new ArrayList<>();
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private final Thread owner = Thread.currentThread();
  private volatile boolean cutOff;

  /** Adds bytes that are counted elsewhere. */
  void count(LongSupplier meter) {
    meters.add(meter);
  }

  /** Adds a thread that does this once. */
  void once(IORunnable work) {
    tasks.add(() -> attempt(work));
  }

  /** Adds threads that do this again and again. */
  void repeat(int threads, IORunnable work) {
    Runnable task =
        () -> {
          while (!stopping()) {
            if (!attempt(work)) {
              awaitStop(AFTER_FAILURE.toNanos());
            }
          }
        };
    tasks.addAll(Collections.nCopies(threads, task));
  }

  /** Counts a failure, and returns whether the work succeeded. */
  boolean attempt(IORunnable work) {
    try {
      work.run();
      return true;
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      // A call that was cut off was slow, which is no error.
      errors.add(cutOff && !Thread.currentThread().equals(owner) ? 0 : 1);
      return false;
    }
  }

  boolean stopping() {
    return stop.isDone();
  }

  /** Sleeps, but not past the end of the pass. */
  void awaitStop(long nanos) {
    stop.copy().completeOnTimeout(false, nanos, NANOSECONDS).join();
  }

  /** Whether some calls outlasted the grace, and were interrupted. */
  boolean cutOff() {
    return cutOff;
  }

  /** Returns the counts' growth from the end of the lead until the time is up or the work done. */
  Counters run(Duration lead, Duration time, Duration grace) throws InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    Counters start = totals();
    tasks.forEach(threads::execute);
    threads.shutdown();
    if (!lead.isZero()) {
      threads.awaitTermination(lead.toNanos(), NANOSECONDS);
      start = totals();
    }
    threads.awaitTermination(time.toNanos(), NANOSECONDS);
    Counters measured = totals().since(start);
    stop.complete(true);
    cutOff = !threads.awaitTermination(grace.toNanos(), NANOSECONDS);
    threads.shutdownNow();
    return measured;
  }

  Counters totals() {
    return new Counters(
        Map.of(
            "nanos", System.nanoTime(),
            "bytes", meters.stream().mapToLong(LongSupplier::getAsLong).sum(),
            "outside_bytes", outsideBytes.sum(),
            "high_reads", highReads.sum(),
            "errors", errors.sum()));
  }
}
