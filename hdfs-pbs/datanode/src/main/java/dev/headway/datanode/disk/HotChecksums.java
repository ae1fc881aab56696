package dev.headway.datanode.disk;

import dev.headway.core.stream.RecentlyUsed;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Spares the reads of a hot block the probe of its checksums, where a probe takes a mapping. The
 * second read in a moment looks at the whole file, and its answer stands for the rest of that
 * moment. If pages go meanwhile, some checksums are read unscheduled.
 */
public final class HotChecksums {
  static final long MOMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final int MOST_BLOCKS = 1024;

  /** A longer file takes longer to probe than it saves. */
  private static final long MOST_FILE_BYTES = 4 << 20;

  /** Asks the kernel about a range of the file. */
  public interface Probe {
    boolean isCached(long offset, long endOffset) throws IOException;
  }

  private static final class Sighting {
    final long atNanos;
    volatile boolean probedWhole;
    volatile long cachedEnd;

    Sighting(long atNanos) {
      this.atNanos = atNanos;
    }
  }

  private final Map<Long, Sighting> blocks =
      Collections.synchronizedMap(new RecentlyUsed<>(MOST_BLOCKS));
  private final LongSupplier clock;

  public HotChecksums(LongSupplier clock) {
    this.clock = clock;
  }

  /** Whether a range of a block's checksums is in the page cache. */
  public boolean areCached(long blockId, long fileBytes, long offset, long endOffset, Probe probe)
      throws IOException {
    long nowNanos = clock.getAsLong();
    Sighting seen = blocks.get(blockId);
    if (seen == null || nowNanos - seen.atNanos >= MOMENT_NANOS) {
      blocks.put(blockId, new Sighting(nowNanos));
      return probe.isCached(offset, endOffset);
    }
    if (!seen.probedWhole && fileBytes <= MOST_FILE_BYTES) {
      seen.probedWhole = true;
      seen.cachedEnd = probe.isCached(0, fileBytes) ? fileBytes : 0;
    }
    return endOffset <= seen.cachedEnd || probe.isCached(offset, endOffset);
  }
}
