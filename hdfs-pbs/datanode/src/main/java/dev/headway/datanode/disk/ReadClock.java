package dev.headway.datanode.disk;

import dev.headway.core.health.Condition;
import java.util.concurrent.TimeUnit;

/**
 * Times the reads that are at one disk. A drive serves one at a time, so a read's own time runs
 * from the end of the one before it: a deep queue does not make a healthy disk look slow.
 */
public final class ReadClock {
  /** No healthy disk holds reads for this long without ending one. */
  public static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(2);

  private int atDisk;

  /** When the disk last ended a read, or got one while it had none. */
  private long movedNanos;

  private volatile Condition condition = Condition.WELL;

  /** The latest verdict on the disk. */
  public Condition condition() {
    return condition;
  }

  public void judge(Condition verdict) {
    condition = verdict;
  }

  public synchronized void begin(long nowNanos) {
    if (atDisk++ == 0) {
      movedNanos = nowNanos;
    }
  }

  /** Ends a read, and returns its own time. */
  public synchronized long end(long beganNanos, long nowNanos) {
    atDisk--;
    long ownNanos = Math.max(0, Math.min(nowNanos - beganNanos, nowNanos - movedNanos));
    movedNanos = nowNanos;
    return ownNanos;
  }

  public synchronized boolean isStalled(long nowNanos) {
    return atDisk > 0 && nowNanos - movedNanos >= STALL_NANOS;
  }
}
