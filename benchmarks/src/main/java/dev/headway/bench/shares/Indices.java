package dev.headway.bench.shares;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The two measures of the paper on adaptive deficit round robin, from its section 3.1. */
final class Indices {
  private static final double WORST_FAIRNESS = 2;

  private Indices() {}

  /**
   * F: the sum of the differences between wanted and received shares, from 0 (ideal) to 2. Each
   * array may have any unit. If nobody received anything it is 2, so that a stall cannot look fair.
   */
  static double fairness(double[] weights, double[] received) {
    if (Arrays.stream(received).sum() == 0) {
      return WORST_FAIRNESS;
    }
    double[] wanted = shares(weights);
    double[] got = shares(received);
    return IntStream.range(0, wanted.length).mapToDouble(i -> Math.abs(wanted[i] - got[i])).sum();
  }

  /** E: the time that the work would have taken with each workload alone, over the time it took. */
  static double efficiency(double[] together, double[] alone) {
    return IntStream.range(0, together.length).mapToDouble(i -> together[i] / alone[i]).sum();
  }

  /** Each amount as a part of their sum, or zeros if that is zero. */
  static double[] shares(double[] amounts) {
    double sum = Arrays.stream(amounts).sum();
    return Arrays.stream(amounts).map(amount -> sum == 0 ? 0 : amount / sum).toArray();
  }
}
