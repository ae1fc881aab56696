package dev.headway.core.dispatch;

import dev.headway.core.device.CostModel;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.dispatch.ServiceClass.Trait;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures each request's disk time, and has the cost model and the budget learn from it.
 *
 * <p>A drive serves one command at a time, however many it has queued. So the time since the
 * previous completion belongs to the request that completes now.
 */
final class Books {
  /** Anything longer is a disk that froze, or another program's work. No tenant pays for that. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final double BUSY_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final CostModel costs;
  private final InFlightBudget budget;
  private long completedAtNanos;
  private @Nullable Flow lastStream;
  private int atDisk;
  private int flushes;
  private int reads;
  private double busyShare;

  Books(CostModel costs, InFlightBudget budget, long nowNanos) {
    this.costs = costs;
    this.budget = budget;
    this.completedAtNanos = nowNanos;
  }

  void elapse(long nanos) {
    busyShare += ((atDisk > 0 ? 1 : 0) - busyShare) * Math.min(1, nanos / BUSY_MEMORY_NANOS);
    budget.drain(reads == 0 ? nanos : 0);
  }

  /** Notes bytes that a stream has read by itself. */
  void untimed(long bytes) {
    busyShare = Math.min(1, busyShare + costs.transferNanos(bytes) / BUSY_MEMORY_NANOS);
  }

  double busyShare() {
    return busyShare;
  }

  void started(Request request, long nowNanos) {
    atDisk++;
    reads += request.writes() ? 0 : 1;
    if (request instanceof Chunk && request.writes()) {
      budget.write(request.address, request.bytes, request.seeks);
    }
    flushes += request.service.is(Trait.FLUSHES) ? 1 : 0;
    if (request.service.is(Trait.BUDGETED)) {
      request.budgetNanos = budget.take(request.service.rank, request.bytes);
    }
  }

  /** Sets the request's disk time. */
  void finished(Request request, long nowNanos) {
    long nanos =
        Math.max(0, Math.min(nowNanos - request.startedAtNanos, nowNanos - completedAtNanos));
    completedAtNanos = nowNanos;
    request.diskNanos = Math.min(nanos, LONGEST_NANOS + costs.transferNanos(request.bytes));
    Chunk chunk = request instanceof Chunk ? (Chunk) request : null;
    if (chunk != null && chunk.flow != lastStream) {
      lastStream = chunk.flow;
      budget.changeStream();
    }
    // Beside a flush nothing takes its usual time, so there is nothing to learn.
    if (flushes == 0) {
      long seekNanos = chunk == null || request.seeks ? seekNanos(request) : 0;
      budget.observe(nanos, seekNanos + costs.transferNanos(request.bytes));
      if (chunk != null) {
        long responseNanos = nowNanos - chunk.startedAtNanos;
        budget.learn(
            chunk.service.rank,
            chunk.writes(),
            chunk.bytes,
            chunk.seeks,
            chunk.seeks && !chunk.writes() ? asMeanWay(chunk, nanos) : nanos,
            responseNanos,
            nowNanos);
        if (!chunk.writes() && !chunk.seeks) {
          costs.learnZone(chunk.address, chunk.bytes, nanos, responseNanos);
        }
      }
    }
    if (chunk != null && chunk.writes() && budget.cachesWrites()) {
      // Or the time that the platter takes would be charged to whoever comes next.
      long seekNanos = chunk.seeks ? costs.positioningNanos() : 0;
      long zoneNanos = costs.zoneNanos(chunk.address, chunk.bytes);
      long platterNanos = zoneNanos > 0 ? zoneNanos : costs.transferNanos(chunk.bytes);
      chunk.diskNanos = Math.max(chunk.diskNanos, seekNanos + platterNanos);
    }
    budget.drain(request.service.is(Trait.FLUSHES) ? Long.MAX_VALUE : 0);
    reads -= request.writes() ? 0 : 1;
    atDisk--;
    flushes -= request.service.is(Trait.FLUSHES) ? 1 : 0;
    if (request.service.is(Trait.BUDGETED)) {
      budget.giveBack(request.service.rank, request.budgetNanos);
    }
  }

  private long seekNanos(Request request) {
    return (long) (request.way * costs.positioningNanos());
  }

  /** What a chunk would have taken from anywhere. Streams that are picked as near would mislead. */
  private long asMeanWay(Chunk chunk, long nanos) {
    long transferNanos = costs.transferNanos(chunk.bytes);
    return transferNanos + (long) ((nanos - transferNanos) / chunk.way);
  }
}
