package dev.headway.core.dispatch;

import dev.headway.core.device.Head;
import dev.headway.core.share.TenantId;
import org.jspecify.annotations.Nullable;

/**
 * Bulk work that takes turns: one client reading or writing, and the BID paper's staging queue. A
 * subclass holds the work and hands it out in the order of its addresses. Its methods are called
 * from the scheduler's, and must not block.
 */
public abstract class Stream extends Waiter {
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

  final Direction direction;
  final StreamFlow flow = new StreamFlow(this);

  protected Stream(ServiceClass service, TenantId tenant, Direction direction) {
    super(service, tenant);
    this.direction = direction;
  }

  public abstract Demand demand();

  /** The next chunk, or null if there is none for now. It should not be longer than this. */
  public abstract @Nullable Chunk nextChunk(long mostBytes);

  /** Where its next chunk lies, or {@link Head#NOWHERE}. It need only be about right. */
  public long address() {
    return Head.NOWHERE;
  }

  /** Says that its next chunk is the first of a turn, or the only one out of turn. */
  public void beginTurn() {}

  /** Whether no more work will come, so that waiting for it is pointless. */
  public boolean isFinished() {
    return false;
  }

  /** Whether its client would notice a pause of a second. */
  public boolean isInHurry() {
    return true;
  }
}
