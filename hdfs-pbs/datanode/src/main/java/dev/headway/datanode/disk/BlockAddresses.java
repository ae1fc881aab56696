package dev.headway.datanode.disk;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.stream.RecentlyUsed;
import dev.headway.disk.OpenFile;
import java.util.Map;

/**
 * The addresses of the blocks that one volume's short reads have lately gone to. A stale one, as of
 * a block that has been written anew, only costs a longer seek.
 */
final class BlockAddresses {
  /** They take about 100 bytes each, and 2 KiB at most. */
  private static final int MOST_BLOCKS = 2048;

  @GuardedBy("this")
  private final Map<Long, Addresses> blocks = new RecentlyUsed<>(MOST_BLOCKS);

  /** What is known already. */
  synchronized Addresses of(long blockId) {
    return blocks.getOrDefault(blockId, Addresses.UNASKED);
  }

  /**
   * The address of an offset that has just been read. No lock is held while the kernel is asked.
   */
  long find(long blockId, OpenFile file, long offset) {
    Addresses known = of(blockId);
    Addresses found = known.reaching(file, offset);
    if (found != known) {
      synchronized (this) {
        blocks.put(blockId, found);
      }
    }
    return found.addressOf(offset);
  }
}
