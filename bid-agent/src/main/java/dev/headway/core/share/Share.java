package dev.headway.core.share;

/** What a tenant may have of a disk. */
public final class Share {
  /** The share of a tenant that nobody has given one. */
  public static final Share DEFAULT = new Share(1, 0, 1, "");

  final double weight;
  final double floor;
  final double cap;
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
    if (!(weight > 0 && Double.isFinite(weight) && floor >= 0 && floor <= cap)
        || !(cap > 0 && cap <= 1)) {
      throw new IllegalArgumentException(
          "a share needs a positive weight and 0 <= floor <= cap <= 1, not "
              + (weight + ", " + floor + " and " + cap));
    }
    this.weight = weight;
    this.floor = floor;
    this.cap = cap;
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
}
