package dev.headway.core;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may touch one disk. High requests come first, then small reads and syncs, then the
 * streams' turns, and each level keeps a floor under the one above it.
 *
 * <p>All but the streams ask for a {@link Pass} and do their own I/O. Streams hand out chunks
 * through {@link #nextChunk}. While anything waits, the caller calls {@link #advance} or any other
 * method every few milliseconds, since floors and promotions fall due with time alone.
 *
 * <p>A drive serves its queue by shortest seek, so a sequential stream starves everything else in
 * it. The cure is to keep that queue nearly empty: a high read finds at most two chunks ahead.
 */
public final class DiskScheduler<C extends Chunk> {
  /** One chunk being served and one behind it, so that the disk never waits for the host. */
  static final int CHUNKS_AT_DISK = 2;

  static final int SMALL_AT_DISK_BESIDE_HIGH = 4;

  /** With no high reads to protect, small ones may fill a SATA queue, as they do on stock. */
  static final int SMALL_AT_DISK = 32;

  /** An open that takes this long has gone to the disk. Quicker ones must not stall the turns. */
  static final long SLOW_OPEN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long HIGH_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long FLOOR_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
  private static final long STREAMS_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
  private static final double STREAMS_SHARE = 0.5;

  private final Limits limits;
  private final Round<C> round;
  private final Floor underHigh;
  private final Floor underSyncs = new Floor(STREAMS_SHARE, STREAMS_RUN_NANOS);
  private final Floor underSmall = new Floor(STREAMS_SHARE, STREAMS_RUN_NANOS);
  private final Passes opening = new Passes();
  private final Passes highReads = new Passes();
  private final Passes highSyncs = new Passes();
  private final Passes syncs = new Passes();
  private final Passes small = new Passes();
  private int chunksAtDisk;
  private boolean headMoved;
  private long nowNanos;
  private long lastHighNanos;

  public DiskScheduler(Limits limits, long nowNanos) {
    this.limits = limits;
    this.round = new Round<>(limits);
    this.underHigh = new Floor(limits.floorShare, FLOOR_RUN_NANOS);
    this.nowNanos = nowNanos;
    this.lastHighNanos = nowNanos - HIGH_MEMORY_NANOS;
  }

  /** Asks for a pass. {@code onGrant} runs inside this call or a later one, and must not block. */
  public Pass ask(Pass.Kind kind, Runnable onGrant, long nowNanos) {
    account(nowNanos);
    Pass pass = new Pass(kind, nowNanos, onGrant);
    passes(kind).add(pass);
    if (kind == Pass.Kind.OPENING) {
      opening.grantFirst();
    }
    admit();
    return pass;
  }

  /** Returns a pass, or withdraws one that is still waiting. A second call does nothing. */
  public void finish(Pass pass, long nowNanos) {
    account(nowNanos);
    passes(pass.kind).remove(pass);
    admit();
  }

  /** Puts a stream at the end of the round, unless it is in it already. */
  public void join(Stream<C> stream, long nowNanos) {
    account(nowNanos);
    round.join(stream, nowNanos);
  }

  /** A chunk to start now, or null. Each one is followed by a call to {@link #finishChunk}. */
  public @Nullable C nextChunk(long nowNanos) {
    advance(nowNanos);
    if (chunksAtDisk >= CHUNKS_AT_DISK) {
      return null;
    }
    C chunk = round.overdueChunk(nowNanos);
    if (chunk == null && !streamsHeld()) {
      chunk = round.nextChunk(headMoved, nowNanos);
      headMoved = false;
    }
    if (chunk != null) {
      chunksAtDisk++;
    }
    admit();
    return chunk;
  }

  public void finishChunk(long nowNanos) {
    account(nowNanos);
    chunksAtDisk--;
    admit();
  }

  /** Lets time pass, and grants the passes that have fallen due. */
  public void advance(long nowNanos) {
    account(nowNanos);
    admit();
  }

  /** How many streams are in the round. */
  public int streams() {
    return round.size();
  }

  private Passes passes(Pass.Kind kind) {
    switch (kind) {
      case OPENING:
        return opening;
      case HIGH:
        return highReads;
      case HIGH_SYNC:
        return highSyncs;
      case SYNC:
        return syncs;
      default:
        return small;
    }
  }

  /** Each floor divides the time that the ones above it leave. */
  private void account(long timeNanos) {
    long elapsedNanos = Math.max(0, timeNanos - nowNanos);
    if (streamsWantDisk() && !streamsHeldByHigh()) {
      if (!underSyncs.holdsBack(syncs.anyAtDisk())) {
        underSmall.elapse(elapsedNanos, small.anyAtDisk());
      }
      underSyncs.elapse(elapsedNanos, syncs.anyAtDisk());
    }
    if (othersWantDisk()) {
      underHigh.elapse(elapsedNanos, isHighReadAtDisk() || highSyncs.anyAtDisk());
    }
    nowNanos += elapsedNanos;
  }

  private void admit() {
    if (!streamsWantDisk()) {
      underSyncs.forgive();
      underSmall.forgive();
    }
    if (!othersWantDisk()) {
      underHigh.forgive();
    }
    while (highReads.anyWaiting() && !underHigh.isDue()) {
      grantFirst(highReads);
      lastHighNanos = nowNanos;
    }
    while (highSyncs.anyWaiting() && !underHigh.isDue()) {
      grantFirst(highSyncs);
    }
    admit(syncs, underSyncs);
    admit(small, underSmall);
  }

  /** Syncs hold back chunks only: one can take long, and a busy log always has one under way. */
  private void admit(Passes passes, Floor floor) {
    boolean besideHigh = nowNanos - lastHighNanos < HIGH_MEMORY_NANOS;
    int most = besideHigh ? SMALL_AT_DISK_BESIDE_HIGH : SMALL_AT_DISK;
    boolean held = floor.isDue() || underHigh.holdsBack(isHighReadAtDisk());
    while ((passes.anyWaiting() && !held && passes.countAtDisk() < most)
        || passes.anyWaitingSince(nowNanos - limits.patienceNanos())) {
      grantFirst(passes);
    }
  }

  private void grantFirst(Passes passes) {
    headMoved = true;
    passes.grantFirst();
  }

  private boolean streamsHeld() {
    return streamsHeldByHigh()
        || underSyncs.holdsBack(syncs.anyAtDisk())
        || underSmall.holdsBack(small.anyAtDisk());
  }

  private boolean streamsHeldByHigh() {
    return underHigh.holdsBack(isHighReadAtDisk() || highSyncs.anyAtDisk());
  }

  private boolean isHighReadAtDisk() {
    return highReads.anyAtDisk() || opening.anyAtDiskSince(nowNanos - SLOW_OPEN_NANOS);
  }

  private boolean streamsWantDisk() {
    return round.size() > 0 || chunksAtDisk > 0;
  }

  private boolean othersWantDisk() {
    return streamsWantDisk()
        || small.anyWaiting()
        || small.anyAtDisk()
        || syncs.anyWaiting()
        || syncs.anyAtDisk();
  }
}
