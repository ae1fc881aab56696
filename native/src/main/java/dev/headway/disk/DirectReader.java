package dev.headway.disk;

import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Reads files past the page cache, with {@code O_DIRECT}. Unlike a raw read this is the
 * filesystem's own, so its bytes are the file's whatever happens to the file meanwhile.
 */
public final class DirectReader {
  /** Too large to be stored inline, and not a whole number of sectors. */
  private static final int PROBE_BYTES = (64 << 10) + 123;

  private DirectReader() {}

  /**
   * Fills the array from any offset of the file. A failure leaves it untouched.
   *
   * @throws EOFException if the file ends first
   */
  public static void read(OpenFile file, long offset, byte[] into) throws IOException {
    OpenFile.checkRead(offset, into, 0, into.length);
    long result = file.call(fd -> Jni.directRead(fd, offset, into, into.length));
    if (result == -Jni.ENODATA) {
      throw new EOFException(
          "Cannot read " + file + ": it ends before byte " + (offset + into.length));
    }
    if (result < 0) {
      throw new IOException("Cannot read " + file + " directly: " + NativeText.error(result));
    }
  }

  /**
   * Shows that reads in a writable folder really pass the page cache by. For journalled or
   * encrypted files ext4 takes {@code O_DIRECT}, and silently ignores it.
   */
  public static void probe(Path scratchFolder) throws IOException {
    byte[] written = new byte[PROBE_BYTES];
    ThreadLocalRandom.current().nextBytes(written);
    byte[] found = new byte[PROBE_BYTES];
    Path scratch = Files.createTempFile(scratchFolder, ".headway-probe-", "");
    try (FileOutputStream out = new FileOutputStream(scratch.toFile());
        OpenFile file = OpenFile.open(scratch)) {
      out.write(written);
      out.getFD().sync();
      file.evict();
      read(file, 0, found);
      if (file.cachedBytes(0, PROBE_BYTES) > 0) {
        throw new IOException("a direct read of a new file went through the page cache");
      }
    } finally {
      Files.deleteIfExists(scratch);
    }
    if (!Arrays.equals(written, found)) {
      throw new IOException("a direct read of a new file returned other bytes");
    }
  }
}
