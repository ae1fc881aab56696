package dev.headway.core.device;

import org.jspecify.annotations.Nullable;

/** A latency that a given part of the high reads should stay within. Immutable. */
public final class Objective {
  private static final double MILLI_NANOS = 1e6;
  private static final double PERCENT = 100;

  private final double percentile;
  private final long nanos;

  /** {@code percentile} is in percent, and under 100. */
  public Objective(double percentile, long nanos) {
    if (!(percentile > 0 && percentile < PERCENT) || nanos <= 0) {
      throw new IllegalArgumentException(
          "an objective needs a percentile between 0 and 100 and a time, not "
              + (percentile + " and " + nanos));
    }
    this.percentile = percentile;
    this.nanos = nanos;
  }

  /** The part of the reads, between 0 and 1, that may take longer. */
  public double lateShare() {
    return (PERCENT - percentile) / PERCENT;
  }

  public long nanos() {
    return nanos;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Objective
        && Double.compare(((Objective) other).percentile, percentile) == 0
        && ((Objective) other).nanos == nanos;
  }

  @Override
  public int hashCode() {
    return 31 * Double.hashCode(percentile) + Long.hashCode(nanos);
  }

  /** As in {@code p99 50ms}. */
  @Override
  public String toString() {
    return "p" + plain(percentile) + " " + plain(nanos / MILLI_NANOS) + "ms";
  }

  private static String plain(double number) {
    return number == (long) number ? Long.toString((long) number) : Double.toString(number);
  }
}
