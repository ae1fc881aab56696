package dev.headway.disk;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;

/**
 * A regular file, open for reading and for steering its pages in the page cache.
 *
 * <p>Thread-safe, and deaf to interrupts. Offsets and lengths are in bytes; a negative one is an
 * {@link IllegalArgumentException}, and a length of 0 is an empty range.
 */
public final class OpenFile implements Closeable {
  private static final long USUAL_READ_LIMIT_BYTES = 128 << 10;
  private static final String THEIRS = "a file that was passed in";

  private final Handle handle;
  private final String name;
  private final boolean borrowed;
  private volatile long readLimitBytes;

  OpenFile(int fd, String name, boolean borrowed) {
    this.handle = new Handle(fd, name, value -> Jni.close((int) value));
    this.name = name;
    this.borrowed = borrowed;
  }

  /**
   * Opens a file with the kernel's readahead off and, where allowed, without updating its atime.
   *
   * @throws FileNotFoundException if there is no such file
   */
  public static OpenFile open(Path path) throws IOException {
    NativeLibrary.requireLoaded();
    int fd = Jni.open(NativeText.of(path));
    if (fd < 0) {
      String message = "Cannot open " + path + " as a regular file: " + NativeText.error(fd);
      throw fd == -Jni.ENOENT ? new FileNotFoundException(message) : new IOException(message);
    }
    return new OpenFile(fd, path.toString(), false);
  }

  /**
   * Opens the file behind a descriptor, even if it was renamed or removed. The descriptor must stay
   * open during this call, and is not affected.
   *
   * <p>The file is opened anew, as by {@link #open}. If this process may not do that, the
   * descriptor is duplicated; {@link #awaitWriteback} and raw reads are then refused, as they could
   * take a write error away from its owner.
   */
  public static OpenFile dup(FileDescriptor descriptor) throws IOException {
    NativeLibrary.requireLoaded();
    if (!descriptor.valid()) {
      throw new IOException("Cannot duplicate a descriptor that is closed");
    }
    int theirs = Jni.number(descriptor);
    int fd = Jni.reopen(theirs);
    boolean borrowed = fd < 0;
    if (borrowed) {
      fd = Jni.dup(theirs);
    }
    String name = "the file of descriptor " + theirs;
    if (fd < 0) {
      throw new IOException("Cannot open " + name + " as a regular file: " + NativeText.error(fd));
    }
    return new OpenFile(fd, name, borrowed);
  }

  /**
   * Whether a range of the file behind a descriptor is in the page cache, as by {@link
   * #cachedBytes}. The descriptor must stay open during this call.
   */
  public static boolean isCached(FileDescriptor descriptor, long offset, long length)
      throws IOException {
    return cachedBytes(descriptor, offset, length) == length;
  }

  /** The same, as the length of the range's prefix that is. */
  public static long cachedBytes(FileDescriptor descriptor, long offset, long length)
      throws IOException {
    NativeLibrary.requireLoaded();
    checkRange(offset, length);
    long result = Jni.cachedPrefix(Jni.number(descriptor), offset, length);
    return checkProbe(THEIRS, result);
  }

  /** Whether those two have turned out to be costly, as they are without {@code cachestat}. */
  public static boolean probesByMapping() throws IOException {
    NativeLibrary.requireLoaded();
    return Jni.probesByMapping();
  }

  /** The size of the file behind a descriptor, which must stay open during this call. */
  public static long sizeBytes(FileDescriptor descriptor) throws IOException {
    NativeLibrary.requireLoaded();
    return check("examine", THEIRS, Jni.size(Jni.number(descriptor)));
  }

  /** Turns the kernel's readahead off for a descriptor, which must stay open during this call. */
  public static void stopReadahead(FileDescriptor descriptor) throws IOException {
    NativeLibrary.requireLoaded();
    long result = Jni.stopReadahead(Jni.number(descriptor));
    check("stop readahead for", THEIRS, result);
  }

  /**
   * Like {@link #isCached}, but for any user, and with three costs: a range of over four pages is
   * only sampled, the first page that is missing may be read, and the descriptor needs {@link
   * #stopReadahead} first.
   */
  public static boolean peek(FileDescriptor descriptor, long offset, long length)
      throws IOException {
    NativeLibrary.requireLoaded();
    checkRange(offset, length);
    long result = Jni.peek(Jni.number(descriptor), offset, length);
    return check("probe the cache for", THEIRS, result) == 1;
  }

  /** Where a descriptor, which must stay open during this call, reads or writes next. */
  public static long position(FileDescriptor descriptor) throws IOException {
    NativeLibrary.requireLoaded();
    return check("examine", THEIRS, Jni.position(Jni.number(descriptor)));
  }

  /** The number of the device, such as {@code 8:1}, of a descriptor's filesystem. */
  public static String device(FileDescriptor descriptor) throws IOException {
    NativeLibrary.requireLoaded();
    return deviceText(check("examine", THEIRS, Jni.device(Jni.number(descriptor))));
  }

  /** The same for this file. */
  public String device() throws IOException {
    return deviceText(check("examine", call(Jni::device)));
  }

  private static String deviceText(long number) {
    return (number >>> Integer.SIZE) + ":" + (int) number;
  }

  /** As {@link #peek(FileDescriptor, long, long)}. */
  public boolean peek(long offset, long length) throws IOException {
    checkRange(offset, length);
    return check("probe the cache for", call(fd -> Jni.peek(fd, offset, length))) == 1;
  }

  /** The file's size now. */
  public long sizeBytes() throws IOException {
    return check("examine", call(Jni::size));
  }

