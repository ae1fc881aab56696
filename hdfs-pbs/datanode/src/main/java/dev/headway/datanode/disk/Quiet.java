package dev.headway.datanode.disk;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Whether a disk has had only streams for a while, so that its chunks are in nobody's way. */
public final class Quiet {
  public static final long AFTER_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final LongSupplier clock;
  private volatile long disturbedNanos;
  private volatile boolean everDisturbed;

  /** Nothing is known of a new disk, so it starts as disturbed. */
  public Quiet(LongSupplier clock) {
    this.clock = clock;
    this.disturbedNanos = clock.getAsLong();
  }

  /** Notes a high read, a short read or a sync that needs the disk. */
  void disturb() {
    disturbedNanos = clock.getAsLong();
    everDisturbed = true;
  }

  /** Unlike the opposite of {@link #holds}, this is false for a new disk. */
  public boolean wasDisturbedLately() {
    return everDisturbed && !holds();
  }

  public boolean holds() {
    return clock.getAsLong() - disturbedNanos >= AFTER_NANOS;
  }
}
