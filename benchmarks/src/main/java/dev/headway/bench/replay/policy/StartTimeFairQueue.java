package dev.headway.bench.replay.policy;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Start-time fair queueing over processes of equal weight, with bytes as the cost. A request's
 * start tag is the later of the virtual time at its arrival and its process's last finish tag. The
 * least start tag goes next, and becomes the virtual time.
 */
final class StartTimeFairQueue implements Policy {
  /** Tags are worked out as requests reach the front, since merging changes their costs. */
  private static final class Flow {
    final long process;
    final Queue<Request> requests = new ArrayDeque<>();
    long startTag;
    long order;

    Flow(long process, long startTag) {
      this.process = process;
      this.startTag = startTag;
    }
  }

  private final Map<Long, Flow> flows = new HashMap<>();

  /** A flow with no requests stays until virtual time has passed its last finish tag. */
  private final Queue<Flow> byStartTag =
      new PriorityQueue<>(
          Comparator.<Flow>comparingLong(flow -> flow.startTag)
              .thenComparingLong(flow -> flow.order));

  private long virtualTime;
  private long orders;

  @Override
  public void add(Request request, long nowNanos) {
    flows
        .computeIfAbsent(request.process(), process -> queued(new Flow(process, virtualTime)))
        .requests
        .add(request);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    for (Flow flow = byStartTag.poll(); flow != null; flow = byStartTag.poll()) {
      virtualTime = flow.startTag;
      Request request = flow.requests.poll();
      if (request != null) {
        flow.startTag += request.lengthBytes();
        queued(flow);
        return request;
      }
      flows.remove(flow.process);
    }
    return null;
  }

  private Flow queued(Flow flow) {
    flow.order = orders++;
    byStartTag.add(flow);
    return flow;
  }
}
