package dev.headway.bench.replay.policy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * CFQ as the BID paper tells it. Each cycle takes a quantum of requests from every sorted queue,
 * and serves them in order of place. There are no time slices, and it never idles.
 */
final class Cfq implements Policy {
  /** The quantum of the paper's example. It gives no other. */
  static final int QUANTUM = 2;

  private final Map<CfqOwner, RequestQueue> queues = new LinkedHashMap<>();
  private final Queue<Request> cycle = new PriorityQueue<>(Request.BY_PLACE);
  private final int quantum;

  Cfq(int quantum) {
    this.quantum = quantum;
  }

  @Override
  public void add(Request request, long nowNanos) {
    queues.computeIfAbsent(CfqOwner.of(request), owner -> new RequestQueue()).add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    if (cycle.isEmpty()) {
      for (RequestQueue queue : queues.values()) {
        for (int taken = 0; taken < quantum && !queue.isEmpty(); taken++) {
          cycle.add(queue.sweep());
        }
      }
      queues.values().removeIf(RequestQueue::isEmpty);
    }
    return cycle.poll();
  }
}
