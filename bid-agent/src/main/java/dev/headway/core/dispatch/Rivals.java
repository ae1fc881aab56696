package dev.headway.core.dispatch;

import dev.headway.core.share.TenantId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one tenant's flood of urgent reads from taking another's latency.
 *
 * <p>A deep queue shortens a drive's seeks, so a flood may have one while it is alone or among its
 * like. Beside a tenant that has lately asked for little, it only tops the queue up to a few reads,
 * and the rest of it waits here. While modest tenants have reads at the drive, which would let
 * newer and nearer ones overtake them, a flood adds none beyond their number.
 */
final class Rivals {
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** No tenant that has only so many reads under way is ever held back. */
  private static final int LEAST_DEPTH = 5;

  /** Nor is one that has up to so many times what the most modest other has. */
  private static final int TOLERANCE = 2;

  private static final class Rival {
    final DeadlineQueue held = new DeadlineQueue();
    final Set<Request> admitted = new HashSet<>();

    /** How many reads it had under way when it last asked. */
    int demand;

    long askedAtNanos;

    /** The last read that went for its deadline's sake. */
    @Nullable Request excused;
  }

  private final Map<TenantId, Rival> rivals = new LinkedHashMap<>();
  private int held;
  private int admitted;

  /** Takes a read in. It comes out of {@link #next}, perhaps at once. */
  void ask(Request request, long nowNanos) {
    Rival rival = rivals.computeIfAbsent(request.tenant, any -> new Rival());
    rival.held.add(request);
    held++;
    rival.demand = rival.held.size() + rival.admitted.size();
    rival.askedAtNanos = nowNanos;
  }

  /** Forgets a read, if it is here. */
  void remove(Request request) {
    Rival rival = HighReads.covers(request) ? rivals.get(request.tenant) : null;
    if (rival != null && rival.admitted.remove(request)) {
      admitted--;
    } else if (rival != null && rival.held.remove(request)) {
      held--;
    }
  }

  /** Whether a read may go out of order. A flood gets one at a time past its bound. */
  boolean excuses(Request request) {
    Rival rival = rivals.get(request.tenant);
    if (rival == null || rival.admitted.contains(request) || rival.held.isEmpty()) {
      return true;
    }
    if (rival.excused != null && rival.excused.state != Request.State.FINISHED) {
      return false;
    }
    rival.excused = request;
    return true;
  }

  /** A read that may go on to the disk, or null. Each tenant always has one that may. */
  @Nullable Request next(long nowNanos) {
    if (held == 0) {
      return null;
    }
    rivals
        .values()
        .removeIf(
            rival ->
                rival.held.isEmpty()
                    && rival.admitted.isEmpty()
                    && nowNanos - rival.askedAtNanos > MEMORY_NANOS);
    int leastDemand = Integer.MAX_VALUE;
    Rival chosen = null;
    for (Rival rival : rivals.values()) {
      leastDemand = Math.min(leastDemand, rival.demand);
    }
    int depth = Math.max(LEAST_DEPTH, TOLERANCE * leastDemand);
    int modestReads = 0;
    for (Rival rival : rivals.values()) {
      modestReads += rival.demand <= depth ? rival.admitted.size() : 0;
    }
    for (Rival rival : rivals.values()) {
      boolean mayGo =
          rival.demand <= depth
              || rival.admitted.size() < Math.max(1, modestReads)
              || (modestReads == 0 && admitted < depth);
      if (mayGo
          && !rival.held.isEmpty()
          && (chosen == null || rival.admitted.size() < chosen.admitted.size())) {
        chosen = rival;
      }
    }
    if (chosen == null) {
      return null;
    }
    Request request = chosen.held.removeFirst();
    chosen.admitted.add(request);
    held--;
    admitted++;
    return request;
  }
}
