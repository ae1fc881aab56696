package dev.headway.core.device;

/** How busy a disk was at one moment, for those who only look. Immutable. */
public final class Load {
  private final int streams;
  private final int requests;
  private final double busyShare;
  private final boolean protecting;
  private final long budgetNanos;
  private final DiskCosts costs;

  public Load(
      int streams,
      int requests,
      double busyShare,
      boolean protecting,
      long budgetNanos,
      DiskCosts costs) {
    this.streams = streams;
    this.requests = requests;
    this.busyShare = busyShare;
    this.protecting = protecting;
    this.budgetNanos = budgetNanos;
    this.costs = costs;
  }

  /** The streams that want a turn, or have it. */
  public int streams() {
    return streams;
  }

  /** The requests of any class that wait or are at the disk, apart from streams' chunks. */
  public int requests() {
    return requests;
  }

  /** The part of the last few seconds in which the disk had any work of ours. */
  public double busyShare() {
    return busyShare;
  }

  /** Whether there has lately been work whose latency streams could harm. */
  public boolean isProtecting() {
    return protecting;
  }

  /** The disk time that streams may have in flight. */
  public long budgetNanos() {
    return budgetNanos;
  }

  /** The disk's costs as learnt so far. */
  public DiskCosts costs() {
    return costs;
  }

  /** One figure by which to compare disks: the clients at it now, and 1 for a disk that is full. */
  public double pressure() {
    return streams + requests + busyShare;
  }
}
