package dev.headway.core;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tenants' batches one after another: when one ends, and what it may send meanwhile.
 *
 * <p>A stream's batch is a turn. A batch of small reads keeps to one run, and is as long as that
 * run so far: one request for a random reader. Then several tenants' reads are at the drive
 * together, which shortens its seeks. How many adapts by itself: while the tenant that is furthest
 * behind has requests at the disk, nobody else adds any.
 */
final class Round<C extends Chunk> {
  /** Beside normal work, a low stream gets this fraction of a turn and of its tenant's weight. */
  private static final int LOW_DIVISOR = 4;

  /** A run may last this many turns' time: beyond the seek, its clients must get going again. */
  private static final int RUN_TURNS = 2;

  /** A turn ends when its own tenant's deferred passes are this far behind. */
  private static final long PASSES_BEHIND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Meter meter;
  private final Tenants<C> tenants;
  private final Marked<C> marked;
  private final Backlog<C> backlog;
  private final Deque<Sent<C>> chunks = new ArrayDeque<>();
  private Limits limits;
  private @Nullable Batch<C> batch;
  private @Nullable Stream<C> lastServed;
  private boolean turnIsDry;

  Round(Limits limits, Meter meter, Tenants<C> tenants) {
    this.limits = limits;
    this.meter = meter;
    this.tenants = tenants;
    this.marked = new Marked<>(tenants);
    this.backlog = new Backlog<>(tenants);
  }

  void configure(Limits newLimits) {
    limits = newLimits;
  }

  int streams() {
    return marked.size();
  }

  int chunksAtDisk() {
    return chunks.size();
  }

  /** Work that is held back by its cap does not count. */
  boolean wantsDisk() {
    return batch != null || !chunks.isEmpty() || backlog.atDisk() > 0;
  }

  /** Whether anything is queued, capped or not. */
  boolean hasWork() {
    return marked.size() > 0 || backlog.anyTenant();
  }

  /** Whether the batch is a local run's. */
  boolean servesRun() {
    return batch != null && batch.run != null;
  }

  /** Whether {@link #nextChunk} has anything new to decide. */
  boolean isTurnReady(long nowNanos) {
    return batch != null
        && batch.stream != null
        && !turnIsDry
        && !(backlog.atDisk() > 0 && batch.mayAwaitDrain(nowNanos));
  }

  long untilMarkNanos(long nowNanos) {
    return marked.untilNextNanos(nowNanos);
  }

  long untilGivenUpNanos(long nowNanos) {
    return batch == null ? Long.MAX_VALUE : batch.untilGivenUpNanos(nowNanos);
  }

  void join(Stream<C> stream, long nowNanos) {
    marked.advance(nowNanos);
    marked.arrive(stream, nowNanos);
    turnIsDry &= batch != null && batch.stream != stream;
  }

  /** Notes that something outside the round has used the disk. */
  void interrupt() {
    lastServed = null;
  }

  /**
   * If an interruption would end the turn with a chunk still queued: how long until the drive has
   * begun that one. Otherwise 0.
   */
  long untilLastChunkNanos() {
    Stream<C> stream = batch == null ? null : batch.stream;
    if (batch == null || stream == null || chunks.size() < 2 || marked.size() < 2) {
      return 0;
    }
    return batch.bytes < turnBytes(stream) / 2 ? 0 : meter.transferNanos(chunks.getFirst().bytes);
  }

  /** Keeps a pass for its tenant's next batch. Later small reads of that tenant follow it. */
  void defer(Pass pass, Tenant<C> tenant, long nowNanos) {
    backlog.add(pass, tenant, nowNanos);
  }

  void finish(Pass pass, Tenant<C> tenant, long diskNanos) {
    backlog.remove(pass, tenant);
    tenant.passesAheadNanos += tenant.marked.isEmpty() ? 0 : diskNanos;
    if (batch != null && batch.tenant == tenant) {
      batch.diskNanos += diskNanos;
    }
  }

