package dev.headway.core.dispatch;

import dev.headway.core.device.Attainment;
import dev.headway.core.device.BatchCost;
import dev.headway.core.device.CostModel;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.device.Objective;
import dev.headway.core.dispatch.ServiceClass.Trait;
import dev.headway.core.stream.RecentlyUsed;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The way of a high read to its rank: into a batch, if its objective leaves it time, and then past
 * its {@link Rivals}.
 *
 * <p>A read costs a stream two seeks, there and back. Reads that go together share the way back,
 * and the drive shortens the ways between them. So while the head is with a stream, reads gather
 * until the first of them would otherwise end late, by the predicted cost of them all and of what
 * is in flight. They go at once when the head leaves the stream anyway, or when no more are likely
 * to come. A read without an objective never waits here, whatever its deadline.
 */
final class HighReads {
  /** A longer wait would save under a fortieth of the disk's time. */
  private static final long LONGEST_HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  /** Reads are held only if the whole wait brings at least so many more, on average. */
  private static final double LEAST_COMPANY = 0.15;

  /** A read next to a recent one, this soon after one has ended, is the rest of the same call. */
  private static final long SEQUEL_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  /** The work in flight may take this part of a read's objective or deadline. */
  private static final double IN_FLIGHT_PART = 0.1;

  private static final int MOST_OBJECTIVES = 64;

  private final InFlightBudget budget;
  private final BatchCost cost;
  private final long firstPositioningNanos;
  private final Rivals rivals = new Rivals();
  private final Arrivals arrivals = new Arrivals();
  private final Map<Objective, Outcomes> outcomes = new RecentlyUsed<>(MOST_OBJECTIVES);
  private final Set<Request> batch = new LinkedHashSet<>();
  private final Set<Request> atDisk = new LinkedHashSet<>();

  /** All the disk time that high reads have had. */
  private long servedNanos;

  private long endedAtNanos;
  private long untilReleaseNanos = Long.MAX_VALUE;

  HighReads(CostModel costs, InFlightBudget budget, long nowNanos) {
    this.budget = budget;
    this.cost = new BatchCost(costs);
    this.firstPositioningNanos = costs.positioningNanos();
    this.endedAtNanos = nowNanos - SEQUEL_NANOS;
  }

  static boolean covers(Request request) {
    return request.service.rank == ServiceClass.URGENT && !request.writes() && request.bytes > 0;
  }

  /** The disk time that a request can afford to find ahead of it; 0 if it has no objective. */
  static long affordedNanos(Request request) {
    Objective objective = request.objective;
    long nanos = objective == null ? 0 : Math.min(objective.nanos(), request.deadlineNanos);
    return (long) (IN_FLIGHT_PART * nanos);
  }

  /** Notes a new request of any class. */
  void asked(Request request, long nowNanos) {
    request.askedAtNanos = nowNanos;
    if (covers(request)) {
      request.servedBeforeNanos = servedNanos;
      arrivals.count(1, nowNanos);
      Outcomes own = outcomesOf(request);
      boolean sequel = request.followsAnother && nowNanos - endedAtNanos < SEQUEL_NANOS;
      request.plannedNanos =
          own == null || sequel ? 0 : Math.min(own.plannedNanos(), request.deadlineNanos);
    }
  }

  /** How long a request may wait at most, if its deadline is to be met. */
  long patienceNanos(Request request) {
    return covers(request)
        ? Math.max(0, request.deadlineNanos - cost.nanos(1, request.bytes))
        : Long.MAX_VALUE;
  }

  /** Takes a read in. It comes out of {@link #next}, perhaps at once. */
  void add(Request request) {
    batch.add(request);
  }

  /** Takes out a request that waits, if it is here. */
  void withdraw(Request request) {
    batch.remove(request);
    rivals.remove(request);
  }

  /**
   * Whether a read may go because its deadline has come. Only a flood is ever refused, which could
   * otherwise take the floor and its rivals' latency by giving all its reads a deadline.
   */
  boolean excuses(Request request, Reserve floor) {
    return floor.allowsException() && rivals.excuses(request);
  }

