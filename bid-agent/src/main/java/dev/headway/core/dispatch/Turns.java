package dev.headway.core.dispatch;

import dev.headway.core.device.CostModel;
import dev.headway.core.share.ShareNode;
import dev.headway.core.share.ShareTree;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives the disk to one flow after another, as the share tree says, and decides when a turn ends.
 *
 * <p>Scattered requests go one to a turn, so several shares' requests are at the drive together,
 * which shortens its seeks. How many adapts by itself: while the share that is furthest behind has
 * requests at the disk, nobody else adds any.
 */
final class Turns {
  /** A run may last this many turns' time: beyond the seek, its clients must get going again. */
  private static final int RUN_TURNS = 2;

  private static final long MOST_YIELD_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Is told of a stream that has lost its place in the line. */
  interface Leaving {
    /** {@code cutShort} says that it may have work left. */
    void left(StreamFlow flow, boolean cutShort);
  }

  private final ShareTree<Line> tree;
  private final CostModel costs;
  private final Leaving leaving;
  private final Nearest nearest;
  private Limits limits;
  private @Nullable Turn turn;

  /** Whose data the head is at, if anybody's. */
  private @Nullable Flow lastServed;

  /** Whether a request out of turn has moved the head, and no stream has been picked since. */
  private boolean displaced;

  private int streams;
  private int flows;
  private int atDisk;
  private int chunksAtDisk;
  private long lastChunkBytes;
  private long untilChangeNanos = Long.MAX_VALUE;

  Turns(Limits limits, ShareTree<Line> tree, CostModel costs, Leaving leaving) {
    this.limits = limits;
    this.tree = tree;
    this.costs = costs;
    this.leaving = leaving;
    this.nearest = new Nearest(tree, costs);
  }

  void configure(Limits newLimits) {
    limits = newLimits;
  }

  /** How many streams want a turn, or have it. */
  int streams() {
    return streams;
  }

  /** Whether any flow but this one stands in a line or has work at the disk. */
  boolean anyBeside(Flow flow) {
    return flows > (flow.share == null ? 0 : 1) || atDisk > flow.atDisk;
  }

  /** Work that is held back by its cap does not count. */
  boolean wantDisk() {
    return turn != null || atDisk > 0;
  }

  /** Whether a local run of requests has the turn. */
  boolean serveRun() {
    return turn != null && turn.flow instanceof RequestFlow && turn.flow.isSequential();
  }

  /** Whether the head is with a stream or a run whose turn goes on. */
  boolean isStreaming() {
    return turn != null && turn.flow == lastServed && turn.flow.isSequential();
  }

  /** Whether this flow has the turn, and has sent something in it. */
  boolean goesOnWith(Flow flow) {
    return turn != null && turn.flow == flow && turn.requests > 0;
  }

  /** Puts a flow at the end of a share's line. */
  void enter(Flow flow, ShareNode<Line> share, long nowNanos) {
    flow.share = share;
    share.queue().add(flow);
    if (flow instanceof StreamFlow) {
      nearest.entered((StreamFlow) flow, nowNanos);
    }
    tree.hold(share);
    tree.waiting(share, 1);
    count(flow, 1);
  }

  /** Takes a flow out of its line, if it is in one. */
  void leave(Flow flow) {
    ShareNode<Line> share = flow.share;
    if (share != null) {
      flow.share = null;
      share.queue().remove(flow);
      if (flow instanceof StreamFlow) {
        nearest.left((StreamFlow) flow);
      }
      tree.waiting(share, -1);
      tree.release(share);
      count(flow, -1);
      turn = turn != null && turn.flow == flow ? null : turn;
    }
  }

  /** The flow that may send a request now. If there is none, see {@link #untilChangeNanos}. */
  @Nullable Flow ready(long nowNanos) {
    for (Turn now = current(nowNanos); now != null; now = current(nowNanos)) {
      Flow flow = now.flow;
      if (now.requests > 0 && isOver(now, nowNanos)) {
        passOn(now);
      } else if (displaced) {
        displaced = false;
        resumeNearest(now, nowNanos);
      } else if (flow.hasWork()) {
        int othersRequests =
            atDisk - chunksAtDisk - (flow instanceof RequestFlow ? flow.atDisk : 0);
        long drainNanos =
            flow.isSequential() && othersRequests > 0 ? now.untilUndrainedNanos(nowNanos) : 0;
        untilChangeNanos = drainNanos > 0 ? drainNanos : Long.MAX_VALUE;
        return drainNanos > 0 ? null : flow;
      } else {
        untilChangeNanos = now.anticipationNanos(costs.positioningNanos(), nowNanos);
        if (untilChangeNanos > 0) {
          return null;
        }
        drop(flow, false);
      }
    }
    untilChangeNanos = tree.untilUncappedNanos();
    return null;
  }

  /** How long after the last {@link #ready} its answer changes, if nothing else happens. */
  long untilChangeNanos() {
    return untilChangeNanos;
  }

