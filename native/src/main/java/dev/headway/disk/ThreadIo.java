package dev.headway.disk;

import java.io.IOException;

/** The kernel's count of the calling thread's I/O. */
public final class ThreadIo {
  private ThreadIo() {}

  /** The bytes that it has asked block devices to read, whether or not they came. */
  public static long readBytes() throws IOException {
    NativeLibrary.requireLoaded();
    long bytes = Jni.threadReadBytes();
    if (bytes < 0) {
      throw new IOException("Cannot count the thread's reads: " + NativeText.error(bytes));
    }
    return bytes;
  }
}
