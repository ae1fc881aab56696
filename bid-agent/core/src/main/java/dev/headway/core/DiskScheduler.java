package dev.headway.core;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may touch one disk. High requests come first, then small reads and syncs on their
 * tenants' credit, then the round of tenants' batches, and each level keeps a floor under the one
 * above it.
 *
 * <p>All but the streams ask for a {@link Pass} and do their own I/O. Streams hand out chunks
 * through {@link #nextChunk}. Timers, floors and promotions fall due with time alone, so the caller
 * asks again after {@link #sleepNanos}.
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

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long MOST_YIELD_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long HIGH_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long FLOOR_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
  private static final long STREAMS_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(60);
  private static final double STREAMS_SHARE = 0.5;

  private final Meter meter;
  private final Tenants<C> tenants;
  private final Round<C> round;
  private final Floor underSyncs = new Floor(STREAMS_SHARE, STREAMS_RUN_NANOS);
  private final Floor underSmall = new Floor(STREAMS_SHARE, STREAMS_RUN_NANOS);
  private final Passes opening = new Passes();
  private final Passes highReads = new Passes();
  private final Passes highSyncs = new Passes();
  private final Passes syncs = new Passes();
  private final Passes small = new Passes();
  private Limits limits;
  private Floor underHigh;
  private long nowNanos;
  private long lastHighNanos;
  private long lastFloodNanos;

  /** A scheduler with equal shares, for a disk of which nothing is known. */
  public DiskScheduler(Limits limits, long nowNanos) {
    this(limits, Shares.EQUAL, DiskCosts.TYPICAL, nowNanos);
  }

  /** {@code costs} is where the scheduler's learning of the disk starts. */
  public DiskScheduler(Limits limits, Shares shares, DiskCosts costs, long nowNanos) {
    this.limits = limits;
    this.meter = new Meter(costs, nowNanos);
    this.tenants = new Tenants<>(shares, limits.turnBytes, meter);
    this.round = new Round<>(limits, meter, tenants);
    this.underHigh = new Floor(limits.floorShare, FLOOR_RUN_NANOS);
    this.nowNanos = nowNanos;
    this.lastHighNanos = nowNanos - HIGH_MEMORY_NANOS;
    this.lastFloodNanos = lastHighNanos;
  }

  /** Changes the limits and shares, also for work that is waiting. */
  public void configure(Limits newLimits, Shares shares, long nowNanos) {
    account(nowNanos);
    if (newLimits.floorShare != limits.floorShare) {
      underHigh = new Floor(newLimits.floorShare, FLOOR_RUN_NANOS);
    }
    limits = newLimits;
    round.configure(newLimits);
    tenants.configure(shares, newLimits.turnBytes, this.nowNanos);
    admit();
  }

  /**
   * Asks for a pass.
   *
   * @param address where the I/O starts, in any numbering in which near on the disk is near
   * @param onGrant runs inside this call or a later one, and must not block
   */
  public Pass ask(
      Pass.Kind kind, TenantId id, long address, long bytes, Runnable onGrant, long nowNanos) {
    account(nowNanos);
    Pass pass = new Pass(kind, id, bytes, this.nowNanos, onGrant);
    if (kind == Pass.Kind.OPENING) {
      opening.grant(pass, this.nowNanos);
      return pass;
    }
    Tenant<C> tenant = tenants.hold(id, this.nowNanos);
    if (kind == Pass.Kind.SMALL) {
      pass.run = tenant.runs.add(address, bytes);
      pass.inRun = pass.run.isLocal();
      pass.run.pauses.begin(this.nowNanos);
      tenant.pauses.begin(this.nowNanos);
    }
    if (mustDefer(pass, tenant)) {
      round.defer(pass, tenant, this.nowNanos);
    } else if (tenant.share.floor > 0 && !isHigh(kind)) {
      passes(kind).addWithFloor(pass);
    } else {
      passes(kind).add(pass);
    }
    admit();
    return pass;
  }

  /** Returns a pass, or withdraws one that is still waiting. A second call does nothing. */
  public void finish(Pass pass, long nowNanos) {
    account(nowNanos);
    if (!pass.finished) {
      pass.finished = true;
      passes(pass.kind).remove(pass);
      if (pass.kind != Pass.Kind.OPENING) {
        settle(pass, tenants.held(pass.tenantId));
      }
    }
    admit();
  }

  /** Says that a stream has new work. Call it each time: the gaps set the stream's wait timer. */
  public void join(Stream<C> stream, long nowNanos) {
    account(nowNanos);
    round.join(stream, this.nowNanos);
    admit();
  }

  /** A chunk to start now, or null. Each one is followed by a call to {@link #finishChunk}. */
  public @Nullable C nextChunk(long nowNanos) {
    advance(nowNanos);
    if (round.chunksAtDisk() >= CHUNKS_AT_DISK) {
      return null;
    }
    boolean floorFirst = !streamsHeld() && round.isFloorBeforeOverdue(this.nowNanos);
    C chunk = floorFirst ? round.nextChunk(this.nowNanos) : null;
    if (chunk == null) {
      chunk = round.overdueChunk(this.nowNanos);
    }
    if (chunk == null && !streamsHeld()) {
      chunk = round.nextChunk(this.nowNanos);
    }
    admit();
    return chunk;
  }

  /** Ends the oldest chunk at the disk, and returns the disk time that it took. */
  public long finishChunk(long nowNanos) {
    account(nowNanos);
    long diskNanos = round.finishChunk(this.nowNanos);
    admit();
    return diskNanos;
  }

  /** Lets time pass, and grants the passes that have fallen due. */
  public void advance(long nowNanos) {
    account(nowNanos);
    admit();
  }

  /**
   * How soon to call {@link #nextChunk} if nothing else happens, from the time of the last call.
   * {@link Long#MAX_VALUE} if there is no need.
   */
  public long sleepNanos() {
    long nanos = round.untilMarkNanos(nowNanos);
    if (round.chunksAtDisk() < CHUNKS_AT_DISK && !streamsHeld()) {
      nanos = round.isTurnReady(nowNanos) ? 0 : Math.min(nanos, round.untilGivenUpNanos(nowNanos));
    }
    return round.hasWork() ? Math.min(nanos, POLL_NANOS) : nanos;
  }

  /**
   * Whether high requests have lately left the rest only its floor. Turns are then rare, and one
   * starved write can hold them all up. So repair should ask for passes, which go at once while it
   * is under its own floor.
   */
  public boolean isFlooded() {
    return nowNanos - lastFloodNanos < HIGH_MEMORY_NANOS;
  }

  /** How many streams are marked for a turn. */
  public int streams() {
    return round.streams();
  }

  /** Forgets the tenants that have been idle for a minute. A busy disk does so by itself. */
  public void forgetIdleTenants(long nowNanos) {
    tenants.forgetIdle(nowNanos);
  }

  /** What each tenant that is not forgotten has had. */
  public List<Usage> usage() {
    return tenants.usage();
  }

  /** The disk's costs as learnt so far. */
  public DiskCosts costs() {
    return meter.costs();
  }

  /**
   * Small reads and syncs go ahead of the round on credit, and join it when that runs out. A local
   * run does not break into another's batch: each would lose a seek for every few requests.
   */
  private boolean mustDefer(Pass pass, Tenant<C> tenant) {
    if (isFlooded() && tenant.id.equals(TenantId.SYSTEM) && !tenant.isCapped(nowNanos)) {
      return false;
    }
    if (pass.kind == Pass.Kind.SMALL
        && (tenant.backlogged || underSmall.isDue() || (pass.inRun && round.servesRun()))) {
      return true;
    }
    boolean needsCredit = pass.kind == Pass.Kind.SMALL || pass.kind == Pass.Kind.SYNC;
    return needsCredit && !tenants.hasCredit(tenant, nowNanos);
  }

  private void settle(Pass pass, Tenant<C> tenant) {
    long nanos = pass.isGranted() ? meter.complete(pass.grantedAtNanos, nowNanos) : 0;
    pass.diskNanos = nanos;
    long bytes = pass.isGranted() ? pass.bytes : 0;
    if (isHigh(pass.kind)) {
      tenants.record(tenant, nanos, bytes);
    } else {
      tenants.charge(tenant, nanos, bytes, tenants.smallPrice(tenant), nowNanos);
    }
    if (pass.run != null) {
      pass.run.pauses.end(nowNanos);
      tenant.pauses.end(nowNanos);
    }
    if (pass.deferred) {
      round.finish(pass, tenant, nanos);
    }
    tenants.release(tenant, nowNanos);
  }

  private static boolean isHigh(Pass.Kind kind) {
    return kind == Pass.Kind.HIGH || kind == Pass.Kind.HIGH_SYNC;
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
      case OVERDUE_SYNC:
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
    lastFloodNanos = underHigh.isDue() ? nowNanos : lastFloodNanos;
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
    Pass owed = isFlooded() ? small.underFloor(tenants) : null;
    if (owed != null && owed.tenantId.equals(TenantId.SYSTEM)) {
      grant(small, owed);
    }
    admit(syncs, underSyncs);
    admit(small, underSmall);
    round.advance(streamsHeld() ? 0 : mostSmallAtDisk(), nowNanos);
  }

  private int mostSmallAtDisk() {
    boolean besideHigh = nowNanos - lastHighNanos < HIGH_MEMORY_NANOS;
    return besideHigh ? SMALL_AT_DISK_BESIDE_HIGH : SMALL_AT_DISK;
  }

  /** Syncs hold back chunks only: one can take long, and a busy log always has one under way. */
  private void admit(Passes passes, Floor floor) {
    boolean held = floor.isDue() || underHigh.holdsBack(isHighReadAtDisk());
    while (passes.anyWaiting() && !held && passes.countAtDisk() < mostSmallAtDisk()) {
      grant(passes, passes.next(tenants));
    }
    while (passes.anyWaitingSince(nowNanos - limits.patienceNanos())) {
      grantFirst(passes);
    }
  }

  private void grantFirst(Passes passes) {
    grant(passes, passes.firstWaiting());
  }

  private void grant(Passes passes, Pass pass) {
    long lastChunkNanos = round.untilLastChunkNanos();
    pass.overtakeAtNanos = nowNanos + (lastChunkNanos <= MOST_YIELD_NANOS ? lastChunkNanos : 0);
    round.interrupt();
    passes.grant(pass, nowNanos);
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
    return highReads.anyAtDisk() || opening.anyAtDisk();
  }

  private boolean streamsWantDisk() {
    return round.wantsDisk();
  }

  private boolean othersWantDisk() {
    return streamsWantDisk()
        || small.anyWaiting()
        || small.anyAtDisk()
        || syncs.anyWaiting()
        || syncs.anyAtDisk();
  }
}
