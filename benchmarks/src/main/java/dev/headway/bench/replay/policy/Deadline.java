package dev.headway.bench.replay.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The deadline scheduler as the BID paper tells it: expired requests in order of expiry, and
 * otherwise sorted batches, reads first. Once most requests have expired, it is a FIFO.
 */
final class Deadline implements Policy {
  static final long READ_EXPIRY_NANOS = Duration.ofMillis(500).toNanos();
  static final long WRITE_EXPIRY_NANOS = Duration.ofSeconds(5).toNanos();
  static final int BATCH = 16;

  private final RequestQueue reads = new RequestQueue();
  private final RequestQueue writes = new RequestQueue();
  private final int batchRequests;
  private RequestQueue batch = reads;
  private int left;

  Deadline(int batchRequests) {
    this.batchRequests = batchRequests;
  }

  @Override
  public void add(Request request, long nowNanos) {
    (request.isRead() ? reads : writes).add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    if (left == 0 || batch.isEmpty()) {
      left = 0;
      long read = reads.expiresAtNanos(READ_EXPIRY_NANOS);
      long write = writes.expiresAtNanos(WRITE_EXPIRY_NANOS);
      if (Math.min(read, write) <= nowNanos) {
        RequestQueue expired = read <= write ? reads : writes;
        return expired.take(expired.oldest());
      }
      batch = reads.isEmpty() ? writes : reads;
      if (batch.isEmpty()) {
        return null;
      }
      left = batchRequests;
    }
    left--;
    return batch.sweep();
  }
}
