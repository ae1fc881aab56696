package dev.headway.core.journal;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Steers records by the SSD's queue and each hard disk's predicted state: MIOS, Algorithms 3 and 4
 * of the BCW paper.
 *
 * <p>While the SSD's queue is long, a record goes to the disk that would write it soonest. A disk
 * whose fast window is used up is flushed if another still has one. If none has, it pads its way
 * into the middle stage, for as long as the SSD needs the relief.
 */
public final class MixedScheduler implements Steering {
  /** What happens while the SSD's queue is short. */
  public enum Variant {
    /** MIOS_D: the SSD takes every record. */
    DISABLED,
    /** MIOS_E: a hard disk takes those that it would write fast. */
    ENABLED
  }

  /** Padding stops this long after the SSD's queue was last long. */
  static final long PRESSURE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Flushes stop this long after the last record. */
  static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Variant variant;
  private final int mostQueued;
  private final Map<Integer, BufferedDisk> disks;
  private long recordNanos;
  private long pressureNanos;

  /**
   * Starts idle.
   *
   * @param mostQueued the paper's L: the SSD's queue is long when it holds more records than this
   * @param disks by the number of their logs. Any other log takes no records
   */
  public MixedScheduler(
      Variant variant, int mostQueued, Map<Integer, BufferedDisk> disks, long nowNanos) {
    this.variant = variant;
    this.mostQueued = mostQueued;
    this.disks = new TreeMap<>(disks);
    this.recordNanos = nowNanos - IDLE_NANOS;
    this.pressureNanos = nowNanos - PRESSURE_NANOS;
  }

  @Override
  public int choose(int bytes, Logs logs, long nowNanos) {
    recordNanos = nowNanos;
    for (BufferedDisk disk : disks.values()) {
      disk.earn(1.0 / disks.size());
    }
    boolean pressed = logs.queued(SSD) > mostQueued;
    if (pressed) {
      pressureNanos = nowNanos;
    } else if (variant == Variant.DISABLED) {
      return SSD;
    }
    int best = SSD;
    WriteState bestState = pressed ? WriteState.MIDDLE : WriteState.FAST;
    int bestQueued = Integer.MAX_VALUE;
    for (Map.Entry<Integer, BufferedDisk> disk : disks.entrySet()) {
      int log = disk.getKey();
      int queued = logs.queued(log);
      if (logs.hasRoom(log, bytes)) {
        WriteState state = disk.getValue().offer(logs.waitingBytes(log) + bytes, nowNanos);
        if (state.compareTo(bestState) < 0 || (state == bestState && queued < bestQueued)) {
          best = log;
          bestState = state;
          bestQueued = queued;
        }
      }
    }
    return best;
  }

  @Override
  public Step next(int log, Logs logs, long nowNanos) {
    BufferedDisk disk = disks.get(log);
    if (disk == null) {
      return Steering.super.next(log, logs, nowNanos);
    }
    boolean mayPad =
        nowNanos - pressureNanos < PRESSURE_NANOS
            && logs.hasRoom(log, BufferedDisk.LARGE_PADDING_BYTES)
            && !isAnotherFast(log, logs, nowNanos);
    return disk.next(logs.waitingBytes(log), !isIdle(nowNanos), mayPad, nowNanos);
  }

  @Override
  public long resendNanos(int log, int bytes) {
    BufferedDisk disk = disks.get(log);
    return disk == null ? Long.MAX_VALUE : disk.longestNanos(bytes);
  }

  @Override
  public boolean wakes(int log, long nowNanos) {
    BufferedDisk disk = disks.get(log);
    return disk != null && disk.needsCare(nowNanos);
  }

  @Override
  public void finished(int log, Step.Kind kind, int bytes, long tookNanos, long nowNanos) {
    BufferedDisk disk = disks.get(log);
    if (disk != null) {
      disk.finished(kind, bytes, tookNanos, nowNanos);
    }
  }

  @Override
  public boolean isIdle(long nowNanos) {
    return nowNanos - recordNanos >= IDLE_NANOS;
  }

  private boolean isAnotherFast(int log, Logs logs, long nowNanos) {
    for (Map.Entry<Integer, BufferedDisk> other : disks.entrySet()) {
      if (other.getKey() != log
          && logs.hasRoom(other.getKey(), BufferedDisk.LARGE_PADDING_BYTES)
          && other.getValue().isFast(nowNanos)) {
        return true;
      }
    }
    return false;
  }
}
