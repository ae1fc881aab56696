package dev.headway.calibrate;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.headway.disk.OpenFile;
import dev.headway.disk.PageSize;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.random.RandomGenerator;

/**
 * A file of a few islands of data, far apart on the disk. Packed together they would need hardly a
 * seek, so the space between them is reserved for a moment, and given back before any is written.
 *
 * <p>The file has no name once it is open, so that nothing stays behind however the process ends.
 */
final class ScratchFile implements Closeable {
  private static final int MIB = 1 << 20;
  private static final int MOST_ISLANDS = 32;
  private static final long LEAST_ISLAND_BYTES = 16L * MIB;

  /** Under ext4's limit for a file. */
  private static final long MOST_SPAN_BYTES = 15L << 40;

  private static final int WRITE_ONLY = 1;
  private static final int PUNCH_HOLE_KEEPING_SIZE = 3;
  private static final int NOT_SUPPORTED = 95;

  private interface Libc extends Library {
    int open(String path, int flags) throws LastErrorException;

    int fallocate(int fd, int mode, long offset, long length) throws LastErrorException;

    int close(int fd);
  }

  final OpenFile file;
  final int islands;
  final long islandBytes;
  private long strideBytes;

  private ScratchFile(OpenFile file, long dataBytes) {
    this.file = file;
    this.islands = (int) Math.min(MOST_ISLANDS, dataBytes / LEAST_ISLAND_BYTES);
    this.islandBytes = dataBytes / islands / MIB * MIB;
    this.strideBytes = islandBytes;
  }

  /** Writes about {@code dataBytes}, spread over {@code spanBytes} if the filesystem can do so. */
  static ScratchFile write(Path folder, long dataBytes, long spanBytes, RandomGenerator random)
      throws IOException {
    Libc libc = libc();
    Path name = Files.createTempFile(folder, ".headway-calibrate-", "");
    ScratchFile scratch = null;
    int fd = -1;
    try (FileChannel channel = FileChannel.open(name, StandardOpenOption.WRITE)) {
      scratch = new ScratchFile(OpenFile.open(name), dataBytes);
      fd = libc.open(name.toString(), WRITE_ONLY);
      Files.delete(name);
      scratch.spread(libc, fd, Math.min(spanBytes, MOST_SPAN_BYTES));
      scratch.fill(channel, random);
      return scratch;
    } catch (IOException | LastErrorException e) {
      if (scratch != null) {
        scratch.close();
      }
      throw new IOException("cannot write a scratch file in " + folder + ": " + e.getMessage(), e);
    } finally {
      libc.close(fd);
      Files.deleteIfExists(name);
    }
  }

  /** Allocates another file in one step, so that it does not grow piece by piece into gaps. */
  static void reserve(Path name, long bytes) throws IOException {
    Libc libc = libc();
    int fd = -1;
    try {
      fd = libc.open(name.toString(), WRITE_ONLY);
      libc.fallocate(fd, 0, 0, bytes);
    } catch (LastErrorException e) {
      if (e.getErrorCode() != NOT_SUPPORTED) {
        throw new IOException("cannot make room for " + name + ": " + e.getMessage(), e);
      }
    } finally {
      libc.close(fd);
    }
  }

  long start(int island) {
    return island * strideBytes;
  }

  /** A page boundary in an island, with at least {@code lengthBytes} of the island after it. */
  long randomOffset(int island, int lengthBytes, RandomGenerator random) {
    return start(island)
        + random.nextLong((islandBytes - lengthBytes) / PageSize.BYTES) * PageSize.BYTES;
  }

  /** From the first island's start to the last one's end. */
  long spanBytes() {
    return start(islands - 1) + islandBytes;
  }

  @Override
  public void close() {
    file.close();
  }

  private static Libc libc() throws IOException {
    try {
      return Native.load("c", Libc.class);
    } catch (UnsatisfiedLinkError e) {
      throw new IOException(
          "cannot load JNA: set XDG_CACHE_HOME to a folder that is not noexec: " + e.getMessage(),
          e);
    }
  }

  private void spread(Libc libc, int fd, long spanBytes) {
    long stride = (spanBytes - islandBytes) / (islands - 1) / MIB * MIB;
    if (stride <= islandBytes) {
      return;
    }
    try {
      libc.fallocate(fd, 0, 0, (islands - 1) * stride + islandBytes);
    } catch (LastErrorException e) {
      if (e.getErrorCode() == NOT_SUPPORTED) {
        return;
      }
      throw e;
    }
    strideBytes = stride;
    for (int island = 0; island < islands - 1; island++) {
      libc.fallocate(
          fd, PUNCH_HOLE_KEEPING_SIZE, start(island) + islandBytes, stride - islandBytes);
    }
  }

  private void fill(FileChannel channel, RandomGenerator random) throws IOException {
    // Random, so that nothing below can compress it.
    byte[] bytes = new byte[MIB];
    for (int island = 0; island < islands; island++) {
      channel.position(start(island));
      for (long done = 0; done < islandBytes; done += MIB) {
        random.nextBytes(bytes);
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
          channel.write(rest);
        }
      }
      file.awaitWriteback(start(island), islandBytes);
      file.evict();
    }
    channel.force(true);
  }
}
