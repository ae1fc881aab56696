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
  static final int MOST_ENTRIES = 4096;

  /** HBase's reads overlap by a block header, and scans skip a little. */
  private static final long NEAR_BYTES = 4096;

  private static final long RUN_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int MOST_BLOCK_ENDS = 64;
  private static final long BLOCK_END_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(60);

  private final Map<Place, Run> runs = leastRecentlyUsed();
  private final Map<String, BlockEnds> blockEnds = leastRecentlyUsed();

  /** Hands a run on to the request that continues it at this offset; 0 if there is none. */
  public long claimRun(String client, long blockId, long offset, long nowNanos) {
    for (long near = offset - NEAR_BYTES; near <= offset + NEAR_BYTES; near += NEAR_BYTES) {
      Run run = runs.remove(new Place(client, blockId, near));
      if (run != null && nowNanos - run.atNanos < RUN_MEMORY_NANOS) {
        return run.bytes;
      }
    }
    return 0;
  }

  /** Notes where a request ended, and the length of its stream's run up to there. */
  public void rememberRun(
      String client, long blockId, long endOffset, long runBytes, long nowNanos) {
    runs.put(new Place(client, blockId, endOffset), new Run(runBytes, nowNanos));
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

  private static <K, V> Map<K, V> leastRecentlyUsed() {
    return new LinkedHashMap<K, V>(16, 0.75f, true) {
      private static final long serialVersionUID = 1L;

      @Override
      protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > MOST_ENTRIES;
      }
    };
  }

  private static final class Place {
    private final String client;
    private final long blockId;
    private final long area;

    Place(String client, long blockId, long offset) {
      this.area = Math.floorDiv(offset, NEAR_BYTES);
      this.client = client;
      this.blockId = blockId;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Place
          && ((Place) other).blockId == blockId
          && ((Place) other).area == area
          && ((Place) other).client.equals(client);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * client.hashCode() + Long.hashCode(blockId)) + Long.hashCode(area);
    }
  }

  private static final class Run {
    private final long bytes;
    private final long atNanos;

    Run(long bytes, long atNanos) {
      this.bytes = bytes;
      this.atNanos = atNanos;
    }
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
