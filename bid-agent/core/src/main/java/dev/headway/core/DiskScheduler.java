package dev.headway.core;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may touch one disk. High requests come first, then small ones, then the streams'
 * turns, and each level keeps a floor under the one above it.
 *
 * <p>High and small requests ask for a {@link Pass} and do their own I/O. Streams hand out chunks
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
  private static final double STREAMS_SHARE_BESIDE_SMALL = 0.5;

  private final Limits limits;
  private final Round<C> round;
  private final Floor underHigh;
  private final Floor underSmall = new Floor(STREAMS_SHARE_BESIDE_SMALL, STREAMS_RUN_NANOS);
  private final Set<Pass> opening = new LinkedHashSet<>();
  private final Set<Pass> waitingHigh = new LinkedHashSet<>();
  private final Set<Pass> waitingSmall = new LinkedHashSet<>();
  private final Set<Pass> highAtDisk = new LinkedHashSet<>();
  private final Set<Pass> smallAtDisk = new LinkedHashSet<>();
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
    if (kind == Pass.Kind.OPENING) {
      opening.add(pass);
      pass.grant();
    } else {
      (kind == Pass.Kind.HIGH ? waitingHigh : waitingSmall).add(pass);
    }
    admit();
    return pass;
  }

  /** Returns a pass, or withdraws one that is still waiting. A second call does nothing. */
  public void finish(Pass pass, long nowNanos) {
    account(nowNanos);
    if (pass.kind == Pass.Kind.OPENING) {
      opening.remove(pass);
    } else if (pass.kind == Pass.Kind.HIGH) {
      (pass.isGranted() ? highAtDisk : waitingHigh).remove(pass);
    } else {
      (pass.isGranted() ? smallAtDisk : waitingSmall).remove(pass);
    }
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
    if (chunk == null && !heldByHigh() && (smallAtDisk.isEmpty() || underSmall.overrules())) {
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

  private void account(long timeNanos) {
    long elapsedNanos = Math.max(0, timeNanos - nowNanos);
    if (othersWantDisk()) {
      if (streamsWantDisk() && !heldByHigh()) {
        underSmall.elapse(elapsedNanos, !smallAtDisk.isEmpty());
      }
      underHigh.elapse(elapsedNanos, isHighAtDisk());
    }
    nowNanos += elapsedNanos;
  }

  private void admit() {
    if (!streamsWantDisk()) {
      underSmall.forgive();
    }
    if (!othersWantDisk()) {
      underHigh.forgive();
    }
    while (!waitingHigh.isEmpty() && !underHigh.isDue()) {
      grantFirst(waitingHigh, highAtDisk);
      lastHighNanos = nowNanos;
    }
    while (!waitingSmall.isEmpty() && (hasRoomForSmall() || isOverdue(first(waitingSmall)))) {
      grantFirst(waitingSmall, smallAtDisk);
    }
  }

  private void grantFirst(Set<Pass> waiting, Set<Pass> atDisk) {
    Pass pass = first(waiting);
    waiting.remove(pass);
    atDisk.add(pass);
    headMoved = true;
    pass.grant();
  }

  private boolean hasRoomForSmall() {
    boolean besideHigh = nowNanos - lastHighNanos < HIGH_MEMORY_NANOS;
    return smallAtDisk.size() < (besideHigh ? SMALL_AT_DISK_BESIDE_HIGH : SMALL_AT_DISK)
        && !heldByHigh()
        && !underSmall.isDue();
  }

  private boolean isOverdue(Pass pass) {
    return nowNanos - pass.askedAtNanos >= limits.patienceNanos();
  }

  private boolean heldByHigh() {
    return isHighAtDisk() && !underHigh.overrules();
  }

  private boolean isHighAtDisk() {
    return !highAtDisk.isEmpty()
        || (!opening.isEmpty() && nowNanos - first(opening).askedAtNanos >= SLOW_OPEN_NANOS);
  }

  private boolean streamsWantDisk() {
    return round.size() > 0 || chunksAtDisk > 0;
  }

  private boolean othersWantDisk() {
    return streamsWantDisk() || !waitingSmall.isEmpty() || !smallAtDisk.isEmpty();
  }

  private static Pass first(Set<Pass> passes) {
    return passes.iterator().next();
  }
}
