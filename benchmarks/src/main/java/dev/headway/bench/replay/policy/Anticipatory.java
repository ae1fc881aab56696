package dev.headway.bench.replay.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Linux's anticipatory scheduler, with its defaults: an elevator with deadlines and timed batches
 * of reads and writes. After a read it idles, if that process's next one is likely to be nearer
 * than anything queued.
 */
final class Anticipatory implements Policy {
  private static final long WAIT_NANOS = Duration.ofMillis(6).toNanos();
  private static final long READ_EXPIRY_NANOS = Duration.ofMillis(125).toNanos();
  private static final long WRITE_EXPIRY_NANOS = Duration.ofMillis(250).toNanos();
  private static final long READ_BATCH_NANOS = Duration.ofMillis(500).toNanos();
  private static final long WRITE_BATCH_NANOS = Duration.ofMillis(125).toNanos();
  private static final long MOST_BACK_BYTES = 512 << 20;
  private static final long CLOSE_BYTES = 4 << 20;

  private final RequestQueue reads = new RequestQueue();
  private final RequestQueue writes = new RequestQueue();
  private final Habits habits = new Habits(Duration.ofMillis(20).toNanos());
  private RequestQueue batch = reads;
  private long batchEndNanos = READ_BATCH_NANOS;
  private long expiryCheckNanos;
  private long headBytes;
  private long lastReader;
  private long waitUntilNanos;

  @Override
  public void add(Request request, long nowNanos) {
    (request.isRead() ? reads : writes).add(request);
    if (request.isRead()) {
      habits.added(request, nowNanos);
      waitUntilNanos = request.process() == lastReader ? 0 : waitUntilNanos;
    }
  }

  @Override
  public void grew(Request request, int addedBytes, long nowNanos) {
    if (request.isRead()) {
      habits.grew(request);
    }
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    if (reads.isEmpty() && writes.isEmpty()) {
      waitUntilNanos = nowNanos < waitUntilNanos ? waitUntilNanos : 0;
      return null;
    }
    RequestQueue other = batch == reads ? writes : reads;
    if (other.isEmpty()) {
      batchEndNanos = nowNanos + batchNanos();
    }
    if (nowNanos < batchEndNanos && !isExpired(nowNanos) && isWorthWaiting(nowNanos)) {
      return null;
    }
    if (nowNanos >= batchEndNanos || batch.isEmpty()) {
      batch = other;
      batchEndNanos = nowNanos + batchNanos();
      expiryCheckNanos = nowNanos;
    }
    Request request = batch.nearest(headBytes, MOST_BACK_BYTES);
    if (isExpired(nowNanos)) {
      request = batch.oldest();
      expiryCheckNanos = nowNanos + expiryNanos();
    }
    headBytes = request.endBytes();
    waitUntilNanos = 0;
    return batch.take(request);
  }

  @Override
  public void completed(Request request, long nowNanos) {
    if (request.isRead()) {
      habits.completed(request, nowNanos);
      lastReader = request.process();
      waitUntilNanos = habits.of(lastReader).isIdle() ? nowNanos + WAIT_NANOS : 0;
    }
  }

  @Override
  public long wakeAtNanos() {
    return waitUntilNanos == 0 ? NEVER : waitUntilNanos;
  }

  /** The sweep is broken off for an old request at most once in each period of expiry. */
  private boolean isExpired(long nowNanos) {
    return nowNanos >= expiryCheckNanos && batch.expiresAtNanos(expiryNanos()) <= nowNanos;
  }

  private boolean isWorthWaiting(long nowNanos) {
    if (nowNanos >= waitUntilNanos) {
      return false;
    }
    Habits.Habit habit = habits.of(lastReader);
    if (habit.thinkNanos > WAIT_NANOS) {
      return false;
    }
    return reads.isEmpty()
        || Math.abs(reads.nearest(headBytes, MOST_BACK_BYTES).offsetBytes() - headBytes)
            > Math.max(CLOSE_BYTES, habit.jumpBytes);
  }

  private long batchNanos() {
    return batch == reads ? READ_BATCH_NANOS : WRITE_BATCH_NANOS;
  }

  private long expiryNanos() {
    return batch == reads ? READ_EXPIRY_NANOS : WRITE_EXPIRY_NANOS;
  }
}
