package dev.headway.threads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A daemon thread that repeats a step. No failure ends it, nor reaches the daemon's handler. */
public final class Loop {
  /** Work that may fail. */
  public interface Step {
    void run() throws IOException;
  }

  private final ScheduledExecutorService thread;
  private final Runnable step;
  private final Runnable last;

  /** Starts the thread. It runs {@code last} once it has been stopped. */
  @SuppressWarnings("FutureReturnValueIgnored") // The step throws nothing.
  public Loop(String name, Duration pause, Step step, Step last, Consumer<Throwable> onFailure) {
    this.step = () -> attempt(step, onFailure);
    this.last = () -> attempt(last, onFailure);
    thread = Executors.newSingleThreadScheduledExecutor(new DaemonThreads(name));
    thread.scheduleWithFixedDelay(this.step, 0, pause.toNanos(), NANOSECONDS);
  }

  /** Takes one more step now, on the loop's thread. False if that has not ended in this time. */
  public boolean stepNow(Duration patience) {
    Future<?> extra = null;
    try {
      extra = thread.submit(step);
      extra.get(patience.toNanos(), NANOSECONDS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | RejectedExecutionException | TimeoutException notDone) {
      return false;
    } finally {
      if (extra != null) {
        // Or steps would pile up behind one that hangs.
        extra.cancel(false);
      }
    }
  }

  /** Ends the loop after its present step, and waits for that at most so long. Call it once. */
  public void stop(Duration patience) {
    // The last step waits for the shutdown, or another step could still follow it.
    synchronized (this) {
      thread.execute(this::runLast);
      thread.shutdown();
    }
    try {
      thread.awaitTermination(patience.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void runLast() {
    last.run();
  }

  private static void attempt(Step step, Consumer<Throwable> onFailure) {
    try {
      step.run();
    } catch (IOException | RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }
}