  /**
   * Where the file lies from this offset on; {@link Extents#NONE} if its filesystem cannot tell.
   */
  public Extents extents(long offset) throws IOException {
    checkRange(offset, 0);
    long[] fields = new long[Extents.MOST * Extents.FIELDS];
    int count = (int) call(fd -> Jni.extents(fd, offset, fields));
    return count < 0 ? Extents.NONE : new Extents(offset, fields, count);
  }

  /** When the file's bytes last changed, in nanoseconds since 1970. The clock moves in ticks. */
  public long modifiedNanos() throws IOException {
    return check("examine", call(Jni::modified));
  }

  /** Whether the file's last name has been removed. */
  public boolean isUnlinked() throws IOException {
    return check("examine", call(Jni::links)) == 0;
  }

  /**
   * The length of the range's prefix that is in the page cache. What lies past the end of the file
   * counts as cached, and so may a page whose read is under way. Never starts I/O.
   *
   * @throws IOException also if the kernel hides the answer from this process
   */
  public long cachedBytes(long offset, long length) throws IOException {
    checkRange(offset, length);
    return checkProbe(name, call(fd -> Jni.cachedPrefix(fd, offset, length)));
  }

  /**
   * Submits reads for the pages of the range, and no others, at the calling thread's I/O priority.
   * Does not wait for the data, but may for the file's extents or for room in the disk's queue.
   */
  public void startRead(long offset, long length) throws IOException {
    checkRange(offset, length);
    long limit = readLimitBytes(length);
    check("start reading", call(fd -> Jni.startRead(fd, offset, length, limit)));
  }

  /**
   * Returns when the range, as far as the file goes, is up to date in the page cache, reading it if
   * need be. Reads nothing beyond it, unless another reader left a readahead marker inside it.
   */
  public void awaitRead(long offset, long length) throws IOException {
    checkRange(offset, length);
    long limit = readLimitBytes(length);
    check("read", call(fd -> Jni.awaitRead(fd, offset, length, limit)));
  }

  /** Submits writes for the range's dirty pages, without waiting for them. */
  public void startWriteback(long offset, long length) throws IOException {
    checkRange(offset, length);
    check("start writing back", call(fd -> Jni.startWriteback(fd, offset, length)));
  }

  /** Writes the range's dirty pages and waits for them. This is no fsync: nothing is durable. */
  public void awaitWriteback(long offset, long length) throws IOException {
    checkRange(offset, length);
    if (borrowed) {
      throw new IOException(
          "Cannot wait for writeback of " + name + " on a shared descriptor; open it by its path");
    }
    check("write back", call(fd -> Jni.awaitWriteback(fd, offset, length)));
  }

  /** Makes the file's bytes and its length durable. A failure is reported only once. */
  public void sync() throws IOException {
    if (borrowed) {
      throw new IOException("Cannot sync " + name + " on a shared descriptor; open it by its path");
    }
    check("sync", call(Jni::sync));
  }

  /** Drops the file's clean pages from the page cache, and starts writing its dirty ones. */
  public void evict() throws IOException {
    evict(0, Long.MAX_VALUE);
  }

  /** As {@link #evict()}, for the pages that lie wholly within a range. */
  public void evict(long offset, long length) throws IOException {
    checkRange(offset, length);
    check("evict", call(fd -> Jni.evict(fd, offset, length)));
  }

  /**
   * Reads the range through the page cache.
   *
   * @throws EOFException if the file ends first
   */
  public void readFully(long offset, byte[] into, int at, int length) throws IOException {
    checkRead(offset, into, at, length);
    long result = call(fd -> Jni.read(fd, offset, into, at, length));
    if (result == -Jni.ENODATA) {
      throw new EOFException("Cannot read " + name + ": it ends before byte " + (offset + length));
    }
    check("read", result);
  }

  /** Calls that are under way finish first, in their own threads; later ones fail. */
  @Override
  public void close() {
    handle.close();
  }

  /** Closes the file while others use it. Their calls throw {@link NoDescriptorException}. */
  public void recall() {
    handle.recall();
  }

  @Override
  public String toString() {
    return name;
  }

  boolean isBorrowed() {
    return borrowed;
  }

  /** Runs a native function on the descriptor, which stays open meanwhile. */
  long call(IntToLongFunction function) throws IOException {
    return handle.call(function);
  }

  static void checkRead(long offset, byte[] into, int at, int length) {
    checkRange(offset, length);
    if (at < 0 || length > into.length - at) {
      throw new IndexOutOfBoundsException(
          length + " bytes at index " + at + " do not fit an array of " + into.length);
    }
  }

  private static void checkRange(long offset, long length) {
    if (offset < 0 || length < 0 || length > Long.MAX_VALUE - offset) {
      throw new IllegalArgumentException(
          "Offset " + offset + " and length " + length + " are not a range of a file");
    }
  }

  /** Asking sysfs costs more than the rest of a small read, which any disk takes in one piece. */
  private long readLimitBytes(long length) throws IOException {
    if (length <= USUAL_READ_LIMIT_BYTES - PageSize.BYTES) {
      return USUAL_READ_LIMIT_BYTES;
    }
    if (readLimitBytes == 0) {
      readLimitBytes = check("examine", call(Jni::readLimit));
    }
    return readLimitBytes;
  }

  private static long checkProbe(String name, long result) throws IOException {
    if (result == -Jni.EPERM) {
      throw new IOException(
          "Cannot tell what is cached of "
              + name
              + ": the kernel tells only a user who owns the file or may write it");
    }
    return check("probe the cache for", name, result);
  }

  private long check(String verb, long result) throws IOException {
    return check(verb, name, result);
  }

  private static long check(String verb, String name, long result) throws IOException {
    if (result < 0) {
      throw new IOException("Cannot " + verb + " " + name + ": " + NativeText.error(result));
    }
    return result;
  }
}
