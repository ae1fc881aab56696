package dev.headway.client.internal.hooks;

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
  private static final ThreadLocal<Choice> CHOICE = ThreadLocal.withInitial(Choice::new);

  private ShortCircuitHooks() {}

  /** The {@code maxVersion} to send with a request for descriptors. */
  public static int request(int maxVersion) {
    return maxVersion
        | ShortCircuit.CACHED_ONLY
        | (ClientHooks.isInHighScope() ? ShortCircuit.HIGH : 0);
  }

  /** What Hadoop is to keep of the block's and the {@code .meta} file's streams, in that order. */
  public static FileInputStream[] received(FileInputStream data, FileInputStream meta)
      throws IOException {
    return ShortCircuit.isScheduled(meta)
        ? new FileInputStream[] {new ScheduledFile(data), new ScheduledFile(meta)}
        : new FileInputStream[] {data, meta};
  }

  /** Says whether this thread is in a zero-copy read that would fail without a descriptor. */
  public static void setMapping(boolean mapping) {
    CHOICE.get().mapping = mapping;
  }

  static boolean isMapping() {
    return CHOICE.get().mapping;
  }

  /** Called as Hadoop begins to look for a local reader for a range of a block. */
  public static void choosing(long offset, long length) {
    Choice choice = CHOICE.get();
    choice.offset = Math.max(0, offset);
    choice.length = length;
    choice.refused = false;
  }

  /**
   * Decides about the reader that Hadoop has made, and returns how much it may read at once.
   *
   * @param pinned whether the centralized cache holds the block, whose checksums are then not read
   * @param unbuffered whether it reads just what it is asked for, straight into the caller's buffer
   * @param checksumBytes what it reads of the {@code .meta} file for each chunk; 0 if nothing
   * @param aheadBytes how much it would read at once, whatever it is asked for
   */
  public static int made(
      FileInputStream data,
      FileInputStream meta,
      boolean pinned,
      boolean unbuffered,
      int chunkBytes,
      int checksumBytes,
      int aheadBytes) {
    Choice choice = CHOICE.get();
    if (pinned || choice.mapping || chunkBytes <= 0 || !(data instanceof ScheduledFile)) {
      return aheadBytes;
    }
    ScheduledFile block = (ScheduledFile) data;
    if (unbuffered) {
      choice.refused = !block.findsData(choice.offset, choice.length, choice.length);
      return aheadBytes;
    }
    long firstChunk = choice.offset / chunkBytes;
    // One byte more than is asked for, as Hadoop refills a buffer that a read has just emptied.
    long chunks = (choice.offset + choice.length) / chunkBytes + 1 - firstChunk;
    int fillBytes = (int) Math.min(aheadBytes, chunks * chunkBytes);
    if (fillBytes < chunks * chunkBytes) {
      chunks += fillBytes / chunkBytes;
    }
    // The last page may be one that only the buffer wants, and no read should wait for that.
    choice.refused =
        !block.findsData(firstChunk * chunkBytes, chunks * chunkBytes, choice.length)
            || !block.finds((firstChunk + chunks) * chunkBytes - 1, 1)
            || !((ScheduledFile) meta)
                .finds(META_HEADER_BYTES + firstChunk * checksumBytes, chunks * checksumBytes);
    return fillBytes;
  }

  /** Closes the reader that was just made if it would go to a scheduled disk. */
  public static boolean isRefused(@Nullable Closeable made) throws IOException {
    if (made == null || !CHOICE.get().refused) {
      return false;
    }
    made.close();
    return true;
  }

  /** What a thread wants a reader for. */
  private static final class Choice {
    private long offset;
    private long length;
    private boolean mapping;
    private boolean refused;
  }
}
