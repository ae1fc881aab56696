package dev.headway.bench.interference;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A step that a thread repeats until it is closed. Closing throws if the step ever did. */
final class Chore implements Closeable {
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicInteger done = new AtomicInteger();
  private final Task<Integer> task;

  /** The pause comes before each step. */
  Chore(String name, Duration pause, Closeable step) {
    task =
        new Task<>(
            name,
            () -> {
              while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                step.close();
                done.incrementAndGet();
              }
              return done.get();
            });
  }

  /** How many steps have ended. */
  int done() {
    return done.get();
  }

  @Override
  public void close() throws IOException {
    closed.countDown();
    task.result();
  }
}
