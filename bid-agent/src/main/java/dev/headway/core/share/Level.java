package dev.headway.core.share;

import org.jspecify.annotations.Nullable;

/** One step on the way down the {@link ShareTree}. Two with one name and kind are one node. */
public final class Level {
  /** How a node's weight follows from its children's, which claim the sum of their own. */
  enum Kind {
    /**
     * Its own weight. If the work under it weighs less than 1, as low work does, that part of it.
     */
    OWN,
    /** The same, with names of their own, which no tenant can take. */
    GROUP,
    /** What its children claim. It only has a cap. */
    LIMIT,
    /** Its own weight among its siblings, but to its parent it claims what its children do. */
    INNER,
    /** What its children claim, which it divides among them by their ranks. */
    POOL,
    /** What its children claim, or a multiple of what its siblings claim if that is more. */
    LANE,
    /** Its own weight for each client that waits in it. It has no children. */
    QUEUE
  }

  final Kind kind;
  final String name;
  final Share share;

  private Level(Kind kind, String name, Share share) {
    this.kind = kind;
    this.name = name;
    this.share = share;
  }

  /** A tenant or a job. */
  public static Level of(String name, Share share) {
    return new Level(Kind.OWN, name, share);
  }

  /** Tenants that have one share together, such as a queue of YARN's or a user's jobs. */
  public static Level group(String name, Share share) {
    return new Level(Kind.GROUP, name, share);
  }

  /** A further cap, on all the work that has a limit of this name. It changes no weight. */
  public static Level limit(String name, Share cap) {
    return new Level(Kind.LIMIT, name, Share.DEFAULT.under(cap));
  }

  /** A tenant inside another, whose weight leaves that of the other as it is. */
  public static Level inner(String name, Share share) {
    return new Level(Kind.INNER, name, share);
  }

  /** Jobs that put their weights together, and take them out again by rank. */
  public static Level pool(String name) {
    return new Level(Kind.POOL, name, Share.DEFAULT);
  }

  /** Work that weighs at least this many times as much as all that is beside it. */
  public static Level lane(String name, double timesTheRest) {
    return new Level(Kind.LANE, name, new Share(timesTheRest, 0, 1, ""));
  }

  /** The end of a path, where work waits. Each client in it has this weight. */
  public static Level queue(String name, double weight) {
    return new Level(Kind.QUEUE, name, new Share(weight, 0, 1, ""));
  }

  public Share share() {
    return share;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Level
        && ((Level) other).kind == kind
        && ((Level) other).name.equals(name);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + kind.ordinal();
  }
}
