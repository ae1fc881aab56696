package dev.headway.bench.faults;

import dev.headway.bench.load.PatternFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An HDFS file whose bytes follow from the seed, its name and their offset. */
record SeededFile(String name) {
  static final long SEED = Long.getLong("faults.seed", 1);
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;

  private static final int BUFFER_BYTES = 64 * KIB;

  Path path() {
    return new Path(name);
  }

  /** Writes the bytes that belong at this offset. */
  void write(OutputStream out, long offset, long bytes) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (long done = 0; done < bytes; done += buffer.length) {
      int length = (int) Math.min(buffer.length, bytes - done);
      PatternFile.fill(shiftBytes() + offset + done, buffer, length);
      out.write(buffer, 0, length);
    }
  }

  /** Throws unless the head of the buffer is what belongs at this offset. */
  void check(long offset, byte[] buffer, int length) throws IOException {
    new PatternFile(name, 0).check(shiftBytes() + offset, buffer, length);
  }

  /** Reads it all, and throws unless it is right and at least this long. */
  void verify(FileSystem client, long leastBytes) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    long offset = 0;
    try (InputStream in = client.open(path())) {
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        check(offset, buffer, length);
        offset += length;
      }
    }
    if (offset < leastBytes) {
      throw new EOFException(name + " has " + offset + " of " + leastBytes + " acknowledged bytes");
    }
  }

  /** Whole pages, so that the modelled drive still stores each only once. */
  private long shiftBytes() {
    return 4096L * Math.floorMod(name.hashCode() + SEED, 1 << 20);
  }
}
