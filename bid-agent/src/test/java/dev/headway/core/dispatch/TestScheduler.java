package dev.headway.core.dispatch;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.Locality;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** A scheduler with what a DataNode keeps beside it: the chunks at the disk, and the runs. */
final class TestScheduler {
  static final long MS = 1_000_000;
  static final InFlightBudget.Goal GOAL =
      new InFlightBudget.Goal(4 * MS, Long.MAX_VALUE, Long.MAX_VALUE);
  static final Limits LIMITS = new Limits(32 << 20, 0.1, GOAL, Duration.ofSeconds(60));

  final DiskScheduler core;

  private final Locality locality = new Locality();
  private final Deque<Chunk> chunks = new ArrayDeque<>();

  TestScheduler(long now) {
    this(LIMITS, Shares.EQUAL, now);
  }

  TestScheduler(Limits limits, Shares shares, long now) {
    core = new DiskScheduler(limits, shares, DiskCosts.TYPICAL, now);
  }

  Request ask(
      ServiceClass service, TenantId tenant, long address, long bytes, Runnable onStart, long now) {
    boolean small = service == ServiceClass.SMALL_READ;
    Request request =
        new Request(
            service,
            tenant,
            bytes,
            small ? locality.place(tenant, address, bytes, now) : null,
            onStart);
    core.ask(request, now);
    return request;
  }

  void finish(Request request, long now) {
    chunks.remove(request);
    core.finish(request, now);
  }

  void join(Stream stream, long now) {
    core.join(stream, now);
  }

  FakeStream.Piece nextChunk(long now) {
    Chunk chunk = core.nextChunk(now);
    if (chunk != null) {
      chunks.add(chunk);
    }
    return (FakeStream.Piece) chunk;
  }

  /** Ends the oldest chunk. */
  void finishChunk(long now) {
    core.finish(chunks.remove(), now);
  }

  void configure(Shares shares, long now) {
    core.configure(LIMITS, shares, now);
  }

  long sleepNanos() {
    return core.sleepNanos();
  }
}