  /** Notes that a flow's request has gone to the disk, and returns whether the head must move. */
  boolean started(Flow flow, Request request, long nowNanos) {
    boolean seeks = lastServed != flow;
    lastServed = flow;
    flow.atDisk++;
    flow.activeAtNanos = nowNanos;
    atDisk++;
    if (request instanceof Chunk) {
      chunksAtDisk++;
      lastChunkBytes = request.bytes;
    }
    if (flow instanceof StreamFlow) {
      nearest.started((StreamFlow) flow, request, nowNanos);
    }
    if (turn != null && turn.flow == flow) {
      turn.took(request.bytes, nowNanos);
    }
    return seeks;
  }

  /** Ends what {@link #started} began. */
  void finished(Flow flow, Request request) {
    flow.atDisk--;
    atDisk--;
    chunksAtDisk -= request instanceof Chunk ? 1 : 0;
    if (turn != null && turn.flow == flow) {
      turn.diskNanos += request.diskNanos;
    }
    if (flow.share != null) {
      flow.share.queue().charge(flow, request.diskNanos);
    }
  }

  /** Notes where a request of any kind, which has just ended, has left the head. */
  void passed(Request request) {
    if (request.bytes > 0) {
      nearest.head.passed(request.address, request.bytes);
      displaced = request.state == Request.State.AT_DISK && lastServed == null && atDisk == 0;
    }
  }

  /**
   * Notes that a request goes to the disk out of turn. If that ends the turn with a chunk still
   * queued, returns how long until the drive has begun that chunk. Otherwise, or if that is long,
   * 0.
   */
  long interrupt() {
    boolean ends =
        turn != null
            && turn.flow == lastServed
            && streams > 1
            && turn.bytes >= limits.turnBytes(costs) / 2;
    lastServed = null;
    long nanos = ends && chunksAtDisk > 1 ? costs.transferNanos(lastChunkBytes) : 0;
    return nanos <= MOST_YIELD_NANOS ? nanos : 0;
  }

  private void resumeNearest(Turn now, long nowNanos) {
    StreamFlow chosen =
        now.flow instanceof StreamFlow
            ? nearest.choose(limits.usualRoundNanos() / 2, nowNanos)
            : null;
    if (chosen != null && chosen != now.flow && chosen.share != null) {
      if (now.requests > 0) {
        passOn(now);
      }
      turn = new Turn(chosen, chosen.share, Long.MAX_VALUE, nowNanos);
    }
  }

  private @Nullable Turn current(long nowNanos) {
    while (turn == null) {
      ShareNode<Line> share = tree.next(nowNanos);
      if (share == null) {
        break;
      }
      Flow flow = share.queue().first();
      if (flow instanceof RequestFlow) {
        RequestFlow requests = (RequestFlow) flow;
        requests.comeToHead(nearest.head.address());
        turn = new Turn(flow, share, requests.run == null ? 1 : requests.run.requests(), nowNanos);
      } else if (((StreamFlow) flow).stream.demand() == Stream.Demand.NONE) {
        drop(flow, false);
      } else {
        ((StreamFlow) flow).dry = false;
        turn = new Turn(flow, share, Long.MAX_VALUE, nowNanos);
      }
    }
    return turn;
  }

  /**
   * After an interruption a change of stream costs no extra seek, so a turn that is half used ends
   * there. This also keeps those seeks, which cannot be interrupted, out of high reads' way. No
   * turn is so long that its line would not come round in time.
   */
  private boolean isOver(Turn now, long nowNanos) {
    boolean used =
        now.flow instanceof StreamFlow
            ? now.bytes >= limits.turnBytes(costs) / (lastServed == now.flow ? 1 : 2)
            : now.requests >= now.mostRequests
                || now.diskNanos >= RUN_TURNS * costs.transferNanos(limits.turnBytes(costs));
    return used
        || now.ageNanos(nowNanos)
            >= limits.longestTurnNanos(now.share.queue().flows.size() / tree.fraction(now.share));
  }

  /** Ends a turn whose flow may have more to do. Reads stay marked; writes may gather again. */
  private void passOn(Turn ended) {
    Flow flow = ended.flow;
    turn = null;
    if (flow instanceof StreamFlow) {
      StreamFlow own = (StreamFlow) flow;
      Stream.Demand demand = own.stream.demand();
      if (demand == Stream.Demand.NONE || (demand == Stream.Demand.SOME && !own.reads())) {
        drop(flow, true);
        return;
      }
    } else if (!flow.isSequential() && --((RequestFlow) flow).leftAtHead > 0 && flow.hasWork()) {
      return;
    }
    ended.share.queue().flows.remove(flow);
    ended.share.queue().flows.add(flow);
  }

  private void drop(Flow flow, boolean cutShort) {
    leave(flow);
    if (flow instanceof StreamFlow) {
      leaving.left((StreamFlow) flow, cutShort);
    }
  }

  private void count(Flow flow, int change) {
    flows += change;
    streams += flow instanceof StreamFlow ? change : 0;
  }
}
