package dev.headway.disk;

import java.io.IOException;

/**
 * The calling thread's I/O priority, which the requests that it submits take with them. A value is
 * the kernel's {@code class << 13 | hint << 3 | level}.
 */
public final class IoPriority {
  private static final int CLASS_REALTIME = 1 << 13;
  private static final int HINT_SHIFT = 3;

  private static final int LARGEST_HINT = 7;

  private IoPriority() {}

  /** The thread's value, which {@link #set} can restore. */
  public static int current() throws IOException {
    NativeLibrary.requireLoaded();
    int value = Jni.getPriority();
    if (value < 0) {
      throw new IOException("Cannot get the thread's I/O priority: " + NativeText.error(value));
    }
    return value;
  }

  /** Sets the thread's value. A kernel that knows no hints (before 6.5) gets it without one. */
  public static void set(int value) throws IOException {
    NativeLibrary.requireLoaded();
    int result = Jni.setPriority(value);
    if (result < 0) {
      boolean denied = result == -Jni.EPERM || result == -Jni.EACCES;
      throw new IOException(
          "Cannot set I/O priority "
              + value
              + ": "
              + NativeText.error(result)
              + (denied ? "; give the process CAP_SYS_NICE" : ""));
    }
  }

  /**
   * The highest level of the realtime class.
   *
   * @param hint the drive's Command Duration Limit descriptor, 1 to 7, or 0 for none
   */
  public static int realtime(int hint) {
    if (hint < 0 || hint > LARGEST_HINT) {
      throw new IllegalArgumentException("A duration limit hint is 0 to 7, not " + hint);
    }
    return CLASS_REALTIME | hint << HINT_SHIFT;
  }
}
