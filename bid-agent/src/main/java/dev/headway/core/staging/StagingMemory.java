package dev.headway.core.staging;

import java.util.concurrent.atomic.AtomicInteger;

/** Page cache for staging, divided evenly among the streams of all disks. Any thread may call. */
public final class StagingMemory {
  /** Below this a turn is mostly seek, so only a lack of memory makes a share smaller. */
  public static final long LEAST_SHARE_BYTES = 1 << 20;

  private final long bytes;
  private final long memoryBytes;
  private final AtomicInteger streams = new AtomicInteger();

  /** Many streams may exceed {@code bytes} together, but keep to a quarter of the memory. */
  public StagingMemory(long bytes, long memoryBytes) {
    this.bytes = bytes;
    this.memoryBytes = memoryBytes;
  }

  /** Counts a stream in or out, and returns whether it is in now. */
  public boolean count(boolean wasIn, boolean isIn) {
    if (wasIn != isIn) {
      streams.addAndGet(isIn ? 1 : -1);
    }
    return isIn;
  }

  public long shareBytes() {
    int count = Math.max(1, streams.get());
    long evenBytes = Math.max(LEAST_SHARE_BYTES, bytes / count);
    return Math.min(evenBytes, Math.max(ReadPlan.FIRST_BYTES, memoryBytes / 4 / count));
  }

  /** Whether so much of the memory is staged that the kernel may evict some before it is sent. */
  public boolean isTight() {
    return streams.get() * shareBytes() > memoryBytes / 16;
  }
}
