package dev.headway.disk;

import java.io.IOException;

/** What the kernel tells any user of processes' I/O, also where {@code /proc} is closed to it. */
public final class ProcessIo {
  private static final int CLASS_SHIFT = 13;
  private static final int CLASS_IDLE = 3;

  private ProcessIo() {}

  /** The bytes that this process, without its children, has asked block devices to read. */
  public static long ownReadBytes() throws IOException {
    return ownBytes(false);
  }

  /** The bytes that it has written directly, or has left dirty for somebody to write. */
  public static long ownWrittenBytes() throws IOException {
    return ownBytes(true);
  }

  /** Whether a process is in I/O class IDLE; false if there is no such process. */
  public static boolean isInIdleClass(int pid) throws IOException {
    NativeLibrary.requireLoaded();
    return Jni.priorityOf(pid) >> CLASS_SHIFT == CLASS_IDLE;
  }

  private static long ownBytes(boolean written) throws IOException {
    NativeLibrary.requireLoaded();
    long bytes = Jni.processBytes(written);
    if (bytes < 0) {
      throw new IOException("Cannot count the process's I/O: " + NativeText.error(bytes));
    }
    return bytes;
  }
}
