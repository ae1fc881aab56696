package dev.headway.core.dispatch;

import dev.headway.core.stream.RecentlyUsed;
import dev.headway.core.stream.Run;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The queue at a leaf of the share tree: the flows that want a turn, in the order of asking. */
final class Line {
  private static final int MOST_RUNS = 32;

  final Set<Flow> flows = new LinkedHashSet<>(2);

  private final RequestFlow scattered = new RequestFlow(null);
  private final Map<Run, RequestFlow> runs = new RecentlyUsed<>(MOST_RUNS);

  RequestFlow flowOf(@Nullable Run run) {
    return run == null ? scattered : runs.computeIfAbsent(run, RequestFlow::new);
  }
}
