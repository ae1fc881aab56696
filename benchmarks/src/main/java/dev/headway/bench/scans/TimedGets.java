package dev.headway.bench.scans;

import dev.headway.bench.Wait;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Ten Gets a second at random times and rows, each timed from when it was due. */
record TimedGets(Reads reads, int rows) {
  private static final int PER_SECOND = 10;
  private static final int WARM_ROWS = 100;
  private static final int WARM_GETS = 4000;

  /** Loads the regions' places and the files' indexes, and sets the JIT compilers going. */
  void warmUp() {
    IntStream.range(0, WARM_GETS)
        .parallel()
        .forEach(i -> Uncheck.run(() -> reads.get(i % WARM_ROWS * (rows / WARM_ROWS))));
  }

  /** The times are the same in every call. The seed picks the rows, so that none is cached. */
  Samples run(Duration time, long seed) {
    SplittableRandom gaps = new SplittableRandom(1);
    SplittableRandom keys = new SplittableRandom(seed);
    List<CompletableFuture<@Nullable Double>> gets = new ArrayList<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      long nanos = System.nanoTime();
      while (gets.size() < PER_SECOND * time.toSeconds()) {
        nanos += Math.round(gaps.nextExponential() * 1e9 / PER_SECOND);
        long dueNanos = nanos;
        int row = keys.nextInt(rows);
        Wait.untilNanoTime(dueNanos);
        gets.add(CompletableFuture.supplyAsync(() -> millisOf(row, dueNanos), threads));
      }
      List<Double> good =
          gets.stream().map(CompletableFuture::join).filter(Objects::nonNull).sorted().toList();
      return new Samples(good, gets.size() - good.size(), PER_SECOND);
    } finally {
      threads.shutdown();
    }
  }

  private @Nullable Double millisOf(int row, long dueNanos) {
    try {
      reads.get(row);
      return (System.nanoTime() - dueNanos) / 1e6;
    } catch (IOException failure) {
      System.err.println(failure);
      return null;
    }
  }
}
