package dev.headway.bench;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waiting with a limit, for things that other processes do. */
public final class Wait {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Something to wait for. An exception ends the wait. */
  public interface Condition {
    /** Whether the wait is over. */
    boolean holds() throws IOException;
  }

  private Wait() {}

  /** Returns once the condition holds, and throws if it does not within the limit. */
  public static void until(String what, Duration limit, Condition condition) throws IOException {
    long end = System.nanoTime() + limit.toNanos();
    while (!condition.holds()) {
      if (System.nanoTime() - end > 0) {
        throw new IOException("waited " + limit.toSeconds() + " s in vain for " + what);
      }
      pause(POLL);
    }
  }

  /** Sleeps until this time of {@link System#nanoTime}. */
  public static void untilNanoTime(long nanos) {
    while (nanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(nanos - System.nanoTime());
    }
  }

  /** Sleeps. */
  public static void pause(Duration time) throws InterruptedIOException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
