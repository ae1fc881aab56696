package dev.headway.bench.interference;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Work on a thread of its own. Closing interrupts it, and waits a while for its end. */
final class Task<T> implements Closeable {
  private static final Duration STOP_LIMIT = Duration.ofMinutes(1);

  private final FutureTask<T> future;
  private final Thread thread;

  Task(String name, Callable<T> work) {
    future = new FutureTask<>(work);
    thread = new Thread(future, name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for at most that long, and tells whether the work is over. */
  boolean endsWithin(Duration time) throws InterruptedIOException {
    try {
      thread.join(time.toMillis());
      return !thread.isAlive();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Waits for the result, and throws if the work did. */
  T result() throws IOException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause
          ? cause
          : new IOException(thread.getName() + " failed: " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  @Override
  public void close() throws IOException {
    thread.interrupt();
    endsWithin(STOP_LIMIT);
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }
}
