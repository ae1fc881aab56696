package dev.headway.core.dispatch;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The high reads of one disk that are opening their files. Most find everything cached, so they
 * note themselves here without a lock, and the turns stop only for one that is slow.
 */
public final class Openings {
  /** An open that takes this long has gone to the disk, rather than waited for a core. */
  public static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  private final Map<Object, Long> sinceNanos = new ConcurrentHashMap<>();

  public void begin(Object read, long nowNanos) {
    sinceNanos.put(read, nowNanos);
  }

  public void end(Object read) {
    sinceNanos.remove(read);
  }

  public boolean anySlow(long nowNanos) {
    for (long since : sinceNanos.values()) {
      if (nowNanos - since >= SLOW_NANOS) {
        return true;
      }
    }
    return false;
  }
}
