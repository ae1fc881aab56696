package dev.headway.bench.replay.policy;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Plain deficit round robin over processes of equal weight. Each round gives a process a quantum of
 * bytes. What it cannot spend it keeps for the next round, unless its queue is empty.
 */
final class DeficitRoundRobin implements Policy {
  private static final class Flow {
    final Queue<Request> requests = new ArrayDeque<>();
    long deficitBytes;
  }

  private final Map<Long, Flow> flows = new HashMap<>();
  private final Queue<Flow> round = new ArrayDeque<>();
  private final long quantumBytes;
  private boolean paid;

  DeficitRoundRobin(long quantumBytes) {
    this.quantumBytes = quantumBytes;
  }

  @Override
  public void add(Request request, long nowNanos) {
    Flow flow = flows.computeIfAbsent(request.process(), process -> new Flow());
    if (flow.requests.isEmpty()) {
      round.add(flow);
    }
    flow.requests.add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    for (Flow flow = round.peek(); flow != null; flow = round.peek()) {
      flow.deficitBytes += paid ? 0 : quantumBytes;
      paid = flow.requests.element().lengthBytes() <= flow.deficitBytes;
      if (paid) {
        Request request = flow.requests.remove();
        flow.deficitBytes -= request.lengthBytes();
        if (flow.requests.isEmpty()) {
          flows.remove(request.process());
          round.remove();
          paid = false;
        }
        return request;
      }
      round.add(round.remove());
    }
    return null;
  }
}
