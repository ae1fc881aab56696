package dev.headway.yarn.local;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's file streams and channels call first, with their own arguments. The agent puts
 * this one class into the bootstrap loader, so it uses only the JDK.
 */
public abstract class FileCalls {
  /** The position of a call that has none of its own. */
  protected static final long CURRENT = Long.MIN_VALUE;

  /** The result of a transfer that is left to the JDK. */
  protected static final long NOT_TRANSFERRED = -1;

  private static volatile @Nullable FileCalls hearer;

  protected FileCalls() {}

  /** Has this object hear of all calls from now on. */
  protected final void listen() {
    hearer = this;
  }

  protected abstract void reading(FileDescriptor file, String path, long position, long length);

  protected abstract void writing(FileDescriptor file, String path);

  protected abstract long transferring(
      FileChannel channel,
      FileDescriptor file,
      String path,
      long position,
      long length,
      WritableByteChannel target)
      throws IOException;

  protected abstract void closing(FileDescriptor file, String path);

  public static void read(FileDescriptor file, @Nullable String path, byte @Nullable [] into) {
    read(file, path, into, 0, into == null ? 0 : into.length);
  }

  public static void read(
      FileDescriptor file, @Nullable String path, byte @Nullable [] into, int at, int length) {
    tellRead(file, path, CURRENT, length);
  }

  public static void read(FileDescriptor file, @Nullable String path, @Nullable ByteBuffer into) {
    read(file, path, into, CURRENT);
  }

  public static void read(
      FileDescriptor file, @Nullable String path, @Nullable ByteBuffer into, long position) {
    tellRead(file, path, position, into == null ? 0 : into.remaining());
  }

  private static void tellRead(
      FileDescriptor file, @Nullable String path, long position, int length) {
    FileCalls calls = hearer;
    if (calls != null && path != null && length > 0) {
      calls.reading(file, path, position, length);
    }
  }

  public static void write(FileDescriptor file, @Nullable String path) {
    FileCalls calls = hearer;
    if (calls != null && path != null) {
      calls.writing(file, path);
    }
  }

  /** A result that is not negative is the call's own. */
  public static long transferTo(
      FileChannel channel,
      FileDescriptor file,
      @Nullable String path,
      long position,
      long length,
      @Nullable WritableByteChannel target)
      throws IOException {
    FileCalls calls = hearer;
    return calls == null || path == null || target == null || position < 0 || length <= 0
        ? NOT_TRANSFERRED
        : calls.transferring(channel, file, path, position, length, target);
  }

  public static void close(FileDescriptor file, @Nullable String path) {
    FileCalls calls = hearer;
    if (calls != null && path != null) {
      calls.closing(file, path);
    }
  }
}
