package dev.headway.client.internal.hooks;

import dev.headway.client.internal.Notices;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.OpenFile;
import dev.headway.disk.PageSize;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * A DataNode's file on a scheduled disk, which tells a client whether a range is in the page cache.
 * Where it cannot tell, it says no. A client that has no such file never loads the native library.
 */
final class ScheduledFile extends FileInputStream {
  private static final long NO_NEIGHBOUR = -1;
  private static final boolean LOADED = load();

  /** Whether the kernel keeps its exact answer from this process, as it does from other users. */
  private static volatile boolean hidden;

  private volatile boolean readaheadStopped;

  /** Takes over a stream's descriptor. To close either is to close both. */
  ScheduledFile(FileInputStream received) throws IOException {
    super(received.getFD());
  }

  /**
   * Looks for a block's data, of which a read wants {@code wantedBytes}.
   *
   * <p>A peek may start reading the first page that it misses. If a read wants no other, the
   * DataNode would find it cached and give it no priority. So for such a read a neighbour goes
   * first, and takes the miss.
   */
  boolean findsData(long offset, long length, long wantedBytes) {
    long neighbour = offset < PageSize.BYTES ? PageSize.BYTES : offset - PageSize.BYTES;
    return finds(offset, length, wantedBytes > PageSize.BYTES ? NO_NEIGHBOUR : neighbour);
  }

  boolean finds(long offset, long length) {
    return length == 0 || finds(offset, length, NO_NEIGHBOUR);
  }

  private boolean finds(long offset, long length, long neighbour) {
    if (!LOADED) {
      return false;
    }
    try {
      FileDescriptor descriptor = getFD();
      if (!hidden) {
        try {
          return OpenFile.isCached(descriptor, offset, length);
        } catch (IOException notForThisUser) {
          hidden = true;
        }
      }
      if (!readaheadStopped) {
        OpenFile.stopReadahead(descriptor);
        readaheadStopped = true;
      }
      return (neighbour == NO_NEIGHBOUR || OpenFile.peek(descriptor, neighbour, 1))
          && OpenFile.peek(descriptor, offset, length);
    } catch (IOException e) {
      sayBlind(e);
      return false;
    }
  }

  private static boolean load() {
    try {
      NativeLibrary.load(null);
      return true;
    } catch (IOException | LinkageError e) {
      sayBlind(e);
      return false;
    }
  }

  private static void sayBlind(Throwable cause) {
    Notices.once("cached reads of scheduled disks go through the DataNode: " + cause.getMessage());
  }
}
