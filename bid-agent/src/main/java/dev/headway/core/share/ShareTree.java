package dev.headway.core.share;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Divides a disk's time, and says which queue is next.
 *
 * <p>Siblings share by weight, as in deficit round robin. A turn may be far longer than a round's
 * quantum, and its node then skips rounds. Rather than step through those, each node has a tag: the
 * round in which it is clear again. The lowest goes next. Floors and caps are parts of the whole
 * disk at any depth: a node under its floor goes before that order, and one over its cap is left
 * out of it.
 */
public final class ShareTree<Q> {
  /** Room for about 1,024 idle tenants, at a node for each and for a queue or two. */
  static final int MOST_IDLE_NODES = 3072;

  /** Floors that add up to more are scaled down, so that nodes without one still move. */
  private static final double MOST_FLOORS = 0.9;

  private final ShareNode<Q> root;
  private final Supplier<Q> newQueue;
  private final LongSupplier creditNanos;
  private final List<ShareNode<Q>> floored = new ArrayList<>();
  private final Caps caps = new Caps();

  /** The longest idle first, which puts a node after all that are under it. */
  private final Set<ShareNode<Q>> idle = new LinkedHashSet<>();

  private Ranks ranks = Ranks.NONE;

  /** The disk time by which floors accrue. */
  private long flooredNanos;

  private double floorScale = 1;
  private long untilUncappedNanos;

  /**
   * Starts with no nodes.
   *
   * @param creditNanos how far a node may be ahead of its siblings and still {@link #hasCredit},
   *     and how much of its share or floor it may save up
   */
  public ShareTree(Supplier<Q> newQueue, LongSupplier creditNanos) {
    this.root = new ShareNode<>(null, Level.of("", Share.DEFAULT), null);
    this.newQueue = newQueue;
    this.creditNanos = creditNanos;
  }

  /** Changes the order of the jobs. */
  public void rank(Ranks newRanks) {
    ranks = newRanks;
  }

  /**
   * Finds or makes a leaf, and keeps it active until a matching {@link #release}.
   *
   * @param division where the path is from. Its nodes take their shares from each new one
   */
  public ShareNode<Q> hold(List<Level> path, Shares division, long nowNanos) {
    ShareNode<Q> node = root;
    for (Level level : path) {
      ShareNode<Q> child = node.children.get(level);
      if (child == null) {
        child =
            new ShareNode<>(node, level, level.kind == Level.Kind.QUEUE ? newQueue.get() : null);
        node.children.put(level, child);
      }
      child.wake(nowNanos);
      if (child.division != division) {
        child.level = level;
        child.division = division;
        caps.assign(child, nowNanos);
        listIfFloored(child);
        child.reclaim();
      }
      node = child;
    }
    hold(node);
    return node;
  }

  /** Holds a leaf once more. */
  public void hold(ShareNode<Q> leaf) {
    ShareNode<Q> node = leaf;
    for (; node.holds++ == 0 && node.parent != null; node = node.parent) {
      idle.remove(node);
      node.parent.active.add(node);
      listIfFloored(node);
    }
    leaf.reclaim();
  }

  /** Ends what {@link #hold} began. An idle node keeps its accounts while there is room. */
  public void release(ShareNode<Q> leaf) {
    ShareNode<Q> node = leaf;
    for (; --node.holds == 0 && node.parent != null; node = node.parent) {
      node.parent.active.remove(node);
      listIfFloored(node);
      idle.add(node);
    }
    leaf.reclaim();
    while (idle.size() > MOST_IDLE_NODES) {
      Iterator<ShareNode<Q>> longestIdle = idle.iterator();
      ShareNode<Q> forgotten = longestIdle.next();
      longestIdle.remove();
      caps.withdraw(forgotten);
      if (forgotten.parent != null) {
        forgotten.parent.children.remove(forgotten.level);
      }
    }
  }

  /** Says that a client has begun (1) or ceased (-1) to wait in a leaf that is held. */
  public void waiting(ShareNode<Q> leaf, int change) {
    for (ShareNode<Q> node = leaf; node != null; node = node.parent) {
      node.waiting += change;
    }
    leaf.reclaim();
  }

  /** The leaf whose turn is next, or null if nobody waits who may go. */
  public @Nullable ShareNode<Q> next(long nowNanos) {
    untilUncappedNanos = Long.MAX_VALUE;
    if (root.waiting == 0) {
      return null;
    }
    ShareNode<Q> byWeight = earliestUnder(root, nowNanos);
    ShareNode<Q> owed = nextUnderFloor(nowNanos);
    return owed == null ? byWeight : owed;
  }

  /** After {@link #next} has found nobody: how long until a cap lets someone go. */
  public long untilUncappedNanos() {
    return untilUncappedNanos;
  }

  /** The next leaf of the node that is furthest under its floor, or null. */
  public @Nullable ShareNode<Q> nextUnderFloor(long nowNanos) {
    ShareNode<Q> chosen = null;
    double mostOwedNanos = 0;
    double floors = 0;
    for (int i = 0; i < floored.size(); i++) {
      ShareNode<Q> node = floored.get(i);
      if (node.waiting > 0 && cappedNanos(node, nowNanos) <= 0) {
        floors += node.level.share.floor;
        ShareNode<Q> leaf =
            accrueFloor(node) > mostOwedNanos ? earliestUnder(node, nowNanos) : null;
        if (leaf != null) {
          chosen = leaf;
          mostOwedNanos = node.floorOwedNanos;
        }
      }
    }
    floorScale = Math.min(1, MOST_FLOORS / floors);
    return chosen;
  }

