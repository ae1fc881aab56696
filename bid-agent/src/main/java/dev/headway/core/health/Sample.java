package dev.headway.core.health;

/** What a disk got done in a short time, and how long it took over that. Immutable. */
public final class Sample {
  /** The disk time of our own work. It includes any wait behind other programs' requests. */
  final long nanos;

  final long seeks;
  final long bytes;

  // What the kernel has counted beyond our own work.
  final long otherRequests;
  final long otherBytes;

  Sample(long nanos, long seeks, long bytes, long otherRequests, long otherBytes) {
    this.nanos = nanos;
    this.seeks = seeks;
    this.bytes = bytes;
    this.otherRequests = otherRequests;
    this.otherBytes = otherBytes;
  }
}
