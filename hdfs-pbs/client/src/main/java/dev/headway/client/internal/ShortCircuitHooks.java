package dev.headway.client.internal;

import dev.headway.disk.NativeLibrary;
import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client's short-circuit reads of scheduled disks to what is in the page cache. Any other
 * read goes through the DataNode, with its tag. Like {@link ClientHooks}, it links against no
 * Hadoop class.
 */
public final class ShortCircuitHooks {
  private static final int META_HEADER_BYTES = 7;

  /** The reader that this thread has just made. */
  private static final ThreadLocal<@Nullable Reader> MADE = new ThreadLocal<>();

  /** Whether this process cannot see what is cached, and so must not promise to look. */
  private static volatile boolean blind;

  private ShortCircuitHooks() {}

  /** The {@code maxVersion} to send with a request for descriptors. */
  public static int request(int maxVersion) {
    return blind
        ? maxVersion
        : maxVersion
            | ShortCircuit.CACHED_ONLY
            | (ClientHooks.isInHighScope() ? ShortCircuit.HIGH : 0);
  }

  /**
   * Notes a new reader for {@link #isRefused}.
   *
   * @param checksumBytes what it reads of the {@code .meta} file for each chunk; 0 if nothing
   * @param aheadBytes how far it may read past what it is asked for
   */
  public static void made(
      FileInputStream data,
      FileInputStream meta,
      int chunkBytes,
      int checksumBytes,
      int aheadBytes) {
    MADE.set(new Reader(data, meta, Math.max(1, chunkBytes), checksumBytes, aheadBytes));
  }

  /** Closes the reader that was just made if this range would take it to a scheduled disk. */
  public static boolean isRefused(@Nullable Closeable made, long offset, long length)
      throws IOException {
    Reader reader = MADE.get();
    MADE.set(null);
    if (made == null
        || reader == null
        || !ShortCircuit.isScheduled(reader.meta)
        || isCached(reader, offset, length)) {
      return false;
    }
    made.close();
    return true;
  }

  private static boolean isCached(Reader reader, long offset, long length) {
    try {
      return !blind && Probe.covers(reader, offset, length);
    } catch (IOException | LinkageError e) {
      blind = true;
      Notices.once("all reads of scheduled disks go through the DataNode: " + e.getMessage());
      return false;
    }
  }

  /** Apart, so that a client that meets no scheduled disk never loads the native library. */
  private static final class Probe {
    private static volatile boolean loaded;

    static boolean covers(Reader reader, long offset, long length) throws IOException {
      if (!loaded) {
        NativeLibrary.load(null);
        loaded = true;
      }
      long firstChunk = offset / reader.chunkBytes;
      long chunks = (offset + length + reader.aheadBytes - 1) / reader.chunkBytes + 1 - firstChunk;
      return OpenFile.isCached(
              reader.data.getFD(), firstChunk * reader.chunkBytes, chunks * reader.chunkBytes)
          && (reader.checksumBytes == 0
              || OpenFile.isCached(
                  reader.meta.getFD(),
                  META_HEADER_BYTES + firstChunk * reader.checksumBytes,
                  chunks * reader.checksumBytes));
    }
  }

  private static final class Reader {
    private final FileInputStream data;
    private final FileInputStream meta;
    private final int chunkBytes;
    private final int checksumBytes;
    private final int aheadBytes;

    Reader(
        FileInputStream data,
        FileInputStream meta,
        int chunkBytes,
        int checksumBytes,
        int aheadBytes) {
      this.data = data;
      this.meta = meta;
      this.chunkBytes = chunkBytes;
      this.checksumBytes = checksumBytes;
      this.aheadBytes = aheadBytes;
    }
  }
}
