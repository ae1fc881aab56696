package dev.headway.core.staging;

import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Stream;
import java.util.concurrent.TimeUnit;

/**
 * How far the writers of one disk may be ahead of it. The disk's lock guards it.
 *
 * <p>A {@code sync}, a lack of memory or others' dirty pages can wake the kernel's flusher at any
 * time, and it sends the drive all that is dirty at once. So while there is work to protect, the
 * leads together are no more than the disk writes in a moment.
 */
public final class Leads {
  private static final long FLOOD_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** However many writers there are, each has enough for a turn that pays for its seek. */
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** One turn to write out, and one to fill meanwhile. */
  private static final int LEAST_TURNS_AHEAD = 2;

  final DiskScheduler scheduler;
  private final StagingMemory memory;
  private int writers;

  public Leads(DiskScheduler scheduler, StagingMemory memory) {
    this.scheduler = scheduler;
    this.memory = memory;
  }

  /** Counts a writer in or out, and returns whether it is in now. */
  boolean count(boolean wasIn, boolean isIn) {
    writers += (isIn ? 1 : 0) - (wasIn ? 1 : 0);
    return memory.count(wasIn, isIn);
  }

  /** What a writer can write out in a round, as far as {@link #mostBytes} goes. */
  long bytes(Stream writer) {
    long bytes =
        Math.max(LEAST_TURNS_AHEAD * scheduler.turnBytes(), scheduler.bytesPerRound(writer));
    return Math.min(bytes, mostBytes());
  }

  /** The most that any writer may have dirty. */
  public long mostBytes() {
    if (!scheduler.isProtecting()) {
      return memory.shareBytes();
    }
    long nanos = Math.max(LEAST_NANOS, FLOOD_NANOS / Math.max(1, writers));
    long bytes = Math.max(2 * StagingMemory.LEAST_SHARE_BYTES, scheduler.bytesIn(nanos));
    return Math.min(bytes, memory.shareBytes());
  }
}
