package dev.headway.core.health;

/** What a disk was like at one moment. Immutable. */
public final class Condition {
  /** That of a disk which has not been judged. */
  public static final Condition WELL = new Condition(false, false, false, 0, 0);

  private final boolean slow;
  private final boolean stalled;
  private final boolean frozen;
  private final double slowness;
  private final long readNanos;

  Condition(boolean slow, boolean stalled, boolean frozen, double slowness, long readNanos) {
    this.slow = slow;
    this.stalled = stalled;
    this.frozen = frozen;
    this.slowness = slowness;
    this.readNanos = readNanos;
  }

  /** Whether it is far slower than it was, or than its siblings. */
  public boolean isSlow() {
    return slow;
  }

  /** Whether it ends no work at present. A long flush does that to a disk that is well. */
  public boolean isStalled() {
    return stalled;
  }

  /** Whether it has just stalled for longer than a disk that is well would. */
  public boolean isFrozen() {
    return frozen;
  }

  /** Whether it is to be reported, and to get no new blocks. */
  public boolean isBad() {
    return slow || frozen;
  }

  /** How many times as long as usual its latest work took; 0 if it has had none. */
  public double slowness() {
    return slowness;
  }

  /** What a small read takes of it, or how long it has been stalled if that is more. */
  public long readNanos() {
    return readNanos;
  }
}
