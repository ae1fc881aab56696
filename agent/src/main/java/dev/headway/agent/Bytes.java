package dev.headway.agent;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Reads and compares files with the JDK alone, as Byte Buddy is costly to load. */
final class Bytes {
  private Bytes() {}

  /** A resource, or null if the loader has none of that name. */
  static byte @Nullable [] resource(ClassLoader loader, String name) throws IOException {
    try (InputStream in = loader.getResourceAsStream(name)) {
      return in == null ? null : rest(in);
    }
  }

  static byte[] rest(InputStream in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      bytes.write(buffer, 0, count);
    }
    return bytes.toByteArray();
  }

  /** The length and the checksum, or -1 for null. It tells releases apart, but not forgeries. */
  static long fingerprint(byte @Nullable [] bytes) {
    if (bytes == null) {
      return -1;
    }
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return (long) bytes.length << Integer.SIZE | checksum.getValue();
  }

  /** The same for the rest of a stream, which it does not hold in memory. */
  static long fingerprintOfRest(InputStream in) throws IOException {
    CRC32 checksum = new CRC32();
    long length = 0;
    byte[] buffer = new byte[65536];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      checksum.update(buffer, 0, count);
      length += count;
    }
    return length << Integer.SIZE | checksum.getValue();
  }
}
