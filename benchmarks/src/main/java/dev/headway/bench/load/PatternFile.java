package dev.headway.bench.load;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An HDFS file whose every byte follows from its offset, so that each read can be checked. */
public record PatternFile(String path, long bytes) {
  private static final int WRITE_BYTES = 64 * 1024;

  // All files repeat this. It does not compress, yet the modelled drive stores it once. Its odd
  // number of pages makes bytes from a wrong offset differ.
  private static final byte[] PATTERN = new byte[257 * 4096];

  static {
    new Random(1).nextBytes(PATTERN);
  }

  /** Files in a folder that are named 0, 1 and so on. */
  public static List<PatternFile> numbered(String folder, int count, long bytes) {
    return IntStream.range(0, count)
        .mapToObj(i -> new PatternFile(folder + "/" + i, bytes))
        .toList();
  }

  /** Opens it for reading. */
  public FSDataInputStream open(FileSystem hdfs) throws IOException {
    return hdfs.open(new Path(path));
  }

  /** Fills the head of the buffer with what any such file holds at this offset. */
  public static void fill(long offset, byte[] buffer, int length) {
    for (int done = 0; done < length; ) {
      int at = (int) ((offset + done) % PATTERN.length);
      int part = Math.min(length - done, PATTERN.length - at);
      System.arraycopy(PATTERN, at, buffer, done, part);
      done += part;
    }
  }

  /** Throws unless the head of the buffer is what the file holds at this offset. */
  public void check(long offset, byte[] buffer, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int at = (int) ((offset + done) % PATTERN.length);
      int part = Math.min(length - done, PATTERN.length - at);
      if (!Arrays.equals(buffer, done, done + part, PATTERN, at, at + part)) {
        throw new IOException(path + " has wrong bytes at offset " + offset);
      }
      done += part;
    }
  }

  /** Reads all of it, and throws unless its length and every byte are right. */
  public void verify(FileSystem hdfs) throws IOException {
    byte[] buffer = new byte[WRITE_BYTES];
    long offset = 0;
    try (FSDataInputStream in = open(hdfs)) {
      for (int read = 0; read >= 0; read = in.read(buffer)) {
        check(offset, buffer, read);
        offset += read;
      }
    }
    if (offset != bytes) {
      throw new IOException(path + " has " + offset + " bytes, and not " + bytes);
    }
  }

  /** Writes all of it. */
  public void write(FileSystem hdfs) throws IOException {
    write(hdfs, () -> false, length -> {});
  }

  /** Writes the part of it that starts at an offset. */
  public void write(OutputStream out, long offset, int length) throws IOException {
    for (int i = 0; i < length; i++) {
      out.write(PATTERN[(int) ((offset + i) % PATTERN.length)]);
    }
  }

  /** Writes it, or its head if told to stop, and tells the size of each call as it returns. */
  public void write(FileSystem hdfs, BooleanSupplier stop, IntConsumer written) throws IOException {
    try (OutputStream out = hdfs.create(new Path(path))) {
      for (long offset = 0; offset < bytes && !stop.getAsBoolean(); ) {
        int at = (int) (offset % PATTERN.length);
        int length = (int) Math.min(bytes - offset, Math.min(WRITE_BYTES, PATTERN.length - at));
        out.write(PATTERN, at, length);
        written.accept(length);
        offset += length;
      }
    }
  }
}
