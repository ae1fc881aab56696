package dev.headway.core.device;

/** How busy a disk was at one moment, for those who only look. Immutable. */
public final class Load {
  private final int streams;
  private final int requests;
  private final double busyShare;
  private final boolean protecting;
  private final boolean overrun;
  private final DiskCosts costs;

  /** {@code busyShare} is the part of the last few seconds in which the disk had work of ours. */
  public Load(
      int streams,
      int requests,
      double busyShare,
      boolean protecting,
      boolean overrun,
      DiskCosts costs) {
    this.streams = streams;
    this.requests = requests;
    this.busyShare = busyShare;
    this.protecting = protecting;
    this.overrun = overrun;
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

  /** Whether there has lately been work whose latency streams could harm. */
  public boolean isProtecting() {
    return protecting;
  }

  /** Whether other programs keep each request waiting for long. */
  public boolean isOverrun() {
    return overrun;
  }

  /** The disk's costs as learnt so far. */
  public DiskCosts costs() {
    return costs;
  }

  /**
   * One figure by which to compare disks: the clients at it now, and 1 for a disk that is full. It
   * goes in tenths, so that disks which are nearly idle count as equal.
   */
  public double pressure() {
    return streams + requests + Math.floor(10 * busyShare) / 10;
  }
}
