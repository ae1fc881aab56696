package dev.headway.core.staging;

import java.util.concurrent.TimeUnit;

/**
 * Tells a bulk writer that calls itself urgent from a log. A log is flushed after its records,
 * wherever they end, so however fast it grows, many of its packets end within a checksum's chunk. A
 * stream's packets are all whole. For one thread, but any may ask.
 */
public final class BulkWatch {
  private static final int CHECKSUM_CHUNK_BYTES = 512;

  /** Several times the longest batch that a log takes at once. */
  private static final long BURST_BYTES = 64 << 20;

  /** A writer that is slower than this is urgent, whatever its packets are. */
  private static final double SLOW_BYTES_PER_NANO = 16e6 / TimeUnit.SECONDS.toNanos(1);

  private volatile double fastBytes;
  private long atNanos;

  /** Notes a packet of so many bytes, which ends at this offset of its block. */
  public void wrote(long bytes, long endOffset, long nowNanos) {
    double leftBytes = fastBytes - SLOW_BYTES_PER_NANO * Math.max(0, nowNanos - atNanos);
    atNanos = nowNanos;
    fastBytes =
        endOffset % CHECKSUM_CHUNK_BYTES != 0
            ? 0
            : Math.min(2 * BURST_BYTES, Math.max(0, leftBytes) + bytes);
  }

  public boolean isBulk() {
    return fastBytes > BURST_BYTES;
  }
}