  void started(Request request) {
    if (covers(request)) {
      atDisk.add(request);
    }
  }

  /** Ends what {@link #asked} began. Its disk time must have been set, if it had started. */
  void finished(Request request, long nowNanos) {
    if (!covers(request)) {
      return;
    }
    arrivals.count(-1, nowNanos);
    rivals.remove(request);
    if (atDisk.remove(request) && !request.followsAnother) {
      cost.learn(request.bytes, request.diskNanos, atDisk.size() + 1);
    }
    Outcomes own = outcomesOf(request);
    if (own != null) {
      long behindNanos = servedNanos - request.servedBeforeNanos;
      own.add(nowNanos - request.askedAtNanos, behindNanos, request.gatheredNanos, nowNanos);
    }
    servedNanos += request.diskNanos;
    endedAtNanos = nowNanos;
  }

  /**
   * Lets the batch go on, if it is time.
   *
   * @param streaming whether the head is with a stream that would go on
   * @param bulk whether any work wants a turn
   */
  void release(boolean streaming, boolean bulk, long nowNanos) {
    long waitNanos = batch.isEmpty() || !bulk ? 0 : slackNanos(streaming, nowNanos);
    untilReleaseNanos = waitNanos > 0 ? waitNanos : Long.MAX_VALUE;
    if (waitNanos <= 0) {
      for (Request request : batch) {
        request.gatheredNanos = nowNanos - request.askedAtNanos;
        rivals.ask(request, nowNanos);
      }
      batch.clear();
    }
  }

  /** A read that may go on to its rank, or null. */
  @Nullable Request next(long nowNanos) {
    return rivals.next(nowNanos);
  }

  /** How long after the last {@link #release} the batch is due. */
  long untilReleaseNanos() {
    return untilReleaseNanos;
  }

  /** Each of these objectives that reads have had in the last five minutes. */
  List<Attainment> attainments(Set<Objective> inForce, long nowNanos) {
    outcomes.keySet().retainAll(inForce);
    outcomes.values().removeIf(own -> own.isEmpty(nowNanos));
    List<Attainment> all = new ArrayList<>();
    outcomes
        .values()
        .forEach(own -> all.add(own.sum(cost.positioningNanos(), firstPositioningNanos, nowNanos)));
    return all;
  }

  private long slackNanos(boolean streaming, long nowNanos) {
    long bytes = 0;
    long leftNanos = Long.MAX_VALUE;
    long heldNanos = 0;
    for (Request request : batch) {
      bytes += request.bytes;
      leftNanos = Math.min(leftNanos, request.plannedNanos - (nowNanos - request.askedAtNanos));
      heldNanos = Math.max(heldNanos, nowNanos - request.askedAtNanos);
    }
    // One more may come meanwhile, and the drive may serve it first.
    int reads = batch.size() + atDisk.size() + (streaming ? 1 : 0);
    long aheadNanos = streaming ? budget.aheadNanos(ServiceClass.TURNS, nowNanos) : 0;
    long costNanos = aheadNanos + cost.nanos(reads, bytes);
    long slackNanos = Math.min(leftNanos - costNanos, LONGEST_HOLD_NANOS - heldNanos);
    if (!streaming) {
      return endangers(costNanos, nowNanos) ? slackNanos : 0;
    }
    return arrivals.expectedIn(heldNanos + slackNanos) < LEAST_COMPANY ? 0 : slackNanos;
  }

  /**
   * The drive may serve a newcomer ahead of a read that has waited and has no time to spare. So the
   * newcomer, which has, stays back until that one has ended.
   */
  private boolean endangers(long costNanos, long nowNanos) {
    for (Request request : atDisk) {
      if (request.gatheredNanos > 0
          && request.plannedNanos - (nowNanos - request.askedAtNanos) < costNanos) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Outcomes outcomesOf(Request request) {
    return request.objective == null || !request.service.is(Trait.PROTECTED)
        ? null
        : outcomes.computeIfAbsent(request.objective, Outcomes::new);
  }
}
