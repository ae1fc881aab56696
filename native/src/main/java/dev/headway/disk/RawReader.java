package dev.headway.disk;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one filesystem straight from its SATA drive, as high-priority NCQ commands.
 * The reads pass the page cache and the kernel's I/O scheduler by. Thread-safe.
 */
public final class RawReader implements Closeable {
  /** Too large to be stored inline, and not a whole number of sectors. */
  private static final int PROBE_BYTES = (64 << 10) + 123;

  private final Handle handle;

  private RawReader(long raw, Path folder) {
    this.handle = new Handle(raw, "The raw reader of " + folder, Jni::rawClose);
  }

  /**
   * Checks the filesystem, the disk and its controller, and sends IDENTIFY, which drains the
   * drive's queue. Call {@link #probe} before trusting the result.
   *
   * @param rawDevice where commands go; null for the disk that sysfs names. A device node must lead
   *     to that same disk; a regular file that answers SG_IO is taken on the caller's word
   * @param force go on even if the drive does not advertise priority, or its controller is not
   *     known to queue the commands; skips no check that guards the bytes
   * @throws IOException saying why this folder cannot be read raw, and what to do
   */
  public static RawReader open(Path folder, @Nullable Path rawDevice, boolean force)
      throws IOException {
    NativeLibrary.requireLoaded();
    long[] raw = new long[1];
    byte[] reason = NativeText.buffer();
    byte[] device = rawDevice == null ? new byte[0] : NativeText.of(rawDevice);
    if (Jni.rawOpen(NativeText.of(folder), device, force, raw, reason) < 0) {
      String through = rawDevice == null ? "" : " through " + rawDevice;
      throw new IOException(
          "Cannot read " + folder + " raw" + through + ": " + NativeText.read(reason));
    }
    return new RawReader(raw[0], folder);
  }

  /**
   * Reads a range of at most 16 MiB and 256 extents. A failure leaves the array untouched.
   *
   * @return the number of commands sent
   * @throws NotRawException if the range has to be read the ordinary way
   * @throws FailedCommandException if a command failed
   */
  public int read(OpenFile file, long offset, byte[] into, int at, int length) throws IOException {
    OpenFile.checkRead(offset, into, at, length);
    if (file.isBorrowed()) {
      throw new NotRawException("the file's descriptor is shared");
    }
    byte[] reason = NativeText.buffer();
    long result;
    long raw = handle.acquire();
    try {
      result = file.call(fd -> Jni.rawRead(raw, fd, offset, into, at, length, reason));
    } finally {
      handle.release();
    }
    if (result == -Jni.ENOTRAW) {
      throw new NotRawException(NativeText.read(reason));
    }
    if (result < 0) {
      throw new FailedCommandException("Cannot read " + file + " raw: " + NativeText.read(reason));
    }
    return (int) result;
  }

  /**
   * Shows that commands reach the right place: writes a small random file, reads it raw, compares,
   * and removes it.
   *
   * @param scratchFolder a writable folder on this reader's filesystem
   */
  public void probe(Path scratchFolder) throws IOException {
    probe(scratchFolder, (file, into) -> read(file, 0, into, 0, into.length));
  }

  static void probe(Path scratchFolder, WholeFileRead read) throws IOException {
    byte[] written = new byte[PROBE_BYTES];
    ThreadLocalRandom.current().nextBytes(written);
    byte[] found = new byte[PROBE_BYTES];
    Path scratch = Files.createTempFile(scratchFolder, ".headway-probe-", "");
    try (FileOutputStream out = new FileOutputStream(scratch.toFile());
        OpenFile file = OpenFile.open(scratch)) {
      out.write(written);
      out.getFD().sync();
      file.evict();
      read.fill(file, found);
    } catch (NotRawException e) {
      throw new IOException(
          "Cannot read a new file in " + scratchFolder + " raw: " + e.getMessage(), e);
    } finally {
      Files.deleteIfExists(scratch);
    }
    if (!Arrays.equals(written, found)) {
      throw new IOException(
          "A raw read of a new file returned other bytes, so the commands do not reach the disk"
              + " under "
              + scratchFolder
              + "; name the right raw device, or use the kernel or plain read path");
    }
  }

  /** Reads that are under way finish first, in their own threads; later ones fail. */
  @Override
  public void close() {
    handle.close();
  }

  /** The read that a probe tries out. */
  interface WholeFileRead {
    void fill(OpenFile file, byte[] into) throws IOException;
  }
}
