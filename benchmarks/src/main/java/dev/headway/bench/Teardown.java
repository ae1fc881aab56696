package dev.headway.bench;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A step that undoes something outside this JVM, such as a process or a mount. It runs once: when
 * closed, or else when the JVM exits, as on Ctrl-C. The newest step then runs first.
 */
public final class Teardown implements Closeable {
  private static final Deque<Teardown> OPEN = new ArrayDeque<>();
  private static final Object CHANGING = new Object();
  private static volatile boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Teardown::closeAll, "teardown"));
  }

  private final Closeable step;
  private boolean done;

  private Teardown(Closeable step) {
    this.step = step;
  }

  /** Registers a step. If the JVM is already exiting, runs it and throws. */
  public static Teardown of(Closeable step) throws IOException {
    Teardown teardown = new Teardown(step);
    synchronized (OPEN) {
      if (!exiting) {
        OPEN.push(teardown);
        return teardown;
      }
    }
    teardown.close();
    throw new InterruptedIOException("interrupted");
  }

  /**
   * Makes a change that a registered step will undo, or throws if the JVM is exiting. The steps
   * wait for a change that is under way, so that none outlives them.
   */
  public static void unlessExiting(Closeable change) throws IOException {
    synchronized (CHANGING) {
      if (exiting) {
        throw new InterruptedIOException("interrupted");
      }
      change.close();
    }
  }

  /** Whether the JVM is exiting, so that failures are only the echo of that. */
  public static boolean exiting() {
    return exiting;
  }

  @Override
  public synchronized void close() throws IOException {
    if (done) {
      return;
    }
    done = true;
    try {
      step.close();
    } finally {
      synchronized (OPEN) {
        OPEN.remove(this);
      }
    }
  }

  private static void closeAll() {
    Deque<Teardown> open;
    exiting = true;
    synchronized (CHANGING) {
      synchronized (OPEN) {
        open = new ArrayDeque<>(OPEN);
      }
    }
    for (Teardown teardown : open) {
      try {
        teardown.close();
      } catch (IOException | RuntimeException e) {
        System.err.println("headway: could not clean up: " + e);
      }
    }
  }
}