  /** Whether a leaf, or a node above it, has had less than its floor. */
  public boolean isUnderFloor(ShareNode<Q> leaf) {
    for (ShareNode<Q> node = leaf; node != null; node = node.parent) {
      if (node.level.share.floor > 0 && accrueFloor(node) > 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether a leaf may use the disk now, ahead of its turn. */
  public boolean hasCredit(ShareNode<Q> leaf, long nowNanos) {
    long mostNanos = creditNanos.getAsLong();
    for (ShareNode<Q> node = leaf; node.parent != null; node = node.parent) {
      if (node.aheadNanos() > mostNanos) {
        // The clock runs slow while siblings leave their shares unused.
        earliestUnder(node.parent, nowNanos);
      }
      if (node.aheadNanos() > mostNanos || node.cappedNanos(nowNanos) > Cap.SLACK_NANOS) {
        return false;
      }
    }
    return true;
  }

  /** How much more disk time a leaf and the nodes above it have had than their weights give. */
  public double aheadNanos(ShareNode<Q> node) {
    return node.parent == null ? 0 : node.aheadNanos() + aheadNanos(node.parent);
  }

  /** The part of the disk that a node can expect beside those that are active now. */
  public double fraction(ShareNode<Q> node) {
    node.weighBeside(ranks);
    return node.parent == null ? 1 : node.fractionOf(fraction(node.parent));
  }

  /** Whether a cap applies to a leaf. */
  public boolean hasCap(ShareNode<Q> leaf) {
    return leaf.cap != null || (leaf.parent != null && hasCap(leaf.parent));
  }

  /**
   * Books work against a leaf that is held, and against every node above it.
   *
   * @param cost what counts against the weights
   */
  public void charge(ShareNode<Q> leaf, long diskNanos, long bytes, double cost, long nowNanos) {
    flooredNanos += diskNanos;
    long mostNanos = creditNanos.getAsLong();
    for (ShareNode<Q> node = leaf; node.parent != null; node = node.parent) {
      node.weighBeside(ranks);
      node.charge(diskNanos, bytes, cost, mostNanos, nowNanos);
    }
  }

  /** How many nodes are remembered though they have no work. */
  int idleNodes() {
    return idle.size();
  }

  int capAccounts() {
    return caps.size();
  }

  /** The waiting leaf with the lowest tags under a node. It moves the clocks on the way. */
  private @Nullable ShareNode<Q> earliestUnder(ShareNode<Q> node, long nowNanos) {
    if (node.level.kind == Level.Kind.QUEUE) {
      return node;
    }
    node.divide(ranks);
    ShareNode<Q> chosen = null;
    double chosenTag = Double.MAX_VALUE;
    double lowestTag = Double.MAX_VALUE;
    for (int i = 0; i < node.active.size(); i++) {
      ShareNode<Q> child = node.active.get(i);
      long cappedNanos = child.cappedNanos(nowNanos);
      if (cappedNanos > 0) {
        untilUncappedNanos =
            Math.min(untilUncappedNanos, child.waiting > 0 ? cappedNanos : Long.MAX_VALUE);
        continue;
      }
      lowestTag = child.tag < lowestTag ? child.tag : lowestTag;
      if (child.waiting > 0 && child.tag < chosenTag) {
        ShareNode<Q> leaf = earliestUnder(child, nowNanos);
        if (leaf != null) {
          chosen = leaf;
          chosenTag = child.tag;
        }
      }
    }
    if (lowestTag < Double.MAX_VALUE) {
      node.lowestTag = Math.max(node.lowestTag, chosen == null ? lowestTag : chosenTag);
      node.clock = Math.max(node.clock, node.lowestTag);
    }
    return chosen;
  }

  private long cappedNanos(ShareNode<Q> node, long nowNanos) {
    long ownNanos = node.cappedNanos(nowNanos);
    return node.parent == null ? ownNanos : Math.max(ownNanos, cappedNanos(node.parent, nowNanos));
  }

  /** A floor accrues while its node is active. */
  private void listIfFloored(ShareNode<Q> node) {
    if (node.floored) {
      accrueFloor(node);
      floored.remove(node);
    }
    node.floored = node.holds > 0 && node.level.share.floor > 0;
    node.floorAccruedToNanos = flooredNanos;
    if (node.floored) {
      floored.add(node);
    }
  }

  private double accrueFloor(ShareNode<Q> node) {
    long mostNanos = creditNanos.getAsLong();
    double earnedNanos =
        node.level.share.floor * floorScale * (flooredNanos - node.floorAccruedToNanos);
    node.floorAccruedToNanos = flooredNanos;
    node.floorOwedNanos =
        Math.max(-mostNanos, Math.min(mostNanos, node.floorOwedNanos + earnedNanos));
    return node.floorOwedNanos;
  }
}
