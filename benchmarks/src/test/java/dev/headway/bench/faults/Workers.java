package dev.headway.bench.faults;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Threads that each repeat a round of work. A round that fails makes the test fail. */
final class Workers implements Closeable {
  /** One round, which draws on its worker's seeded numbers. */
  interface Round {
    void run(Random random) throws IOException;
  }

  private record Worker(Thread thread, AtomicLong rounds) {}

  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private volatile boolean stopping;

  /** Runs one round in the background. */
  static CompletableFuture<Void> once(Round round) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    spawn(
        () -> {
          try {
            round.run(new Random(SeededFile.SEED));
            done.complete(null);
          } catch (IOException | RuntimeException | AssertionError e) {
            done.completeExceptionally(e);
          }
        });
    return done;
  }

  /** Starts a worker, and returns its count of rounds. */
  AtomicLong start(Round round) {
    Random random = new Random(SeededFile.SEED * 1_000_003 + workers.size() * 0x9E3779B9L);
    AtomicLong rounds = new AtomicLong();
    workers.add(new Worker(spawn(() -> repeat(round, random, rounds)), rounds));
    return rounds;
  }

  /** Whether a long round should end early. */
  boolean stopping() {
    return stopping;
  }

  /** Waits until each worker has done a whole round that began after this call. */
  void awaitProgress() throws IOException {
    List<Long> before = workers.stream().map(worker -> worker.rounds.get()).toList();
    for (int i = 0; i < before.size(); i++) {
      awaitRounds(workers.get(i).rounds, before.get(i) + 2);
    }
  }

  void awaitRounds(AtomicLong rounds, long least) throws IOException {
    FaultRig.await(
        "a worker's round " + least,
        () -> {
          check();
          return rounds.get() >= least;
        });
  }

  /** Throws if a round has failed. */
  void check() throws IOException {
    if (!failures.isEmpty()) {
      throw new IOException(failures.size() + " workers have failed", failures.peek());
    }
  }

  /** Lets each worker end its round. */
  @Override
  public void close() throws IOException {
    stopping = true;
    FaultRig.await(
        "the workers to end", () -> workers.stream().noneMatch(worker -> worker.thread.isAlive()));
    check();
  }

  private void repeat(Round round, Random random, AtomicLong rounds) {
    try {
      while (!stopping) {
        round.run(random);
        rounds.incrementAndGet();
      }
    } catch (IOException | RuntimeException | AssertionError e) {
      failures.add(e);
    }
  }

  private static Thread spawn(Runnable task) {
    Thread thread = new Thread(task, "worker");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
