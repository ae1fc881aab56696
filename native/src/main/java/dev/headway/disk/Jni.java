package dev.headway.disk;

import java.io.FileDescriptor;
import java.nio.ByteBuffer;

/**
 * The functions of {@code headway.h}. Failures are negative error numbers, and nothing is checked:
 * callers keep descriptors open and indexes within their arrays.
 *
 * <p>The Makefile compiles this file alone to get the C header, so it imports only the JDK.
 */
final class Jni {
  static final int EPERM = 1;
  static final int ENOENT = 2;
  static final int EACCES = 13;
  static final int ENODATA = 61;
  static final int ETIMEDOUT = 110;
  static final int ENOTRAW = 124;
  static final int MESSAGE_BYTES = 2048;

  private Jni() {}

  static native void describe(int error, byte[] into);

  static native int open(byte[] path);

  static native int number(FileDescriptor descriptor);

  static native int reopen(int fd);

  static native int dup(int fd);

  static native void close(int fd);

  static native long size(int fd);

  static native long modified(int fd);

  static native long links(int fd);

  /** {@code into} gets the three fields of each {@code hw_extent}. */
  static native int extents(int fd, long offset, long[] into);

  static native int read(int fd, long offset, byte[] into, int at, int length);

  static native int sync(int fd);

  static native int directOpen(byte[] path);

  static native long address(ByteBuffer direct);

  static native int directWrite(int fd, long offset, ByteBuffer direct, int length);

  static native int directRead(int fd, long offset, byte[] into, int length);

  static native long cachedPrefix(int fd, long offset, long length);

  static native boolean probesByMapping();

  static native int stopReadahead(int fd);

  static native int peek(int fd, long offset, long length);

  static native long readLimit(int fd);

  static native int startRead(int fd, long offset, long length, long limit);

  static native int awaitRead(int fd, long offset, long length, long limit);

  static native int startWriteback(int fd, long offset, long length);

  static native int awaitWriteback(int fd, long offset, long length);

  static native int evict(int fd, long offset, long length);

  static native int getPriority();

  static native int setPriority(int value);

  static native int priorityOf(int pid);

  /** {@code into} gets the four fields of {@code hw_usage}. */
  static native int entryUsage(byte[] path, long[] into);

  static native long processBytes(boolean written);

  static native long threadReadBytes();

  /** An empty {@code device} means the disk that sysfs names. */
  static native int rawOpen(
      byte[] folder, byte[] device, boolean force, long[] handle, byte[] reason);

  static native int rawRead(
      long handle, int fd, long offset, byte[] into, int at, int length, byte[] reason);

  static native void rawClose(long handle);

  static native int plainFilesystem(int fd, byte[] reason);

  static native int plainRange(int fd, long offset, long length);

  static native long position(int fd);

  static native long device(int fd);

  static native int socket(byte[] name, boolean listens);

  static native int accept(int fd);

  static native void shutdown(int fd);

  static native int send(int fd, byte[] message, int passed);

  /** {@code into} has room for {@link #MESSAGE_BYTES}. */
  static native int receive(int fd, byte[] into, int millis, int[] passed);

  static native long peer(int fd);

  static native long ownUser();

  static native void userName(long uid, byte[] into);
}
