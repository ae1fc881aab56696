package dev.headway.bench.replay.policy;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Limits;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.settings.Profile;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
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

  private static final class Sent extends Chunk {
    private final Request request;

    Sent(Stream stream, Request request) {
      super(stream, request.lengthBytes());
      this.request = request;
    }
  }

  private final Limits limits =
      new Limits(
          Settings.TURN_BYTES.in(key -> null),
          Settings.FLOOR.in(key -> null) / 100.0,
          new InFlightBudget.Goal(
              Profile.BALANCED.budget().toNanos(), Long.MAX_VALUE, Long.MAX_VALUE),
          HDFS_CLIENT_TIMEOUT);
  private final DiskScheduler scheduler =
      new DiskScheduler(limits, Shares.EQUAL, DiskCosts.TYPICAL, 0);
  private final Deque<Sent> atDisk = new ArrayDeque<>();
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
    Staging staging = side.takeStagingOf(request);
    if (staging.requests.isEmpty()) {
      staging.busySince = request.number();
    }
    staging.requests.add(request);
    staging.bytes += request.lengthBytes();
    side.list(staging);
    side.unfinished++;
    scheduler.join(staging, nowNanos);
    if (side.unfinished == queueRequests && !side.busy.first().isFull()) {
      // No queue can grow now, so gathering would only leave the drive idle.
      Staging longest = side.busy.first();
      side.unlist(longest);
      longest.cramped = true;
      side.list(longest);
      scheduler.join(longest, nowNanos);
    }
  }

  @Override
  public void grew(Request request, int addedBytes, long nowNanos) {
    Side side = side(request);
    Staging staging = side.takeStagingOf(request);
    staging.bytes += addedBytes;
    side.list(staging);
    scheduler.join(staging, nowNanos);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    askedNanos = nowNanos;
    if (!(scheduler.nextChunk(nowNanos) instanceof Sent sent)) {
      return null;
    }
    atDisk.add(sent);
    return sent.request;
  }

  @Override
  public @Nullable Request nextOnSsd() {
    return ssd == null ? null : ssd.nextTaken();
  }

  @Override
  public void completed(Request request, long nowNanos) {
    side(request).unfinished--;
    scheduler.finish(atDisk.remove(), nowNanos);
  }

  @Override
  public long wakeAtNanos() {
    long sleepNanos = scheduler.hasChunk() ? 0 : scheduler.sleepNanos();
    return sleepNanos == Long.MAX_VALUE ? NEVER : askedNanos + Math.max(1, sleepNanos);
  }

  private Side side(Request request) {
    return request.isRead() ? reads : writes;
  }

  /**
   * The staging queues of one direction. There can be one for each queued request, so they are kept
   * sorted and never searched. A queue is therefore unlisted before it changes, and listed after.
   */
  private final class Side {
    final Stream.Direction direction;

    /** The full queues, then the others from the longest. Of equals, the oldest is first. */
    final NavigableSet<Staging> busy =
        new TreeSet<>(
            Comparator.comparing((Staging staging) -> !staging.isFull())
                .thenComparingInt(staging -> -staging.requests.size())
                .thenComparingLong(staging -> staging.busySince));

    int unfinished;

    /** An empty queue is kept for its wait timer. The one that was used longest ago is first. */
    private final NavigableSet<Staging> idle =
        new TreeSet<>(Comparator.comparingLong(staging -> staging.lastUse));

    private final Map<Long, Staging> byProcess = new HashMap<>();
    private long uses;

    Side(Stream.Direction direction) {
      this.direction = direction;
    }

    /** The queue of a request's process, unlisted. */
    Staging takeStagingOf(Request request) {
      Staging staging = byProcess.get(request.process());
      if (staging != null) {
        unlist(staging);
      } else {
        if (byProcess.size() >= MOST_IDLE_QUEUES && !idle.isEmpty()) {
          byProcess.remove(idle.first().process);
          idle.pollFirst();
        }
        staging = new Staging(this, request.process());
        byProcess.put(request.process(), staging);
      }
      staging.lastUse = ++uses;
      return staging;
    }

    void unlist(Staging staging) {
      (staging.requests.isEmpty() ? idle : busy).remove(staging);
    }

    void list(Staging staging) {
      (staging.requests.isEmpty() ? idle : busy).add(staging);
    }
  }

  private final class Staging extends Stream {
    final Side side;
    final long process;
    final RequestQueue requests = new RequestQueue();
    long bytes;
    boolean cramped;

    /** The number of the request that last found it empty. */
    long busySince;

    /** Rises with each request that it gets or that grows. */
    long lastUse;

    /** How many requests are left of those that were judged bulky together. */
    int judged;

    Staging(Side side, long process) {
      super(ServiceClass.STREAM, TENANT, side.direction);
      this.side = side;
      this.process = process;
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
    public @Nullable Sent nextChunk(long mostBytes) {
      if (requests.isEmpty()) {
        return null;
      }
      side.unlist(this);
      Sent sent = take();
      side.list(this);
      return sent;
    }

    private @Nullable Sent take() {
      if (ssd != null && side == writes && leavesFor(ssd)) {
        return null;
      }
      Request request = requests.sweep();
      if (ssd != null && side == writes) {
        judged--;
        ssd.overwritten(request);
      }
      bytes -= request.lengthBytes();
      cramped = false;
      return new Sent(this, request);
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
      bytes = 0;
      cramped = false;
      return true;
    }
  }
}
