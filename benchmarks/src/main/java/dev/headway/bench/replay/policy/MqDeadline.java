package dev.headway.bench.replay.policy;

import org.jspecify.annotations.Nullable;

/**
 * Linux's deadline scheduler, with its defaults. An expired request only says where the next sorted
 * batch starts, so it keeps sorting under any load.
 */
final class MqDeadline implements Policy {
  private static final int WRITES_STARVED = 2;

  private final RequestQueue reads = new RequestQueue();
  private final RequestQueue writes = new RequestQueue();
  private RequestQueue batch = reads;
  private int served = Deadline.BATCH;
  private int starved;
  private long headBytes;

  @Override
  public void add(Request request, long nowNanos) {
    (request.isRead() ? reads : writes).add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    if (reads.isEmpty() && writes.isEmpty()) {
      return null;
    }
    Request request = batch.ahead(headBytes);
    if (request == null || served == Deadline.BATCH) {
      RequestQueue last = batch;
      boolean writesTurn = !writes.isEmpty() && (reads.isEmpty() || starved++ >= WRITES_STARVED);
      batch = writesTurn ? writes : reads;
      starved = writesTurn ? 0 : starved;
      served = 0;
      long patience = writesTurn ? Deadline.WRITE_EXPIRY_NANOS : Deadline.READ_EXPIRY_NANOS;
      if (request == null || batch != last || batch.expiresAtNanos(patience) <= nowNanos) {
        request = batch.oldest();
      }
    }
    served++;
    headBytes = request.endBytes();
    return batch.take(request);
  }
}
