package dev.headway.disk;

import org.jspecify.annotations.Nullable;

/**
 * Lets a thread give way on the CPU to threads that wake, while keeping its share of CPU time.
 * Unlike a nice value, this can be undone without a capability.
 *
 * <p>A thread whose policy is not the default is left alone, and so is one that the kernel refuses.
 */
public final class BatchMode {
  private boolean tried;
  private volatile @Nullable Thread entered;

  /** Puts the calling thread in batch mode, the first time only. The library must be loaded. */
  public void enter() {
    if (!tried) {
      tried = true;
      entered = Jni.enterBatch() > 0 ? Thread.currentThread() : null;
    }
  }

  /** Undoes {@link #enter}, if this is the thread that called it. */
  public void leave() {
    if (Thread.currentThread().equals(entered) && Jni.leaveBatch() >= 0) {
      entered = null;
    }
  }
}
