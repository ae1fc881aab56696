package dev.headway.bench.host;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The system calls on a file that Java lacks, for 64-bit Linux. */
public final class LinuxFile {
  private static final int READ_ONLY = 0;
  private static final int WRITE_ONLY = 1;
  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int PROT_READ = 1;
  private static final int MAP_SHARED = 1;
  private static final int MAP_POPULATE = 0x8000;
  private static final int FADV_DONTNEED = 4;
  private static final long FS_IOC_FIEMAP = 0xc020660bL;
  private static final int FIEMAP_BYTES = 32;
  private static final int FIEMAP_EXTENT_BYTES = 56;

  private interface Libc extends Library {
    int open(String path, int flags) throws LastErrorException;

    int close(int fd);

    int syncfs(int fd) throws LastErrorException;

    int fallocate(int fd, int mode, long offset, long length) throws LastErrorException;

    int ioctl(int fd, long request, Pointer argument) throws LastErrorException;

    Pointer mmap(@Nullable Pointer at, long length, int access, int flags, int fd, long offset)
        throws LastErrorException;

    int mincore(Pointer at, long length, byte[] resident) throws LastErrorException;

    int mlock(Pointer at, long length);

    int munmap(Pointer at, long length);

    int getpagesize();
  }

  /**
   * What the page cache holds of some files.
   *
   * @param runs stretches of adjacent pages; each took at least one disk command to read
   */
  public record Cached(long bytes, long runs) {
    /** Nothing. */
    public static final Cached NONE = new Cached(0, 0);

    /** The sum of both. */
    public Cached plus(Cached other) {
      return new Cached(bytes + other.bytes, runs + other.runs);
    }
  }

  /** A stretch of a file, by its place on the filesystem's device. */
  public record Extent(long startBytes, long bytes) {}

  private static final Libc LIBC = Native.load("c", Libc.class);

  private LinuxFile() {}

  /** Drops the file's clean pages from the page cache. */
  public static void evict(Path file) throws IOException {
    Function advise = Function.getFunction("c", "posix_fadvise");
    int error =
        call(file, READ_ONLY, fd -> advise.invokeInt(new Object[] {fd, 0L, 0L, FADV_DONTNEED}));
    if (error != 0) {
      throw new IOException("cannot evict " + file + " from the page cache: error " + error);
    }
  }

  /**
   * Reads a file that is not empty into the page cache, and locks it there until the result is
   * closed. A user who may not lock that much only maps it, which the kernel may still reclaim.
   */
  public static Closeable hold(Path file) throws IOException {
    long length = Files.size(file);
    int flags = MAP_SHARED | MAP_POPULATE;
    Pointer mapping = call(file, READ_ONLY, fd -> LIBC.mmap(null, length, PROT_READ, flags, fd, 0));
    LIBC.mlock(mapping, length);
    return Teardown.of(() -> LIBC.munmap(mapping, length));
  }

  /** What the page cache holds of a file that this user owns. */
  public static Cached cached(Path file) throws IOException {
    long length = Files.size(file);
    if (length == 0) {
      return Cached.NONE;
    }
    int pageBytes = LIBC.getpagesize();
    byte[] resident = new byte[Math.toIntExact((length + pageBytes - 1) / pageBytes)];
    call(
        file,
        READ_ONLY,
        fd -> {
          Pointer mapping = LIBC.mmap(null, length, PROT_READ, MAP_SHARED, fd, 0);
          try {
            return LIBC.mincore(mapping, length, resident);
          } finally {
            LIBC.munmap(mapping, length);
          }
        });
    long pages = 0;
    long runs = 0;
    int previous = 0;
    for (byte page : resident) {
      int present = page & 1;
      pages += present;
      runs += present & ~previous;
      previous = present;
    }
    return new Cached(pages * pageBytes, runs);
  }

  /** Writes out everything that is dirty on the filesystem that holds this path. */
  public static void syncFilesystem(Path path) throws IOException {
    call(path, READ_ONLY, LIBC::syncfs);
  }

  /** Makes a new file that takes up space on the disk, without writing to that space. */
  public static void reserve(Path file, long bytes) throws IOException {
    call(Files.createFile(file), WRITE_ONLY, fd -> LIBC.fallocate(fd, 0, 0, bytes));
  }

  /** Where a written-out file lies, from its start to its end. */
  public static List<Extent> extents(Path file) throws IOException {
    List<Extent> extents = new ArrayList<>();
    try (Memory map = new Memory(FIEMAP_BYTES + FIEMAP_EXTENT_BYTES)) {
      for (long offset = 0; ; ) {
        map.clear();
        map.setLong(0, offset); // fm_start
        map.setLong(8, Long.MAX_VALUE - offset); // fm_length
        map.setInt(24, 1); // fm_extent_count
        call(file, READ_ONLY, fd -> LIBC.ioctl(fd, FS_IOC_FIEMAP, map));
        if (map.getInt(20) == 0) { // fm_mapped_extents
          return extents;
        }
        long length = map.getLong(FIEMAP_BYTES + 16); // fe_length
        extents.add(new Extent(map.getLong(FIEMAP_BYTES + 8), length)); // fe_physical
        offset = map.getLong(FIEMAP_BYTES) + length; // fe_logical
      }
    }
  }

  private static <T> T call(Path path, int access, IntFunction<T> call) throws IOException {
    try {
      int fd = LIBC.open(path.toString(), access | CLOSE_ON_EXEC);
      try {
        return call.apply(fd);
      } finally {
        LIBC.close(fd);
      }
    } catch (LastErrorException e) {
      throw new IOException(path + ": " + e.getMessage(), e);
    }
  }
}
