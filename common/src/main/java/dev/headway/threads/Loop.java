package dev.headway.jobs;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A daemon thread that repeats a step. No failure ends it, nor reaches the daemon's handler. */
public final class Loop {
  /** Work that may fail. */
  public interface Step {
    void run() throws IOException;
  }

  private final CountDownLatch stopping = new CountDownLatch(1);
  private final Consumer<Throwable> onFailure;
  private final Thread thread;

  /** Starts the thread. It runs {@code last} once it has been stopped. */
  public Loop(String name, Duration pause, Step step, Step last, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    thread = new Thread(() -> repeat(pause, step, last), name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Ends the loop after its present step, and waits for that at most so long. */
  public void stop(Duration patience) {
    stopping.countDown();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, patience.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void repeat(Duration pause, Step step, Step last) {
    try {
      do {
        attempt(step);
      } while (!stopping.await(pause.toNanos(), TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      onFailure.accept(e);
    }
    attempt(last);
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      onFailure.accept(e);
    }
  }
}
