package dev.headway.core.device;

/**
 * Predicts how long a drive takes for scattered reads that it gets together, and learns that from
 * those that end. It serves the nearest first, so each takes less the more there are to choose
 * from.
 */
public final class BatchCost {
  /** Among n reads, the nearest takes about n to this power of what a lone one takes. */
  private static final double DEPTH_POWER = -0.3;

  /** A drive chooses among no more than this. */
  private static final int MOST_DEPTH = 32;

  private static final double MEMORY = 64;

  /** A sample counts for at most this many times the estimate: a flush is no read's cost. */
  private static final double OUTLIER = 3;

  /** One read's time scatters by this part of the mean, as seek and rotation are both random. */
  private static final double SCATTER = 0.33;

  /** What 1, 2 and more reads take together, as multiples of a lone one. */
  private static final double[] TOGETHER = new double[MOST_DEPTH + 1];

  static {
    for (int reads = 1; reads <= MOST_DEPTH; reads++) {
      TOGETHER[reads] = TOGETHER[reads - 1] + Math.pow(reads, DEPTH_POWER);
    }
  }

  private final CostModel costs;
  private double positioningNanos;

  public BatchCost(CostModel costs) {
    this.costs = costs;
    this.positioningNanos = costs.positioningNanos();
  }

  /** Learns from a read's disk time. It was one of {@code depth} at the drive. */
  public void learn(long bytes, long diskNanos, int depth) {
    double sample = Math.max(0, diskNanos - costs.transferNanos(bytes)) / last(depth);
    double mostNanos = OUTLIER * Math.max(positioningNanos, costs.positioningNanos());
    positioningNanos += (Math.min(sample, mostNanos) - positioningNanos) / MEMORY;
  }

  /** What a lone read has lately taken beyond its transfer, on average. */
  public long positioningNanos() {
    return (long) positioningNanos;
  }

  /** The time that these reads seldom exceed together. */
  public long nanos(int reads, long bytes) {
    int depth = Math.min(reads, MOST_DEPTH);
    double mean = TOGETHER[depth] + (reads - depth) * last(depth);
    double spread = SCATTER * Math.pow(depth, 0.25);
    return (long) (positioningNanos * (mean + spread)) + costs.transferNanos(bytes);
  }

  /** The latency that an objective's part of the reads stays within, on an idle disk. */
  public static long idleNanos(long positioningNanos, Objective objective) {
    // A logistic curve stands in for the normal one.
    double odds = (1 - objective.lateShare()) / objective.lateShare();
    return (long) (positioningNanos * Math.min(2, 1 + SCATTER * Math.log(odds) / 2));
  }

  private static double last(int reads) {
    int depth = Math.max(1, Math.min(reads, MOST_DEPTH));
    return TOGETHER[depth] - TOGETHER[depth - 1];
  }
}
