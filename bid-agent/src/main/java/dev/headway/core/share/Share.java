package dev.headway.core.share;

/** What a tenant may have of a disk. */
public final class Share {
  /** The share of a tenant that nobody has given one. */
  public static final Share DEFAULT = new Share(1, 0, 1, "");

  final double weight;
  final double floor;
  final double cap;
  final double capBytesPerSecond;
  private final String pool;

  /**
   * Describes a share.
   *
   * @param weight its part of the disk, against the weights of the other tenants that want it
   * @param floor the fraction of what high requests leave that it gets whatever the weights; or 0
   * @param cap the fraction of the time that it may use, even of an idle disk; or 1
   */
  public Share(double weight, double floor, double cap) {
    this(weight, floor, cap, weight + " " + floor + " " + cap);
  }

  /** The same, from the rule named {@code pool}. Only jobs of one pool are ranked together. */
  public Share(double weight, double floor, double cap, String pool) {
    this(weight, floor, cap, Double.POSITIVE_INFINITY, pool);
  }

  /** The same, with a cap on its bytes too, or infinity. */
  public Share(double weight, double floor, double cap, double capBytesPerSecond, String pool) {
    if (!(capBytesPerSecond > 0)) {
      throw new IllegalArgumentException(
          "a cap cannot be " + capBytesPerSecond + " bytes a second");
    }
    if (!(weight > 0 && Double.isFinite(weight) && floor >= 0 && floor <= cap)
        || !(cap > 0 && cap <= 1)) {
      throw new IllegalArgumentException(
          "a share needs a positive weight and 0 <= floor <= cap <= 1, not "
              + (weight + ", " + floor + " and " + cap));
    }
    this.weight = weight;
    this.floor = floor;
    this.cap = cap;
    this.capBytesPerSecond = capBytesPerSecond;
    this.pool = pool;
  }

  public String pool() {
    return pool;
  }

  public double weight() {
    return weight;
  }

  public double floor() {
    return floor;
  }

  public double cap() {
    return cap;
  }

  /** Infinite if its bytes have no cap. */
  public double capBytesPerSecond() {
    return capBytesPerSecond;
  }

  public boolean hasCap() {
    return cap < 1 || Double.isFinite(capBytesPerSecond);
  }

  /** The fraction of the time that it may use of a disk with this speed, by either cap. */
  public double capAt(double diskBytesPerSecond) {
    return Math.min(cap, capBytesPerSecond / diskBytesPerSecond);
  }

  /** This share, under the caps of another as well. */
  public Share under(Share other) {
    if (!other.hasCap()) {
      return this;
    }
    double least = Math.min(cap, other.cap);
    double leastBytes = Math.min(capBytesPerSecond, other.capBytesPerSecond);
    return new Share(weight, Math.min(floor, least), least, leastBytes, pool);
  }

  /** This share on a disk with this speed, where a cap on its bytes is one on its time. */
  public Share on(double diskBytesPerSecond) {
    double least = capAt(diskBytesPerSecond);
    return new Share(weight, Math.min(floor, least), least, pool);
  }
}
