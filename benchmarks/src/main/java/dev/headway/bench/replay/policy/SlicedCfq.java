package dev.headway.bench.replay.policy;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * CFQ as Linux had it until 5.0, with its defaults and one priority: each queue owns the drive for
 * a slice of time, and the drive idles a little for a sequential process whose queue has run dry.
 */
final class SlicedCfq implements Policy {
  private static final long SYNC_SLICE_NANOS = Duration.ofMillis(100).toNanos();
  private static final long ASYNC_SLICE_NANOS = Duration.ofMillis(40).toNanos();
  private static final long IDLE_NANOS = Duration.ofMillis(8).toNanos();
  private static final long TARGET_LATENCY_NANOS = Duration.ofMillis(300).toNanos();
  private static final long SYNC_EXPIRY_NANOS = Duration.ofMillis(125).toNanos();
  private static final long ASYNC_EXPIRY_NANOS = Duration.ofMillis(250).toNanos();
  private static final long MOST_BACK_BYTES = 16 << 20;

  /** What slice_async_rq comes to at the default priority. */
  private static final int ASYNC_SLICE_REQUESTS = 16;

  /** One queue's time at the drive. It is counted from its first completion. */
  private static final class Slice {
    final CfqOwner owner;
    final RequestQueue queue;
    int served;
    long endNanos = NEVER;
    long idleUntilNanos;

    Slice(CfqOwner owner, RequestQueue queue) {
      this.owner = owner;
      this.queue = queue;
    }
  }

  /** The queues that wait for a slice, in turn order. */
  private final Map<CfqOwner, RequestQueue> waiting = new LinkedHashMap<>();

  private final Habits habits = new Habits(2 * IDLE_NANOS);
  private @Nullable Slice slice;
  private long headBytes;

  @Override
  public void add(Request request, long nowNanos) {
    CfqOwner owner = CfqOwner.of(request);
    if (slice != null && slice.owner.equals(owner)) {
      slice.queue.add(request);
    } else {
      waiting.computeIfAbsent(owner, absent -> new RequestQueue()).add(request);
    }
    if (request.isSync()) {
      habits.added(request, nowNanos);
      // A process that waits takes the drive from background writes.
      if (slice != null && !slice.owner.sync()) {
        endSlice(slice);
        slice = begin(owner);
      }
    }
  }

  @Override
  public void grew(Request request, int addedBytes, long nowNanos) {
    if (request.isSync()) {
      habits.grew(request);
    }
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    if (slice != null && isOver(slice, nowNanos)) {
      endSlice(slice);
    }
    if (slice == null && !waiting.isEmpty()) {
      slice = begin(waiting.keySet().iterator().next());
    }
    if (slice == null || slice.queue.isEmpty()) {
      return null;
    }
    RequestQueue queue = slice.queue;
    long patience = slice.owner.sync() ? SYNC_EXPIRY_NANOS : ASYNC_EXPIRY_NANOS;
    boolean expired = slice.served++ == 0 && queue.expiresAtNanos(patience) <= nowNanos;
    Request request = expired ? queue.oldest() : queue.nearest(headBytes, MOST_BACK_BYTES);
    headBytes = request.endBytes();
    return queue.take(request);
  }

  @Override
  public void completed(Request request, long nowNanos) {
    if (request.isSync()) {
      habits.completed(request, nowNanos);
    }
    if (slice == null || !slice.owner.equals(CfqOwner.of(request))) {
      return;
    }
    if (slice.endNanos == NEVER) {
      slice.endNanos = nowNanos + lengthNanos(slice.owner);
    }
    if (request.isSync()) {
      Habits.Habit habit = habits.of(request.process());
      long worthNanos = Math.min(IDLE_NANOS, slice.endNanos - nowNanos);
      boolean idles = !habit.isSeeky() && habit.thinkNanos <= worthNanos;
      slice.idleUntilNanos = nowNanos + (idles ? IDLE_NANOS : 0);
    }
  }

  @Override
  public long wakeAtNanos() {
    return slice == null ? NEVER : Math.min(slice.idleUntilNanos, slice.endNanos);
  }

  /** Slices shrink so that a round fits the target latency, down to two idle periods. */
  private long lengthNanos(CfqOwner owner) {
    long full = owner.sync() ? SYNC_SLICE_NANOS : ASYNC_SLICE_NANOS;
    double share = (double) TARGET_LATENCY_NANOS / (SYNC_SLICE_NANOS * (waiting.size() + 1));
    return (long) (full * Math.min(1, Math.max(share, 2.0 * IDLE_NANOS / SYNC_SLICE_NANOS)));
  }

  private boolean isOver(Slice current, long nowNanos) {
    return nowNanos >= current.endNanos
        || (current.queue.isEmpty() && nowNanos >= current.idleUntilNanos)
        || (!current.owner.sync() && current.served >= ASYNC_SLICE_REQUESTS && !waiting.isEmpty());
  }

  private Slice begin(CfqOwner owner) {
    return new Slice(owner, Objects.requireNonNull(waiting.remove(owner)));
  }

  private void endSlice(Slice current) {
    if (!current.queue.isEmpty()) {
      waiting.put(current.owner, current.queue);
    }
    slice = null;
  }
}
