package dev.headway.core.stream;

import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Carries a reader's run from the end of one block to the start of its next, which may be on any
 * disk. Without that, every block of a big file would begin with a series of small reads.
 */
public final class FinishedBlocks {
  static final int MOST_CLIENTS = 4096;

  private static final int MOST_BLOCKS = 64;
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(60);

  private final Map<String, Ends> byClient = new RecentlyUsed<>(MOST_CLIENTS);

  /** Notes that a long request read its block to the end. */
  public void add(String client, long runBytes, long nowNanos) {
    Ends ends = byClient.computeIfAbsent(client, name -> new Ends());
    ends.count = Math.min(MOST_BLOCKS, (ends.isRecent(nowNanos) ? ends.count : 0) + 1);
    ends.runBytes = runBytes;
    ends.atNanos = nowNanos;
  }

  /** Hands the run of one such block on to the next; 0 if there is none. */
  public long claim(String client, long nowNanos) {
    Ends ends = byClient.get(client);
    if (ends == null || ends.count == 0 || !ends.isRecent(nowNanos)) {
      return 0;
    }
    ends.count--;
    return ends.runBytes;
  }

  private static final class Ends {
    private int count;
    private long runBytes;
    private long atNanos;

    boolean isRecent(long nowNanos) {
      return nowNanos - atNanos < MEMORY_NANOS;
    }
  }
}
