package dev.headway.core.share;

/**
 * The account by which a cap is kept. A user may have work in several places of the tree, such as
 * two queues, so all nodes of one name have one account.
 */
final class Cap {
  /** A cap holds over about this long, so that waiting out others' turns loses a node nothing. */
  static final long SLACK_NANOS = 1_000_000_000L;

  private static final double SECOND_NANOS = 1e9;

  /** What each charge leaves of the weight of those before it. */
  private static final double MEMORY = 0.9;

  /** What tells it from the tree's other accounts. */
  final Object key;

  /** How many nodes have it. */
  int nodes;

  private final Share share;
  private long overUntilNanos;

  // What bytes have lately cost, beginning with a megabyte of a usual stream.
  private double recentBytes = 1e6;
  private double recentNanos = 6e6;

  Cap(Object key, Share share, long nowNanos) {
    this.key = key;
    this.share = share;
    this.overUntilNanos = nowNanos;
  }

  void charge(long diskNanos, long bytes, long nowNanos) {
    double byTime = share.cap < 1 ? diskNanos / share.cap : 0;
    double byBytes = bytes * SECOND_NANOS / share.capBytesPerSecond;
    long savedNanos = Math.min(SLACK_NANOS, nowNanos - overUntilNanos);
    overUntilNanos = nowNanos - savedNanos + (long) Math.max(byTime, byBytes);
    recentBytes = recentBytes * MEMORY + bytes;
    recentNanos = recentNanos * MEMORY + diskNanos;
  }

  /** How much longer it is overdrawn; 0 or less if it is not. */
  long overNanos(long nowNanos) {
    return overUntilNanos - nowNanos;
  }

  /** The part of the disk's time that it allows. */
  double fraction() {
    return share.capAt((1 + recentBytes) * SECOND_NANOS / (1 + recentNanos));
  }
}
