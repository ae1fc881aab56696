package dev.headway.core.device;

/** What the scheduler has learnt of its device, for those who only look. Immutable. */
public final class Learnt {
  private final long readBytesPerSecond;
  private final long writeBytesPerSecond;
  private final long positioningNanos;
  private final long chunkBytes;
  private final long inFlightBytes;
  private final boolean cachesWrites;
  private final long cachedWriteNanos;

  Learnt(CostModel costs, WriteCache cache, long chunkBytes, long inFlightBytes) {
    this.readBytesPerSecond = costs.timedBytesPerSecond(false);
    this.writeBytesPerSecond = costs.timedBytesPerSecond(true);
    this.positioningNanos = costs.positioningNanos();
    this.chunkBytes = chunkBytes;
    this.inFlightBytes = inFlightBytes;
    this.cachesWrites = cache.isPresent();
    this.cachedWriteNanos = cache.heldNanos();
  }

  /** A read stream's speed, or 0 until one has been timed. */
  public long readBytesPerSecond() {
    return readBytesPerSecond;
  }

  /** How fast writes are acknowledged, or 0 until they have been timed. */
  public long writeBytesPerSecond() {
    return writeBytesPerSecond;
  }

  /** What a read of a new place takes beyond its transfer: the seek, or the round trip. */
  public long positioningNanos() {
    return positioningNanos;
  }

  /** How long a chunk is now. */
  public long chunkBytes() {
    return chunkBytes;
  }

  /** How much the turns keep at the device. */
  public long inFlightBytes() {
    return inFlightBytes;
  }

  /** Whether the device acknowledges writes before it makes them. */
  public boolean cachesWrites() {
    return cachesWrites;
  }

  /** How long the writes in its cache are reckoned to take. */
  public long cachedWriteNanos() {
    return cachedWriteNanos;
  }
}
