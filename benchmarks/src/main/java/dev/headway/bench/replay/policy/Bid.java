package dev.headway.bench.replay.policy;

import dev.headway.core.Chunk;
import dev.headway.core.DiskScheduler;
import dev.headway.core.Limits;
import dev.headway.core.Stream;
import dev.headway.core.TenantId;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.collections4.map.LRUMap;
import org.jspecify.annotations.Nullable;

/**
 * The DataNode's own scheduler, with its default settings. This class only holds the requests: one
 * staging queue for each process and direction, sorted by place. A trace has no tenants, so all are
 * one, and queues are served in the order of their marking, as in the BID paper.
 */
final class Bid implements Policy {
  private static final TenantId TENANT = new TenantId("trace", "");
  private static final Duration HDFS_CLIENT_TIMEOUT = Duration.ofSeconds(60);
  private static final int MOST_IDLE_QUEUES = 16_384;

  private record Sent(Request request) implements Chunk {
    @Override
    public long bytes() {
      return request.lengthBytes();
    }
  }

  private final Limits limits =
      new Limits(
          Settings.TURN_BYTES.in(key -> null),
          Settings.FLOOR.in(key -> null) / 100.0,
          HDFS_CLIENT_TIMEOUT);
  private final DiskScheduler<Sent> scheduler = new DiskScheduler<>(limits, 0);
  private final Side reads = new Side(Stream.Direction.READ);
  private final Side writes = new Side(Stream.Direction.WRITE);
  private final int queueRequests;
  private final @Nullable SsdTier ssd;
  private long askedNanos;

  Bid(int queueRequests) {
    this(queueRequests, null);
  }

  /** With an SSD, this is BID-Hybrid. */
  Bid(int queueRequests, @Nullable SsdTier ssd) {
    this.ssd = ssd;
    this.queueRequests = queueRequests;
  }

  @Override
  public void add(Request request, long nowNanos) {
    if (ssd != null && ssd.takeIfHeld(request)) {
      return;
    }
    Side side = side(request);
    Staging staging = side.stagingOf(request);
    staging.requests.add(request);
    staging.bytes += request.lengthBytes();
    side.busy.add(staging);
    side.unfinished++;
    scheduler.join(staging, nowNanos);
    if (side.unfinished == queueRequests && side.busy.stream().noneMatch(Staging::isFull)) {
      // No queue can grow now, so gathering would only leave the drive idle.
      Staging longest = Collections.max(side.busy, Comparator.comparingInt(s -> s.requests.size()));
      longest.cramped = true;
      scheduler.join(longest, nowNanos);
    }
  }

  @Override
  public void grew(Request request, int addedBytes, long nowNanos) {
    Staging staging = side(request).stagingOf(request);
    staging.bytes += addedBytes;
    scheduler.join(staging, nowNanos);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    askedNanos = nowNanos;
    Sent sent = scheduler.nextChunk(nowNanos);
    return sent == null ? null : sent.request();
  }

  @Override
  public @Nullable Request nextOnSsd() {
    return ssd == null ? null : ssd.nextTaken();
  }

  @Override
  public void completed(Request request, long nowNanos) {
    side(request).unfinished--;
    scheduler.finishChunk(nowNanos);
  }

  @Override
  public long wakeAtNanos() {
    long sleepNanos = scheduler.sleepNanos();
    return sleepNanos == Long.MAX_VALUE ? NEVER : askedNanos + Math.max(1, sleepNanos);
  }

  private Side side(Request request) {
    return request.isRead() ? reads : writes;
  }

  /** The staging queues of one direction. */
  private final class Side {
    final Stream.Direction direction;
    final Set<Staging> busy = new LinkedHashSet<>();
    int unfinished;

    /** An empty queue is kept for its wait timer. */
    private final Map<Long, Staging> byProcess =
        new LRUMap<>(MOST_IDLE_QUEUES, 16, 0.75f, true) {
          private static final long serialVersionUID = 1;

          @Override
          protected boolean removeLRU(LinkEntry<Long, Staging> entry) {
            return entry.getValue().requests.isEmpty();
          }
        };

    Side(Stream.Direction direction) {
      this.direction = direction;
    }

    Staging stagingOf(Request request) {
      return byProcess.computeIfAbsent(request.process(), process -> new Staging(this));
    }
  }

  private final class Staging extends Stream<Sent> {
    final Side side;
    final RequestQueue requests = new RequestQueue();
    long bytes;
    boolean cramped;

    /** How many requests are left of those that were judged bulky together. */
    int judged;

    Staging(Side side) {
      super(TENANT, side.direction, false);
      this.side = side;
    }

    boolean isFull() {
      return cramped || bytes >= limits.turnBytes();
    }

    @Override
    public Demand demand() {
      if (requests.isEmpty()) {
        return Demand.NONE;
      }
      return isFull() ? Demand.FULL : Demand.SOME;
    }

    @Override
    public @Nullable Sent nextChunk() {
      if (requests.isEmpty() || (ssd != null && side == writes && leavesFor(ssd))) {
        return null;
      }
      Request request = requests.sweep();
      if (ssd != null && side == writes) {
        judged--;
        ssd.overwritten(request);
      }
      bytes -= request.lengthBytes();
      cramped = false;
      if (requests.isEmpty()) {
        side.busy.remove(this);
      }
      return new Sent(request);
    }

    private boolean leavesFor(SsdTier tier) {
      int count = requests.size();
      if (judged > 0) {
        return false;
      }
      if (!tier.takeIfScattered(requests)) {
        judged = count;
        return false;
      }
      side.unfinished -= count;
      side.busy.remove(this);
      bytes = 0;
      cramped = false;
      return true;
    }
  }
}
