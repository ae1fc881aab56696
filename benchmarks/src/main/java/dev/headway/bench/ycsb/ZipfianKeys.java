package dev.headway.bench.ycsb;

import static site.ycsb.generator.ScrambledZipfianGenerator.ITEM_COUNT;
import static site.ycsb.generator.ScrambledZipfianGenerator.USED_ZIPFIAN_CONSTANT;
import static site.ycsb.generator.ScrambledZipfianGenerator.ZETAN;

import java.util.random.RandomGenerator;
import site.ycsb.Utils;

/**
 * The keys of YCSB's ScrambledZipfianGenerator, from a seed. That class takes none, and every arm
 * must get the same keys. It ranks ten billion items, whatever the table's size, and hashes a rank
 * to a row. So the hottest row gets 3.8% of the operations in any large table.
 */
final class ZipfianKeys {
  // Gray et al., "Quickly Generating Billion-Record Synthetic Databases", with YCSB's constants.
  private static final double THETA = USED_ZIPFIAN_CONSTANT;
  private static final long ITEMS = ITEM_COUNT + 1;
  private static final double ZETA_OF_TWO = 1 + Math.pow(0.5, THETA);
  private static final double ETA =
      (1 - Math.pow(2.0 / ITEMS, 1 - THETA)) / (1 - ZETA_OF_TWO / ZETAN);

  private ZipfianKeys() {}

  static int next(RandomGenerator random, int rows) {
    return Math.floorMod(Utils.fnvhash64(rank(random.nextDouble())), rows);
  }

  private static long rank(double uniform) {
    if (uniform * ZETAN < ZETA_OF_TWO) {
      return uniform * ZETAN < 1 ? 0 : 1;
    }
    return (long) (ITEMS * Math.pow(1 - ETA * (1 - uniform), 1 / (1 - THETA)));
  }
}
