package dev.headway.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/**
 * An existing file that is written past the page cache, from a buffer of its own. One thread writes
 * at a time. Unlike a {@code FileChannel} it is deaf to interrupts, and works on Java 8.
 */
public final class DirectFile implements Closeable {
  /** Offsets and lengths are multiples of this, which suits any drive's sectors. */
  public static final int ALIGNMENT_BYTES = 4096;

  private final Handle handle;
  private final Path path;
  private final ByteBuffer buffer;

  private DirectFile(int fd, Path path, ByteBuffer buffer) {
    this.handle = new Handle(fd, path.toString(), value -> Jni.close((int) value));
    this.path = path;
    this.buffer = buffer;
  }

  /** Opens the file, for writes of up to {@code bufferBytes}. */
  public static DirectFile open(Path path, int bufferBytes) throws IOException {
    NativeLibrary.requireLoaded();
    ByteBuffer room = ByteBuffer.allocateDirect(bufferBytes + ALIGNMENT_BYTES);
    int start = (int) Math.floorMod(-Jni.address(room), (long) ALIGNMENT_BYTES);
    room.position(start).limit(start + bufferBytes);
    int fd = Jni.directOpen(NativeText.of(path));
    if (fd < 0) {
      throw new IOException("Cannot open " + path + " for writing: " + NativeText.error(fd));
    }
    return new DirectFile(fd, path, room.slice());
  }

  public Path path() {
    return path;
  }

  /** What {@link #write} takes its bytes from, whatever the position and the limit are. */
  public ByteBuffer buffer() {
    return buffer;
  }

  /** Returns when the drive has the buffer's first bytes, though perhaps only in its cache. */
  public void write(long offset, int length) throws IOException {
    if (offset < 0
        || length < 0
        || length > buffer.capacity()
        || (offset | length) % ALIGNMENT_BYTES != 0) {
      throw new IllegalArgumentException(
          length + " bytes at " + offset + " are not aligned, or do not fit the buffer");
    }
    call("write", fd -> Jni.directWrite(fd, offset, buffer, length));
  }

  /**
   * Why a write here may need a {@link #sync} even on a drive whose cache is power-safe; empty if
   * the filesystem writes in place, and {@link #isPlain} decides.
   */
  public Optional<String> whyNotInPlace() throws IOException {
    byte[] reason = NativeText.buffer();
    int result = query(fd -> Jni.plainFilesystem(fd, reason));
    // What follows the cause is advice on read paths.
    return result < 0 ? Optional.of(NativeText.read(reason).split(";", 2)[0]) : Optional.empty();
  }

  /** Whether the range is allocated, written, unshared and stored as it is. */
  public boolean isPlain(long offset, long length) throws IOException {
    return query(fd -> Jni.plainRange(fd, offset, length)) == 0;
  }

  /** Makes what was written durable. */
  public void sync() throws IOException {
    call("sync", Jni::sync);
  }

  /** A call that is under way finishes first, in its own thread; later ones fail. */
  @Override
  public void close() {
    handle.close();
  }

  private void call(String verb, IntUnaryOperator function) throws IOException {
    int result = query(function);
    if (result < 0) {
      throw new IOException("Cannot " + verb + " " + path + ": " + NativeText.error(result));
    }
  }

  private int query(IntUnaryOperator function) throws IOException {
    return (int) handle.call(function::applyAsInt);
  }
}
