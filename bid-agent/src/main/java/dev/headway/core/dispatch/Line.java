package dev.headway.core.dispatch;

import dev.headway.core.stream.RecentlyUsed;
import dev.headway.core.stream.Run;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The queue at a leaf of the share tree: the flows that want a turn, in the order of asking. */
final class Line {
  private static final int MOST_RUNS = 32;
  private static final double MEMORY_NANOS = TimeUnit.SECONDS.toNanos(2);

  final Set<Flow> flows = new LinkedHashSet<>(2);

  private final RequestFlow scattered = new RequestFlow(null);
  private final Map<Run, RequestFlow> runs = new RecentlyUsed<>(MOST_RUNS);

  /** The disk time that each flow would have had, were it divided evenly. */
  private double evenNanos;

  /** Puts a flow at the end. It is as far ahead of the others as when it last left a line. */
  void add(Flow flow) {
    flows.add(flow);
    flow.servedNanos += evenNanos;
  }

  void remove(Flow flow) {
    flows.remove(flow);
    flow.servedNanos = aheadNanos(flow);
  }

  Flow first() {
    return flows.iterator().next();
  }

  /** Books disk time for a flow that stands here. */
  void charge(Flow flow, long diskNanos) {
    flow.servedNanos = evenNanos + aheadNanos(flow) + diskNanos;
    evenNanos += (double) diskNanos / flows.size();
  }

  /** How much more than an even part a flow has had. */
  double aheadNanos(Flow flow) {
    return Math.max(-MEMORY_NANOS, Math.min(MEMORY_NANOS, flow.servedNanos - evenNanos));
  }

  RequestFlow flowOf(@Nullable Run run) {
    return run == null ? scattered : runs.computeIfAbsent(run, RequestFlow::new);
  }
}
