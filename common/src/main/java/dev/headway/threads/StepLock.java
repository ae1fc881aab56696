package dev.headway.threads;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A lock that runs steps for others, so that its owner can keep it private. */
public final class StepLock extends ReentrantLock {
  private static final long serialVersionUID = 1L;

  /** Runs a step under the lock. */
  public void run(Runnable step) {
    lock();
    try {
      step.run();
    } finally {
      unlock();
    }
  }

  /** The same for a step that gives a value. */
  public <T> T get(Supplier<T> step) {
    lock();
    try {
      return step.get();
    } finally {
      unlock();
    }
  }
}
