package dev.headway.core;

import org.jspecify.annotations.Nullable;

/**
 * Bulk work that takes turns: one client reading or writing, and the BID paper's staging queue. A
 * subclass holds the work and hands it out in the order of its addresses. Its methods are called
 * from the scheduler's, and must not block.
 */
public abstract class Stream<C extends Chunk> {
  /** Which way the data goes. A reader waits for its data; a writer has already gone on. */
  public enum Direction {
    READ,
    WRITE
  }

  /** How much a stream has to do. */
  public enum Demand {
    /** Nothing that is worth a seek. */
    NONE,
    /** Some work, and more may come: it is marked for a turn when one of its timers ends. */
    SOME,
    /** A turn's worth, or all that can come: it is marked at once. */
    FULL
  }

  enum State {
    OUT,
    GATHERING,
    MARKED
  }

  final TenantId tenantId;
  final Direction direction;
  final boolean low;
  final WaitTimer waitTimer = new WaitTimer();
  State state = State.OUT;
  boolean hasArrived;
  long arrivedAtNanos;
  long deadlineNanos;
  long markAtNanos;
  long serial;
  long waitingSinceNanos;

  protected Stream(TenantId tenant, Direction direction, boolean low) {
    this.tenantId = tenant;
    this.direction = direction;
    this.low = low;
  }

  public abstract Demand demand();

  /** The next chunk, or null if there is none for now. */
  public abstract @Nullable C nextChunk();

  /** Whether its client would time out if its job's rank held it back any longer. */
  public boolean isPressed() {
    return false;
  }

  /** Whether no more work will come, so that waiting for it is pointless. */
  public boolean isFinished() {
    return false;
  }
}
