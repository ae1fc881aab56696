package dev.headway.core.share;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node of a {@link ShareTree}, with its three accounts: by weight, under its floor and under
 * its cap. A leaf has a queue, of which the tree knows only how many clients wait in it.
 */
public final class ShareNode<Q> {
  /** Service under a floor, or when overdue, is not held against a node past this many credits. */
  private static final int MOST_CREDITS_AHEAD = 4;

  final @Nullable ShareNode<Q> parent;
  final Map<Level, ShareNode<Q>> children = new HashMap<>(2);

  /** The children that have work, waiting or at the disk. */
  final List<ShareNode<Q>> active = new ArrayList<>(2);

  Level level;

  /** Which division of the disk its level is from. */
  @Nullable Shares division;

  /** What keeps it active: for a leaf its users, and for any other node its active children. */
  int holds;

  /** The clients that wait in its queue, or in those under it. */
  int waiting;

  /** All that it has been charged, over its weight. The sibling with the lowest goes next. */
  double tag;

  /** The tag that its children would all have, were time divided exactly. It never goes back. */
  double clock;

  /** The lowest tag of the children that want the disk, or else the clock. It never goes back. */
  double lowestTag;

  /** Whether it is active and has a floor. */
  boolean floored;

  double floorOwedNanos;
  long floorAccruedToNanos;

  /** Null if its level has no cap. */
  @Nullable Cap cap;

  private final @Nullable Q queue;
  private long busyAtNanos;
  private double claim;
  private double weight = 1;
  private double childrensClaims;

  /** Its claim, were there no weights in it but those of the kinds of work. */
  private double demand;

  private double childrensDemands;
  private double childrensWeights;
  private boolean counted;

  /** The ranks by which it last divided its weight; null if its children have changed since. */
  private @Nullable Ranks dividedBy;

  ShareNode(@Nullable ShareNode<Q> parent, Level level, @Nullable Q queue) {
    this.parent = parent;
    this.level = level;
    this.queue = queue;
    this.tag = parent == null ? 0 : parent.lowestTag;
  }

  /** The queue of a leaf. */
  public Q queue() {
    if (queue == null) {
      throw new IllegalStateException("only a leaf has a queue");
    }
    return queue;
  }

  /** Time without work pays off what it has had beyond its floor, as on a disk of its own. */
  void wake(long nowNanos) {
    if (holds == 0 && floorOwedNanos < 0) {
      floorOwedNanos = Math.min(0, floorOwedNanos + level.share.floor * (nowNanos - busyAtNanos));
      busyAtNanos = nowNanos;
    }
  }

  /** Brings its claim up to date, and with it those of the nodes above. */
  void reclaim() {
    double newDemand = holds == 0 ? 0 : demandNow();
    double newClaim = holds == 0 ? 0 : claimFor(newDemand);
    if (parent == null || (newClaim == claim && newDemand == demand)) {
      return;
    }
    if (counted) {
      parent.childrensClaims -= claim;
      parent.childrensDemands -= demand;
      parent.childrensWeights -= weight;
    }
    if (parent.holds == 0 || (parent.holds == 1 && holds > 0)) {
      // With no sibling the sums are known, which keeps rounding errors from adding up.
      parent.childrensClaims = 0;
      parent.childrensDemands = 0;
      parent.childrensWeights = 0;
    }
    claim = newClaim;
    demand = newDemand;
    counted = holds > 0;
    if (counted) {
      parent.childrensClaims += claim;
      parent.childrensDemands += demand;
      parent.childrensWeights += weight;
      reweigh(weightBeside(parent));
    }
    parent.dividedBy = null;
    parent.reclaim();
  }

  private double demandNow() {
    switch (level.kind) {
      case OWN:
      case GROUP:
      case INNER:
        return Math.min(1, childrensDemands);
      case QUEUE:
        return level.share.weight * Math.max(1, waiting);
      default:
        return childrensDemands;
    }
  }

  private double claimFor(double ownDemand) {
    switch (level.kind) {
      case OWN:
      case GROUP:
        return level.share.weight * ownDemand;
      case INNER:
      case QUEUE:
        return ownDemand;
      default:
        return childrensClaims;
    }
  }

  /** Gives a pool's children their weights by rank, unless they have them. */
  void divide(Ranks ranks) {
    if (level.kind != Level.Kind.POOL || dividedBy == ranks) {
      return;
    }
    dividedBy = ranks;
    if (ranks.ladder() != Ladder.EQUAL) {
      active.sort((job, other) -> ranks.compare(job.level.name, other.level.name));
    }
    int jobs = active.size();
    for (int rank = 0; rank < jobs; rank++) {
      ShareNode<Q> job = active.get(rank);
      job.reweigh(job.claim * jobs * ranks.ladder().fraction(rank, jobs));
    }
  }

  /** Brings up to date the weights that can change while a node's claim stays the same. */
  void weighBeside(Ranks ranks) {
    if (parent != null) {
      parent.divide(ranks);
      if (level.kind == Level.Kind.LANE || (level.kind == Level.Kind.INNER && counted)) {
        reweigh(weightBeside(parent));
      }
    }
  }

  private double weightBeside(ShareNode<Q> above) {
    if (level.kind == Level.Kind.INNER) {
      return claim * level.share.weight;
    }
    double timesTheRest = level.kind == Level.Kind.LANE ? level.share.weight : 0;
    return Math.max(claim, timesTheRest * (above.childrensClaims - claim));
  }

  /** Changes its weight. It stays as much disk time ahead of its siblings as it was. */
  private void reweigh(double newWeight) {
    if (parent != null && newWeight != weight) {
      tag = parent.lowestTag + (tag - parent.lowestTag) * weight / newWeight;
      parent.childrensWeights += newWeight - weight;
      weight = newWeight;
    }
  }

  /** How much more disk time it has had than its weight gives it. */
  double aheadNanos() {
    return parent == null ? 0 : (tag - parent.clock) * weight;
  }

  /** The part of the disk that it can expect, if its parent can expect the given part. */
  double fractionOf(double parentsFraction) {
    double part = parent == null ? 1 : weight / Math.max(weight, parent.childrensWeights);
    double most = cap == null ? 1 : cap.fraction();
    return Math.min(most, Math.max(level.share.floor, parentsFraction * part));
  }

  /**
   * Books work.
   *
   * @param cost what counts against its weight; its floor goes by disk time
   * @param creditNanos how much of its share it may have saved up. A job's rank shrinks that
   */
  void charge(long diskNanos, long bytes, double cost, long creditNanos, long nowNanos) {
    if (parent != null) {
      double savedNanos = creditNanos * Math.min(1, weight / claim);
      tag = Math.max(tag, parent.lowestTag - savedNanos / weight) + cost / weight;
      tag = Math.min(tag, parent.clock + MOST_CREDITS_AHEAD * creditNanos / weight);
      parent.clock += cost / Math.max(weight, parent.childrensWeights);
      parent.lowestTag = parent.waiting == 0 ? parent.clock : parent.lowestTag;
    }
    busyAtNanos = nowNanos;
    floorOwedNanos -= level.share.floor > 0 ? diskNanos : 0;
    if (cap != null) {
      cap.charge(diskNanos, bytes, nowNanos);
    }
  }

  /** How much longer it is over its cap; 0 or less if it is not. */
  long cappedNanos(long nowNanos) {
    return cap == null ? 0 : cap.overNanos(nowNanos);
  }
}
