package dev.headway.disk;

import java.nio.charset.Charset;
import java.nio.file.Path;

/** Paths and messages as they cross to and from C. */
final class NativeText {
  /** The JDK's own encoding of file names, so that a {@link Path} names the same file in C. */
  static final Charset CHARSET = fileNameCharset();

  private NativeText() {}

  static byte[] of(Path path) {
    return path.toAbsolutePath().toString().getBytes(CHARSET);
  }

  /** Room for a message from C. */
  static byte[] buffer() {
    return new byte[256];
  }

  static String read(byte[] buffer) {
    int length = 0;
    while (length < buffer.length && buffer[length] != 0) {
      length++;
    }
    return new String(buffer, 0, length, CHARSET);
  }

  /** The system's words for a negative result. */
  static String error(long result) {
    byte[] text = buffer();
    Jni.describe((int) -result, text);
    return read(text);
  }

  private static Charset fileNameCharset() {
    try {
      return Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    } catch (IllegalArgumentException unknown) {
      return Charset.defaultCharset();
    }
  }
}
