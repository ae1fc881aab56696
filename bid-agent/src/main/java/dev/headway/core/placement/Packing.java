package dev.headway.core.placement;

import java.util.concurrent.TimeUnit;

/**
 * The BID paper's packing fraction, as the bytes that a writer gives a disk for each seek. A burst
 * is what can go out together: it ends with a sync, a silence or the close. Not thread-safe.
 */
public final class Packing {
  /** After this silence the scheduler gives a writer's pages a turn, however few they are. */
  static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private long bytes;
  private long bursts;
  private boolean inBurst;
  private long wroteAtNanos;

  /** Adds to the present burst, or starts one. A packet with no data changes nothing. */
  public void wrote(long moreBytes, long nowNanos) {
    if (moreBytes <= 0) {
      return;
    }
    if (!inBurst || nowNanos - wroteAtNanos >= IDLE_NANOS) {
      bursts++;
    }
    inBurst = true;
    wroteAtNanos = nowNanos;
    bytes += moreBytes;
  }

  /** Says that whatever comes next costs a seek of its own, as after a sync. */
  public void endBurst() {
    inBurst = false;
  }

  public long bytes() {
    return bytes;
  }

  long bursts() {
    return bursts;
  }

  /** Whether the mean burst reaches the threshold. False while nothing is written. */
  public boolean isBulky(long thresholdBytes) {
    return bursts > 0 && bytes / bursts >= thresholdBytes;
  }
}
