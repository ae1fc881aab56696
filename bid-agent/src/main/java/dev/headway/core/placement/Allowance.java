package dev.headway.core.placement;

import java.time.Duration;

/** Bounds the bytes that are taken within any stretch of time of one length. Not thread-safe. */
public final class Allowance {
  /** Bytes count for up to one of these parts of the window too long, and never too briefly. */
  private static final int PARTS = 24;

  private final long partNanos;
  private final long startNanos;
  private final long[] charged = new long[PARTS + 1];
  private long part;

  public Allowance(Duration window, long nowNanos) {
    this.partNanos = window.toNanos() / PARTS;
    this.startNanos = nowNanos;
  }

  /** Whether these bytes and those of the window stay within a limit. */
  public boolean allows(long bytes, long mostBytes, long nowNanos) {
    advance(nowNanos);
    long left = mostBytes;
    for (long inPart : charged) {
      left -= inPart;
    }
    return bytes <= left;
  }

  /** Counts bytes from now on. */
  public void take(long bytes, long nowNanos) {
    advance(nowNanos);
    charged[slot(partOf(nowNanos))] += bytes;
  }

  /** Undoes what was taken at a time, unless it has left the window anyway. */
  public void refund(long bytes, long takenAtNanos) {
    if (part - partOf(takenAtNanos) < charged.length) {
      charged[slot(partOf(takenAtNanos))] -= bytes;
    }
  }

  private void advance(long nowNanos) {
    while (part < partOf(nowNanos)) {
      charged[slot(++part)] = 0;
    }
  }

  private long partOf(long nanos) {
    return (nanos - startNanos) / partNanos;
  }

  private int slot(long index) {
    return (int) (index % charged.length);
  }
}