  /**
   * Marks streams, chooses a batch if there is none, and grants the deferred passes that are due.
   *
   * @param mostAtDisk how many may be at the disk; 0 while more urgent work holds the round back
   */
  void advance(int mostAtDisk, long nowNanos) {
    marked.advance(nowNanos);
    long tooOldNanos = nowNanos - limits.patienceNanos();
    for (Pass overdue = backlog.waitingSince(tooOldNanos);
        overdue != null;
        overdue = backlog.waitingSince(tooOldNanos)) {
      grant(overdue, tenants.held(overdue.tenantId), nowNanos);
    }
    Batch<C> now = current(nowNanos);
    while (now != null && now.stream == null && mostAtDisk > 0 && step(now, mostAtDisk, nowNanos)) {
      now = current(nowNanos);
    }
  }

  /** The next chunk of the current turn, or the first of the next. */
  @Nullable C nextChunk(long nowNanos) {
    for (Batch<C> now = current(nowNanos); now != null; now = current(nowNanos)) {
      Stream<C> stream = now.stream;
      if (stream == null || (backlog.atDisk() > 0 && now.mayAwaitDrain(nowNanos))) {
        return null;
      }
      if (now.requests > 0 && isOver(now, stream, nowNanos)) {
        marked.requeue(stream, now.tenant, nowNanos);
        end();
        continue;
      }
      C chunk = take(stream, now.tenant, nowNanos);
      turnIsDry = chunk == null;
      if (chunk != null) {
        now.took(chunk.bytes(), nowNanos);
        return chunk;
      }
      if (stream.direction == Stream.Direction.READ
          && !stream.isFinished()
          && now.anticipates(
              stream.waitTimer, !chunks.isEmpty(), meter.positioningNanos(), nowNanos)) {
        return null;
      }
      marked.remove(stream, now.tenant, nowNanos);
      end();
    }
    return null;
  }

  /**
   * Whether a tenant's floor goes before the streams that have waited too long. There can be so
   * many of those that their single chunks would take all the time there is.
   */
  boolean isFloorBeforeOverdue(long nowNanos) {
    return marked.waitingSince(nowNanos - limits.patienceNanos()) != null
        && tenants.anyUnderFloor(nowNanos);
  }

  /** One chunk for a stream that has waited too long. It keeps its place in the round. */
  @Nullable C overdueChunk(long nowNanos) {
    long tooOldNanos = nowNanos - limits.patienceNanos();
    for (Stream<C> stream = marked.waitingSince(tooOldNanos);
        stream != null;
        stream = marked.waitingSince(tooOldNanos)) {
      Tenant<C> tenant = tenants.held(stream.tenantId);
      C chunk = stream.demand() == Stream.Demand.NONE ? null : take(stream, tenant, nowNanos);
      if (chunk != null) {
        return chunk;
      }
      marked.remove(stream, tenant, nowNanos);
      if (batch != null && batch.stream == stream) {
        end();
      }
    }
    return null;
  }

  long finishChunk(long nowNanos) {
    Sent<C> sent = chunks.removeFirst();
    Tenant<C> tenant = sent.tenant;
    long nanos = meter.complete(sent.atNanos, nowNanos);
    meter.learn(sent.bytes, nanos, sent.seeks);
    tenants.charge(tenant, nanos, sent.bytes, sent.price, nowNanos);
    tenant.passesAheadNanos -= tenant.backlogged ? nanos : 0;
    if (batch != null && batch.tenant == tenant) {
      batch.diskNanos += nanos;
    }
    tenants.release(tenant, nowNanos);
    turnIsDry = false;
    return nanos;
  }

  private @Nullable Batch<C> current(long nowNanos) {
    while (batch == null && hasWork()) {
      Tenant<C> tenant = tenants.next(nowNanos);
      if (tenant == null) {
        break;
      }
      boolean passesFirst = tenant.backlogged && tenant.passesAheadNanos <= 0;
      Stream<C> stream = passesFirst ? null : tenants.nextStream(tenant);
      if (stream != null && stream.demand() == Stream.Demand.NONE) {
        marked.remove(stream, tenant, nowNanos);
      } else {
        batch = new Batch<>(tenant, stream, nowNanos);
      }
    }
    return batch;
  }

  private void end() {
    batch = null;
    turnIsDry = false;
  }

