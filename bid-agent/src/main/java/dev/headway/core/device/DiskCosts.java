package dev.headway.core.device;

/** What a disk's work costs. */
public final class DiskCosts {
  /** A 7200 rpm drive in the middle of its platters. */
  public static final DiskCosts TYPICAL = new DiskCosts(150_000_000, 12_000_000);

  private final long sequentialBytesPerSecond;
  private final long positioningNanos;

  /** {@code positioningNanos} is the mean seek and rotation between random places. */
  public DiskCosts(long sequentialBytesPerSecond, long positioningNanos) {
    if (sequentialBytesPerSecond <= 0 || positioningNanos < 0) {
      throw new IllegalArgumentException(
          "a disk needs a speed and a positioning time, not "
              + (sequentialBytesPerSecond + " and " + positioningNanos));
    }
    this.sequentialBytesPerSecond = sequentialBytesPerSecond;
    this.positioningNanos = positioningNanos;
  }

  public long sequentialBytesPerSecond() {
    return sequentialBytesPerSecond;
  }

  public long positioningNanos() {
    return positioningNanos;
  }
}
