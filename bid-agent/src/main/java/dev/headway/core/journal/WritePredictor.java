package dev.headway.core.journal;

/**
 * Foretells the state of a drive's next sequential write, from the bytes written since its last
 * slow one: Algorithm 1 of the BCW paper, with its recalibration.
 *
 * <p>The paper's writes never pause. Ours do, and an idle drive empties its buffer. After a long
 * pause it surely has. After a shorter one it may have, and the count is only an upper bound.
 */
public final class WritePredictor {
  /** A write that takes this many slow ones' time met other work, and not just a full buffer. */
  private static final int DISTURBED_FACTOR = 3;

  private final WriteCycle cycle;
  private final Window fast;
  private final Window middle;
  private boolean lost = true;
  private boolean exact;
  private int slowWrites;
  private long stageBytes;
  private long endedNanos;

  /** Starts lost. */
  public WritePredictor(WriteCycle cycle) {
    this.cycle = cycle;
    this.fast = new Window(cycle.fastBytes, cycle.spreadPermille);
    this.middle = new Window(cycle.middleBytes, cycle.spreadPermille);
  }

  /** Whether it has lost track of the buffer, which only a flush mends. */
  public boolean isLost() {
    return lost;
  }

  /** Says that the buffer is empty. */
  public void flushed(long nowNanos) {
    lost = false;
    exact = true;
    slowWrites = 0;
    stageBytes = 0;
    endedNanos = nowNanos;
  }

  /** The state of a write that begins now. Slow, to be safe, if it is lost. */
  public WriteState predict(long bytes, long nowNanos) {
    if (lost) {
      return WriteState.SLOW;
    }
    if (hasRested(nowNanos)) {
      return bytes < fast.safeBytes() ? WriteState.FAST : WriteState.SLOW;
    }
    return stageBytes + bytes < window().safeBytes() ? stage() : WriteState.SLOW;
  }

  /**
   * Takes note of a write that has just ended, and returns its state. The time tells whether it was
   * slow. Fast and middle are too close for that, and are told apart by what came before.
   */
  public WriteState observe(int bytes, long tookNanos, long nowNanos) {
    long beganNanos = nowNanos - tookNanos;
    if (!lost && hasRested(beganNanos)) {
      flushed(beganNanos);
    }
    exact = isExact(beganNanos);
    endedNanos = nowNanos;
    if (!cycle.isSlow(bytes, tookNanos)) {
      stageBytes += bytes;
      return stage();
    }
    // One that comes early is a stall of the host, unless it has the very length of a slow write.
    boolean typical = Math.abs(tookNanos - cycle.slowNanos) < cycle.slowNanos / 4;
    lost |= stageBytes + bytes < (typical ? window().usualBytes() / 2 : window().safeBytes());
    lost |= tookNanos > DISTURBED_FACTOR * cycle.slowNanos;
    if (!lost && exact && typical) {
      window().learn(stageBytes + bytes / 2);
    }
    exact = true;
    slowWrites++;
    stageBytes = 0;
    return WriteState.SLOW;
  }

  /** Whether the next slow write can be found by padding: no pause has blurred where it is. */
  boolean isOnTrack(long nowNanos) {
    return !lost && isExact(nowNanos) && stageBytes < 2 * window().usualBytes();
  }

  /** How many there have been since the buffer was empty. */
  int slowWrites() {
    return slowWrites;
  }

  long pauseNanos(long nowNanos) {
    return nowNanos - endedNanos;
  }

  private boolean isExact(long nowNanos) {
    return exact && (heldBytes() == 0 || pauseNanos(nowNanos) < cycle.slowNanos);
  }

  private boolean hasRested(long nowNanos) {
    return pauseNanos(nowNanos) > 2 * cycle.writeOutNanos(heldBytes());
  }

  private long heldBytes() {
    return slowWrites == 0 ? stageBytes : fast.usualBytes();
  }

  private WriteState stage() {
    return slowWrites == 0 ? WriteState.FAST : WriteState.MIDDLE;
  }

  private Window window() {
    return slowWrites == 0 ? fast : middle;
  }
}
