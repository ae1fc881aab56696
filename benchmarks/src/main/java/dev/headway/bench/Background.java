package dev.headway.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;

/** Work on a thread of its own. Closing interrupts it, and waits a while for its end. */
public final class Background<T> implements Closeable {
  private static final Duration STOP_LIMIT = Duration.ofMinutes(1);

  private final FutureTask<T> future;
  private final Thread thread;

  /** Starts the work. */
  public Background(String name, Callable<T> work) {
    future = new FutureTask<>(work);
    thread = new Thread(future, name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Pauses and takes the step, again and again. Closing throws if the step ever did. */
  public static Closeable repeat(String name, Duration pause, Closeable step) {
    CountDownLatch closed = new CountDownLatch(1);
    Background<Boolean> loop =
        new Background<>(
            name,
            () -> {
              while (!closed.await(pause.toMillis(), MILLISECONDS)) {
                step.close();
              }
              return true;
            });
    return () -> {
      closed.countDown();
      loop.result();
    };
  }

  /** Waits for at most that long, and tells whether the work is over. */
  public boolean endsWithin(Duration time) {
    Uninterruptibles.joinUninterruptibly(thread, time.toMillis(), MILLISECONDS);
    return !thread.isAlive();
  }

  /** Waits for the result, and throws if the work did. */
  public T result() throws IOException {
    try {
      return Uninterruptibles.getUninterruptibly(future);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause
          ? cause
          : new IOException(thread.getName() + " failed: " + e.getCause(), e);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    endsWithin(STOP_LIMIT);
  }
}
