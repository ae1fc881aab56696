package dev.headway.core.dispatch;

import dev.headway.core.device.CostModel;
import dev.headway.core.device.Head;
import dev.headway.core.share.ShareNode;
import dev.headway.core.share.ShareTree;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Picks the stream to go on with after an interruption. The head must move anyway, and the way to
 * the nearest of eight streams takes two thirds of the way back.
 *
 * <p>Only a stream whose share has credit is picked. Each moment that a stream or its share is
 * ahead of the others counts as a little more distance, so those in busy parts of the disk give way
 * before they have used their credit up. A floor, a long wait and waiting requests come first.
 */
final class Nearest {
  /** Being ahead by this long counts as much as a way that takes 1 ms. */
  private static final double AHEAD_PER_WAY = 50;

  /** The choice is among so many, which have waited longest. More would hardly be nearer. */
  private static final int MOST_CANDIDATES = 32;

  /**
   * No single arm is faster. On a stripe set most heads have stayed with the interrupted stream,
   * and have read ahead for it, so that it is best to go back.
   */
  private static final long MOST_BYTES_A_SECOND = 350_000_000;

  final Head head = new Head();

  private final ShareTree<Line> tree;
  private final CostModel costs;

  /** The streams that stand in a line, the one that has waited longest first. */
  private final Set<StreamFlow> streams = new LinkedHashSet<>();

  /** The drive may still have some of its writes to make, which costs any other writer a seek. */
  private @Nullable StreamFlow lastWriter;

  /** Whether it has been asked, and no chunk has gone since. */
  private boolean interrupted;

  Nearest(ShareTree<Line> tree, CostModel costs) {
    this.tree = tree;
    this.costs = costs;
  }

  void entered(StreamFlow flow, long nowNanos) {
    streams.add(flow);
    flow.servedAtNanos = nowNanos;
  }

  /** Notes that a stream's chunk has gone to the disk. */
  void started(StreamFlow flow, Request chunk, long nowNanos) {
    if (streams.remove(flow)) {
      entered(flow, nowNanos);
    }
    chunk.way = interrupted ? head.wayTo(chunk.address) : 1;
    interrupted = false;
    lastWriter = flow.reads() ? lastWriter : flow;
  }

  void left(StreamFlow flow) {
    streams.remove(flow);
  }

  /**
   * The stream to resume, or null if the turns should go on in their order.
   *
   * @param longNanos a stream that has waited so long is passed over no more
   */
  @Nullable StreamFlow choose(long longNanos, long nowNanos) {
    interrupted = true;
    boolean pays =
        head.address() != Head.NOWHERE
            && costs.bytesIn(TimeUnit.SECONDS.toNanos(1)) <= MOST_BYTES_A_SECOND;
    ShareNode<Line> next = pays ? tree.next(nowNanos) : null;
    if (next == null
        || tree.isUnderFloor(next)
        || comesFirst(next.queue().first(), longNanos, nowNanos)) {
      return null;
    }
    StreamFlow chosen = null;
    double leastNanos = Double.MAX_VALUE;
    boolean anyAddress = false;
    int candidates = 0;
    for (StreamFlow flow : streams) {
      ShareNode<Line> share = flow.share;
      if (share == null || !mayResume(flow, share, share == next, longNanos, nowNanos)) {
        continue;
      }
      long address = flow.stream.address();
      double aheadNanos = tree.aheadNanos(share) + share.queue().aheadNanos(flow);
      double way = head.wayTo(address) + (flow.reads() || flow == lastWriter ? 0 : 1);
      double nanos = way * costs.positioningNanos() + aheadNanos / AHEAD_PER_WAY;
      anyAddress |= address != Head.NOWHERE;
      if (nanos < leastNanos) {
        chosen = flow;
        leastNanos = nanos;
      }
      if (++candidates == MOST_CANDIDATES) {
        break;
      }
    }
    return anyAddress ? chosen : null;
  }

  private boolean mayResume(
      StreamFlow flow, ShareNode<Line> share, boolean isNext, long longNanos, long nowNanos) {
    Flow first = share.queue().first();
    return flow.hasWork()
        && (first == flow || !comesFirst(first, longNanos, nowNanos))
        && (isNext || (!tree.hasCap(share) && tree.hasCredit(share, nowNanos)))
        && flow.stream.demand() != Stream.Demand.NONE;
  }

  /** Whether the first in a line may not be passed. */
  private static boolean comesFirst(Flow first, long longNanos, long nowNanos) {
    return !(first instanceof StreamFlow)
        || nowNanos - ((StreamFlow) first).servedAtNanos >= longNanos;
  }
}
