package dev.headway.bench.ycsb;

import java.util.SplittableRandom;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;
import site.ycsb.generator.ZipfianGenerator;

/** The operations of some traffic, in order. YCSB's own generators take no seed. */
final class Draws {
  /** As in YCSB's workload E. */
  private static final int LONGEST_SCAN = 100;

  /**
   * One operation.
   *
   * @param number counts from 0
   * @param startNanos when it is due, from the start of the run
   * @param key a row; or for reads of the latest rows, how many rows back
   */
  record Draw(long number, long startNanos, Workload.Action action, int key, int scanRows) {}

  private final Traffic traffic;
  private final SplittableRandom random;
  private final ZipfDistribution ranks;
  private long drawn;
  private long nanos;

  Draws(Traffic traffic) {
    this.traffic = traffic;
    this.random = new SplittableRandom(traffic.seed());
    this.ranks =
        new ZipfDistribution(
            new Well19937c(traffic.seed()), traffic.rows(), ZipfianGenerator.ZIPFIAN_CONSTANT);
  }

  synchronized Draw next() {
    nanos += Math.round(random.nextExponential() * 1e9 / traffic.rateAt(nanos));
    return new Draw(
        drawn++, nanos, traffic.workload().next(random), key(), 1 + random.nextInt(LONGEST_SCAN));
  }

  private int key() {
    if (traffic.workload().readsLatest()) {
      return ranks.sample() - 1;
    }
    return traffic.zipfian()
        ? ZipfianKeys.next(random, traffic.rows())
        : random.nextInt(traffic.rows());
  }
}
