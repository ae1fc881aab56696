package dev.headway.core.health;

import dev.headway.core.device.DiskCosts;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * What a seek and a byte take on a disk while it is well. The scheduler's own costs follow a disk
 * that slows down within seconds, and so cannot tell that it has.
 */
final class UsualCosts {
  // Caches flatter a disk, so none is held to more than a good one's figures.
  private static final double LEAST_SEEK_NANOS = 8e6;
  private static final double LEAST_BYTE_NANOS = 1e9 / 200e6;

  // A disk is taken to be a poor one until it has shown better. None that is well seeks slower.
  private static final double MOST_SEEK_NANOS = 20e6;
  private static final double UNKNOWN_BYTE_NANOS = 1e9 / 40e6;

  // In disk time.
  private static final double KNOWN_NANOS = 0.5e9;
  private static final double MEMORY_NANOS = 600e9;

  private final Mean seek = new Mean(LEAST_SEEK_NANOS, MOST_SEEK_NANOS, MOST_SEEK_NANOS);
  private final Mean perByte = new Mean(LEAST_BYTE_NANOS, Double.MAX_VALUE, UNKNOWN_BYTE_NANOS);

  /**
   * Learns the one cost that makes up most of some work.
   *
   * @param slow whether the work was slow, and so teaches only a cost that is not known yet
   */
  void learn(long seeks, long bytes, double nanos, boolean slow) {
    DiskCosts typical = DiskCosts.TYPICAL;
    if (seeks * typical.positioningNanos() > 1e9 * bytes / typical.sequentialBytesPerSecond()) {
      double byteNanos = perByte.isKnown() ? perByte.value() : LEAST_BYTE_NANOS;
      seek.add(seeks, nanos - bytes * byteNanos, slow);
    } else {
      double seekNanos = seek.isKnown() ? seek.value() : LEAST_SEEK_NANOS;
      perByte.add(bytes, nanos - seeks * seekNanos, slow);
    }
  }

  /** Its own usual seek, or its siblings' if that is shorter. */
  double seekNanos(List<UsualCosts> siblings) {
    return Math.min(seek.value(), median(siblings, costs -> costs.seek));
  }

  /** The same for a byte. */
  double byteNanos(List<UsualCosts> siblings) {
    return Math.min(perByte.value(), median(siblings, costs -> costs.perByte));
  }

  boolean knowsBytes(List<UsualCosts> siblings) {
    boolean known = perByte.isKnown();
    for (UsualCosts sibling : siblings) {
      known |= sibling.perByte.isKnown();
    }
    return known;
  }

  private static double median(List<UsualCosts> disks, Function<UsualCosts, Mean> cost) {
    double[] known = new double[disks.size()];
    int count = 0;
    for (UsualCosts disk : disks) {
      if (cost.apply(disk).isKnown()) {
        known[count++] = cost.apply(disk).value();
      }
    }
    Arrays.sort(known, 0, count);
    return count == 0 ? Double.MAX_VALUE : known[count / 2];
  }

  /** A sum of time over a sum of work, as a write cache gives its time later and in lumps. */
  private static final class Mean {
    private final double least;
    private final double most;
    private final double unknown;
    private double units;
    private double nanos;

    Mean(double least, double most, double unknown) {
      this.least = least;
      this.most = most;
      this.unknown = unknown;
    }

    void add(long moreUnits, double moreNanos, boolean slow) {
      if (!slow || !isKnown()) {
        double kept = Math.exp(-Math.max(0, moreNanos) / MEMORY_NANOS);
        units = kept * units + moreUnits;
        nanos = kept * nanos + Math.max(0, moreNanos);
      }
    }

    boolean isKnown() {
      return nanos >= KNOWN_NANOS;
    }

    double value() {
      return isKnown() ? Math.max(least, Math.min(most, nanos / units)) : unknown;
    }
  }
}
