package dev.headway.core;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves streams between gathering, their tenants' queues of marked streams, and out. */
final class Marked<C extends Chunk> {
  private final Tenants<C> tenants;
  private final Gathering<C> gathering = new Gathering<>();

  /** Every marked stream by the time of its last chunk or its marking, earliest first. */
  private final Set<Stream<C>> byWait = new LinkedHashSet<>();

  private int normalStreams;

  Marked(Tenants<C> tenants) {
    this.tenants = tenants;
  }

  int size() {
    return byWait.size();
  }

  boolean anyNormal() {
    return normalStreams > 0;
  }

  void arrive(Stream<C> stream, long nowNanos) {
    if (stream.hasArrived) {
      stream.waitTimer.add(nowNanos - stream.arrivedAtNanos);
    }
    stream.hasArrived = true;
    stream.arrivedAtNanos = nowNanos;
    if (stream.state != Stream.State.MARKED) {
      place(stream, stream.demand(), nowNanos);
    }
  }

  /** Marks the streams whose timers have ended, in that order. */
  void advance(long nowNanos) {
    for (Stream<C> due = gathering.firstDue(nowNanos);
        due != null;
        due = gathering.firstDue(nowNanos)) {
      place(due, Stream.Demand.FULL, nowNanos);
    }
  }

  long untilNextNanos(long nowNanos) {
    return gathering.untilFirstNanos(nowNanos);
  }

  /** Notes that a stream has had a chunk. */
  void served(Stream<C> stream, long nowNanos) {
    byWait.remove(stream);
    byWait.add(stream);
    stream.waitingSinceNanos = nowNanos;
  }

  /** A stream that has had nothing since the given time, or null. */
  @Nullable Stream<C> waitingSince(long timeNanos) {
    Stream<C> longest = byWait.isEmpty() ? null : byWait.iterator().next();
    return longest != null && timeNanos - longest.waitingSinceNanos >= 0 ? longest : null;
  }

  /** Ends a turn that was cut short. Reads that were marked stay so; writes may gather again. */
  void requeue(Stream<C> stream, Tenant<C> tenant, long nowNanos) {
    Stream.Demand demand = stream.demand();
    if (demand == Stream.Demand.FULL
        || (demand == Stream.Demand.SOME && stream.direction == Stream.Direction.READ)) {
      tenant.marked.remove(stream);
      tenant.marked.add(stream);
    } else {
      remove(stream, tenant, nowNanos);
      place(stream, demand, nowNanos);
    }
  }

  void remove(Stream<C> stream, Tenant<C> tenant, long nowNanos) {
    stream.state = Stream.State.OUT;
    byWait.remove(stream);
    tenant.marked.remove(stream);
    count(stream, tenant, -1);
    tenants.release(tenant, nowNanos);
  }

  private void place(Stream<C> stream, Stream.Demand demand, long nowNanos) {
    if (demand == Stream.Demand.SOME) {
      gathering.add(stream, nowNanos);
      return;
    }
    gathering.remove(stream);
    if (demand == Stream.Demand.FULL) {
      Tenant<C> tenant = tenants.hold(stream.tenantId, nowNanos);
      stream.state = Stream.State.MARKED;
      tenant.marked.add(stream);
      count(stream, tenant, 1);
      served(stream, nowNanos);
    }
  }

  private void count(Stream<C> stream, Tenant<C> tenant, int change) {
    if (!stream.low) {
      tenant.normalStreams += change;
      normalStreams += change;
    }
  }
}
