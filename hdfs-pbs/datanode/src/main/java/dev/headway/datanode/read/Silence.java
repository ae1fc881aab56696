package dev.headway.datanode.read;

import java.util.concurrent.TimeUnit;

/**
 * Spends a few spare bytes over a wait, so that a client hears something every second: when the
 * next one is due, and how long they let the wait last. It has no clock of its own.
 */
public final class Silence {
  /** What is left of a second is for a late timer and for the network. */
  public static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

  private final int spareBytes;
  private final long beganNanos;

  // One thread at a time writes these, and any may read them.
  private volatile long dueNanos;
  private volatile int sentBytes;

  Silence(int spareBytes, long nowNanos) {
    this.spareBytes = spareBytes;
    this.beganNanos = nowNanos;
    this.dueNanos = nowNanos + GAP_NANOS;
  }

  boolean isByteDue(long nowNanos) {
    return sentBytes < spareBytes && nowNanos - dueNanos >= 0;
  }

  void byteSent(long nowNanos) {
    dueNanos = nowNanos + GAP_NANOS;
    sentBytes = sentBytes + 1;
  }

  int sentBytes() {
    return sentBytes;
  }

  /** How much longer the wait may last. The last byte is kept for the read that follows it. */
  long waitLeftNanos(long nowNanos) {
    return Math.max(0, (spareBytes - 1) * GAP_NANOS - (nowNanos - beganNanos));
  }
}
