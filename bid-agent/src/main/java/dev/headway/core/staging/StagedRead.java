package dev.headway.core.staging;

import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.TenantId;
import org.jspecify.annotations.Nullable;

/** A reader whose turns fill a window of the page cache, ahead of the thread that sends. */
public abstract class StagedRead extends Stream {
  private final StagingMemory memory;
  private final long limit;
  private final Sweep sweep = new Sweep();
  private long sentEnd;
  private long neededEnd;
  private long wantedEnd;
  private boolean ended;
  private boolean usesMemory;
  private volatile long stagedEnd;

  /** {@code limit} is the offset past which nothing will be wanted. */
  protected StagedRead(ServiceClass service, TenantId tenant, StagingMemory memory, long limit) {
    super(service, tenant, Direction.READ);
    this.memory = memory;
    this.limit = limit;
  }

  /** The chunk that reads this range. */
  protected abstract Chunk read(long offset, long endOffset);

  /** Where its file lies, as far as is known by now. */
  protected FileLayout layout() {
    return FileLayout.UNKNOWN;
  }

  /**
   * A chunk that must be read before this range is of use, or null.
   *
   * @param windowBytes how far ahead of its client the reader is staged
   */
  protected @Nullable Chunk prelude(long offset, long endOffset, long windowBytes, long mostBytes) {
    return null;
  }

  /**
   * Moves the window on. The caller then tells the scheduler.
   *
   * @param offset the next byte to send
   * @param cachedEnd everything from {@code offset} to here is known to be in the page cache
   * @param needed how far staging must come before the client can go on
   * @param wanted how far turns should run
   */
  public final void move(long offset, long cachedEnd, long needed, long wanted) {
    sentEnd = offset;
    neededEnd = needed;
    wantedEnd = wanted;
    stagedEnd = Math.max(stagedEnd, cachedEnd);
    sweep.skipTo(cachedEnd);
    staged(0);
    usesMemory = memory.count(usesMemory, !ended && (usesMemory || sweep.end() < wanted));
  }

  /** Makes the client wait for the whole window. */
  public final void needAll() {
    neededEnd = wantedEnd;
  }

  /** Notes that the chunk which ends here has come, and all that were issued before it. */
  public final void staged(long endOffset) {
    stagedEnd = Math.max(stagedEnd, sweep.arrived(endOffset));
  }

  /** Gives up the rest. The stream leaves its line when its turn comes. */
  public final void end() {
    ended = true;
    usesMemory = memory.count(usesMemory, false);
  }

  public final boolean hasEnded() {
    return ended;
  }

  /** Whether the client has nothing to wait for. */
  public final boolean mayGoOn() {
    return ended || stagedEnd >= neededEnd;
  }

  /** Any thread may ask. */
  public final long stagedEnd() {
    return stagedEnd;
  }

  /** A window that is still over half full is not worth a seek, unless its reader is waiting. */
  @Override
  public final Demand demand() {
    boolean due = sweep.end() < neededEnd || sweep.end() - sentEnd <= wantedEnd - sweep.end();
    return !ended && sweep.end() < wantedEnd && due ? Demand.FULL : Demand.NONE;
  }

  @Override
  public final long address() {
    return layout().addressOf(sweep.end());
  }

  @Override
  public final void beginTurn() {
    sweep.beginTurn();
  }

  @Override
  public final boolean isFinished() {
    return ended || sweep.end() >= limit;
  }

  @Override
  public final @Nullable Chunk nextChunk(long mostBytes) {
    if (ended || sweep.end() >= wantedEnd) {
      return null;
    }
    FileLayout layout = layout();
    long from = sweep.nextStart(layout, wantedEnd);
    long end = sweep.chunkEnd(layout, from, wantedEnd, mostBytes);
    Chunk prelude = prelude(sweep.end(), end, wantedEnd - sentEnd, mostBytes);
    if (prelude != null) {
      return prelude;
    }
    sweep.issue(from, end);
    Chunk chunk = read(from, end);
    chunk.lieAt(layout.addressOf(from));
    return chunk;
  }
}
