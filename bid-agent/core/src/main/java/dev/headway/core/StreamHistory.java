package dev.headway.core;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Remembers how far clients have read in sequence, so that a stream outlives a request.
 *
 * <p>A request that starts where one of the same client's ended continues its run; a RegionServer
 * is one client with many runs in a block. So does a long request at the start of a block, once for
 * each block that the client has lately read to the end: without that, every block of a big file
 * would begin with a series of small reads.
 */
public final class StreamHistory {
  static final int MOST_CLIENTS = 4096;

  private static final int MOST_BLOCK_ENDS = 64;
  private static final long BLOCK_END_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(60);

  private final RequestEnds runs = new RequestEnds();
  private final Map<String, BlockEnds> blockEnds = leastRecentlyUsed();

  /** Hands a run on to the request that continues it at this offset; 0 if there is none. */
  public long claimRun(String client, long blockId, long offset, long nowNanos) {
    return runs.claim(client, blockId, offset, nowNanos);
  }

  /** Notes where a request ended, and the length of its stream's run up to there. */
  public void rememberRun(
      String client, long blockId, long endOffset, long runBytes, long nowNanos) {
    runs.remember(client, blockId, endOffset, runBytes, nowNanos);
  }

  /** Notes that a long request read its block to the end. */
  public void rememberBlockEnd(String client, long runBytes, long nowNanos) {
    BlockEnds ends = blockEnds.computeIfAbsent(client, name -> new BlockEnds());
    ends.count = Math.min(MOST_BLOCK_ENDS, (ends.isRecent(nowNanos) ? ends.count : 0) + 1);
    ends.runBytes = runBytes;
    ends.atNanos = nowNanos;
  }

  /** Hands the run of a block that was read to its end on to the next block; 0 if there is none. */
  public long claimBlockEnd(String client, long nowNanos) {
    BlockEnds ends = blockEnds.get(client);
    if (ends == null || ends.count == 0 || !ends.isRecent(nowNanos)) {
      return 0;
    }
    ends.count--;
    return ends.runBytes;
  }

  private static Map<String, BlockEnds> leastRecentlyUsed() {
    return new LinkedHashMap<String, BlockEnds>(16, 0.75f, true) {
      private static final long serialVersionUID = 1L;

      @Override
      protected boolean removeEldestEntry(Map.Entry<String, BlockEnds> eldest) {
        return size() > MOST_CLIENTS;
      }
    };
  }

  private static final class BlockEnds {
    private int count;
    private long runBytes;
    private long atNanos;

    boolean isRecent(long nowNanos) {
      return nowNanos - atNanos < BLOCK_END_MEMORY_NANOS;
    }
  }
}
