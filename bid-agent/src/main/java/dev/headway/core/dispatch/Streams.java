package dev.headway.core.dispatch;

import dev.headway.core.device.CostModel;
import dev.headway.core.device.Head;
import dev.headway.core.share.ShareNode;
import dev.headway.core.share.ShareTree;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Moves a disk's streams between gathering, their shares' lines, being overdue, and out. */
final class Streams {
  /** A stream is company for this long: more than its pause between two blocks, or two turns. */
  private static final long COMPANY_NANOS = TimeUnit.SECONDS.toNanos(2);

  final Turns turns;

  private final ShareTree<Line> tree;
  private final DueTimes dueTimes;
  private final Function<Stream, ShareNode<Line>> holdShare;
  private final Set<StreamFlow> marked = new LinkedHashSet<>();

  /** Each gets one chunk, and keeps its place in its line. */
  private final Set<StreamFlow> overdue = new LinkedHashSet<>();

  private Limits limits;
  private long nowNanos;
  private long hurriedAtNanos;
  private @Nullable StreamFlow lastActive;

  Streams(
      Limits limits,
      ShareTree<Line> tree,
      CostModel costs,
      DueTimes dueTimes,
      Function<Stream, ShareNode<Line>> holdShare,
      long nowNanos) {
    this.limits = limits;
    this.tree = tree;
    this.dueTimes = dueTimes;
    this.holdShare = holdShare;
    this.nowNanos = nowNanos;
    this.hurriedAtNanos = nowNanos - COMPANY_NANOS;
    this.turns = new Turns(limits, tree, costs, this::left);
  }

  void tick(long timeNanos) {
    nowNanos = timeNanos;
  }

  /** Moves the marked streams to their shares of a new division. They stay as due as they were. */
  void configure(Limits newLimits) {
    limits = newLimits;
    turns.configure(newLimits);
    for (StreamFlow flow : new ArrayList<>(marked)) {
      ShareNode<Line> share = holdShare.apply(flow.stream);
      if (share != flow.share) {
        turns.leave(flow);
        turns.enter(flow, share, nowNanos);
      }
      tree.release(share);
    }
  }

  void arrive(StreamFlow flow) {
    flow.arrive(nowNanos);
    hurriedAtNanos = flow.stream.isInHurry() ? nowNanos : hurriedAtNanos;
    if (flow.share == null) {
      place(flow, flow.stream.demand());
    }
  }

  /** A stream that was gathering is marked, and one that was marked is overdue. */
  void fallDue(StreamFlow flow) {
    if (flow.share == null) {
      place(flow, Stream.Demand.FULL);
    } else {
      overdue.add(flow);
    }
  }

  boolean anyOverdue() {
    return !overdue.isEmpty();
  }

  /**
   * Who gets a chunk because a stream is overdue, if one is. So many can be that they would leave a
   * floor nothing, so a stream that is under its floor takes their place.
   */
  @Nullable StreamFlow nextOutOfTurn() {
    if (overdue.isEmpty()) {
      return null;
    }
    ShareNode<Line> owed = tree.nextUnderFloor(nowNanos);
    if (owed != null) {
      for (Flow flow : owed.queue().flows) {
        if (flow instanceof StreamFlow && flow.hasWork()) {
          return (StreamFlow) flow;
        }
      }
    }
    return overdue.iterator().next();
  }

  /** A marked stream's next chunk, with its share held for it. */
  @Nullable Chunk take(StreamFlow flow, long chunkBytes) {
    ShareNode<Line> share = flow.share;
    if (!turns.goesOnWith(flow)) {
      flow.stream.beginTurn();
    }
    long address = flow.stream.address();
    Chunk chunk = flow.stream.nextChunk(chunkBytes);
    if (chunk == null || share == null) {
      flow.dry = true;
      if (overdue.contains(flow)) {
        turns.leave(flow);
        left(flow, false);
      }
      return null;
    }
    if (!chunk.isPrelude()) {
      overdue.remove(flow);
      dueTimes.set(flow.stream, nowNanos + limits.patienceNanos());
      lastActive = flow;
      chunk.address = chunk.address == Head.NOWHERE ? address : chunk.address;
    }
    tree.hold(share);
    chunk.share = share;
    chunk.flow = flow;
    return chunk;
  }

  /** Whether no other stream has been at the disk lately, or wants it now. */
  boolean goesAlone(StreamFlow flow) {
    boolean company =
        turns.anyBeside(flow)
            || (lastActive != null
                && lastActive != flow
                && nowNanos - lastActive.activeAtNanos < COMPANY_NANOS);
    if (!company) {
      lastActive = flow;
      flow.activeAtNanos = nowNanos;
      hurriedAtNanos = nowNanos;
    }
    return !company;
  }

  void forget(StreamFlow flow) {
    lastActive = lastActive == flow ? null : lastActive;
  }

  /** Whether a stream would notice if the turns paused. */
  boolean anyInHurry() {
    return nowNanos - hurriedAtNanos < COMPANY_NANOS;
  }

  private void left(StreamFlow flow, boolean cutShort) {
    marked.remove(flow);
    overdue.remove(flow);
    place(flow, cutShort ? flow.stream.demand() : Stream.Demand.NONE);
  }

  private void place(StreamFlow flow, Stream.Demand demand) {
    if (demand == Stream.Demand.SOME) {
      dueTimes.set(flow.stream, flow.gather(nowNanos));
      return;
    }
    flow.gathering = false;
    dueTimes.clear(flow.stream);
    if (demand == Stream.Demand.FULL) {
      ShareNode<Line> share = holdShare.apply(flow.stream);
      turns.enter(flow, share, nowNanos);
      tree.release(share);
      marked.add(flow);
      dueTimes.set(flow.stream, nowNanos + limits.patienceNanos());
    }
  }
}
