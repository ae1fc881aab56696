package dev.headway.bench.load;

import dev.headway.bench.harness.Findings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;

/** Clients that each have a thread in this JVM. A failure ends only its own client. */
public final class Clients implements Closeable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<?>> started = new ArrayList<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  /** Starts with none. */
  public Clients() {}

  /** The {@link System#nanoTime}s of so many random arrivals, in a span that begins now. */
  public static long[] dueNanos(int count, Duration span, long seed) {
    long now = System.nanoTime();
    return new SplittableRandom(seed)
        .longs(count, 0, span.toNanos())
        .sorted()
        .map(nanos -> now + nanos)
        .toArray();
  }

  /** Starts so many clients, each of which is given its number, from 0. */
  public void start(int count, IOConsumer<Integer> client) {
    for (int i = 0; i < count; i++) {
      int number = i;
      started.add(
          CompletableFuture.runAsync(() -> attempt(() -> client.accept(number)), threads)
              .handle((none, crash) -> crash != null && failures.add(crash.toString())));
    }
  }

  /** Does a step in this thread, and counts its failure. */
  public void attempt(IORunnable step) {
    try {
      step.run();
    } catch (IOException e) {
      fail(e.toString());
    }
  }

  /** Counts a failure. */
  public void fail(String what) {
    failures.add(what);
  }

  /** Returns when all that were started have ended. */
  public void await() {
    started.forEach(CompletableFuture::join);
  }

  /** Whether all that were started have ended. */
  public boolean finished() {
    return started.stream().allMatch(CompletableFuture::isDone);
  }

  /** What has gone wrong so far. */
  public List<String> failures() {
    return List.copyOf(failures);
  }

  /** Counts the failures as the arm's errors. With any, it did not do the work that it claims. */
  public void describe(Findings found) {
    found.put("errors", failures.size());
    found.require(failures.isEmpty(), "work failed: " + failures.peek());
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
