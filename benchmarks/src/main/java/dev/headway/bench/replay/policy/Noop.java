package dev.headway.bench.replay.policy;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** First come, first served. */
final class Noop implements Policy {
  private final Queue<Request> queue = new ArrayDeque<>();

  @Override
  public void add(Request request, long nowNanos) {
    queue.add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    return queue.poll();
  }
}
