package dev.headway.core;

/** Leave for a request to use the disk from its own thread, outside the turns. */
public final class Pass {
  /** What the pass is for. */
  public enum Kind {
    /** A high read that is opening its files, and may yet find everything cached. Never waits. */
    OPENING,
    /** A high read. */
    HIGH,
    /** A high sync, such as a write-ahead log's. */
    HIGH_SYNC,
    /** Any other sync. */
    SYNC,
    /** A small read. */
    SMALL
  }

  final Kind kind;
  final long askedAtNanos;
  private final Runnable onGrant;
  private boolean granted;

  Pass(Kind kind, long askedAtNanos, Runnable onGrant) {
    this.kind = kind;
    this.askedAtNanos = askedAtNanos;
    this.onGrant = onGrant;
  }

  public boolean isGranted() {
    return granted;
  }

  void grant() {
    granted = true;
    onGrant.run();
  }
}