  /** Grants a batch's next pass or ends the batch; false if it must wait. */
  private boolean step(Batch<C> now, int mostAtDisk, long nowNanos) {
    Tenant<C> tenant = now.tenant;
    Run run = now.run;
    if (now.requests > 0 && (run == null || isRunOver(now, nowNanos))) {
      end();
      return true;
    }
    Collection<Pass> waiting = run == null ? tenant.deferred : run.waiting;
    if (!waiting.isEmpty()) {
      Pass pass = waiting.iterator().next();
      if (backlog.atDisk() >= mostAtDisk || (run == null && !begin(now, pass, nowNanos))) {
        return false;
      }
      now.took(pass.bytes, nowNanos);
      grant(pass, tenant, nowNanos);
      return true;
    }
    Pauses pauses = run == null ? tenant.pauses : run.pauses;
    if ((run == null ? tenant.deferredAtDisk : run.deferredAtDisk) > 0
        ? now.awaitsOwn(nowNanos)
        : now.anticipates(pauses.timer, false, meter.positioningNanos(), nowNanos)) {
      return false;
    }
    backlog.letUp(tenant, nowNanos);
    end();
    return true;
  }

  /**
   * Gives the batch to its first pass's run, if that is local. False while other requests are at
   * the drive, in whose queue the run would starve them.
   */
  private boolean begin(Batch<C> now, Pass first, long nowNanos) {
    Run run = first.run;
    if (run == null || !run.isLocal()) {
      return true;
    }
    if (backlog.atDisk() > run.deferredAtDisk && now.mayAwaitDrain(nowNanos)) {
      return false;
    }
    now.run = run;
    now.mostRequests = run.requests;
    now.mostNanos = longestNanos(now.tenant, Math.max(1, now.tenant.runs.waiting()), nowNanos);
    return true;
  }

  private boolean isRunOver(Batch<C> now, long nowNanos) {
    return now.requests >= now.mostRequests
        || now.ageNanos(nowNanos) >= now.mostNanos
        || now.diskNanos >= RUN_TURNS * meter.transferNanos(limits.turnBytes);
  }

  private void grant(Pass pass, Tenant<C> tenant, long nowNanos) {
    lastServed = null;
    backlog.grant(pass, tenant, nowNanos);
  }

  /**
   * After an interruption a change of stream costs no extra seek, so a turn that is half used ends
   * there. This also keeps those seeks, which cannot be interrupted, out of high reads' way.
   */
  private boolean isOver(Batch<C> turn, Stream<C> stream, long nowNanos) {
    Tenant<C> tenant = turn.tenant;
    long turnBytes = turnBytes(stream);
    return turn.bytes >= (lastServed == stream ? turnBytes : turnBytes / 2)
        || turn.ageNanos(nowNanos) >= longestNanos(tenant, tenant.marked.size(), nowNanos)
        || (tenant.backlogged && tenant.passesAheadNanos <= -PASSES_BEHIND_NANOS);
  }

  private long turnBytes(Stream<C> stream) {
    return limits.turnBytes / (isLowBesideNormal(stream) ? LOW_DIVISOR : 1);
  }

  /** How long a batch may last, so that each of a tenant's queues comes round soon enough. */
  private long longestNanos(Tenant<C> tenant, int queues, long nowNanos) {
    return limits.longestBatchNanos(queues / tenants.fraction(tenant, nowNanos));
  }

  private boolean isLowBesideNormal(Stream<C> stream) {
    return stream.low && (marked.anyNormal() || backlog.anyTenant());
  }

  private @Nullable C take(Stream<C> stream, Tenant<C> tenant, long nowNanos) {
    C chunk = stream.nextChunk();
    if (chunk != null) {
      if (!chunk.isPrelude()) {
        marked.served(stream, nowNanos);
      }
      tenant.holds++;
      int price = isLowBesideNormal(stream) && tenant.normalStreams == 0 ? LOW_DIVISOR : 1;
      chunks.addLast(new Sent<>(tenant, chunk.bytes(), price, lastServed != stream, nowNanos));
      lastServed = stream;
    }
    return chunk;
  }

  /** A chunk at the disk. */
  private static final class Sent<C extends Chunk> {
    private final Tenant<C> tenant;
    private final long bytes;
    private final int price;
    private final boolean seeks;
    private final long atNanos;

    Sent(Tenant<C> tenant, long bytes, int price, boolean seeks, long atNanos) {
      this.tenant = tenant;
      this.bytes = bytes;
      this.price = price;
      this.seeks = seeks;
      this.atNanos = atNanos;
    }
  }
}
