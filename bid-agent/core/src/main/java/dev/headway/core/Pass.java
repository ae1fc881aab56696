package dev.headway.core;

import org.jspecify.annotations.Nullable;

/** Leave for a request to use the disk from its own thread, outside the turns. */
public final class Pass {
  /** What the pass is for. */
  public enum Kind {
    /** High reads that are slow to open their files. Never waits, and nobody is charged. */
    OPENING,
    /** A high read. */
    HIGH,
    /** A high sync, such as a write-ahead log's. */
    HIGH_SYNC,
    /** Any other sync. */
    SYNC,
    /** The rest of a sync that has waited too long. It is charged, but needs no credit. */
    OVERDUE_SYNC,
    /** A small read. */
    SMALL
  }

  final Kind kind;
  final TenantId tenantId;
  final long bytes;
  final long askedAtNanos;
  long grantedAtNanos;
  long overtakeAtNanos;

  /** Null unless it is a small read. */
  @Nullable Run run;

  boolean inRun;
  boolean deferred;
  boolean finished;
  private final Runnable onGrant;
  private boolean granted;
  long diskNanos;

  Pass(Kind kind, TenantId tenantId, long bytes, long askedAtNanos, Runnable onGrant) {
    this.kind = kind;
    this.tenantId = tenantId;
    this.bytes = bytes;
    this.askedAtNanos = askedAtNanos;
    this.onGrant = onGrant;
  }

  public boolean isGranted() {
    return granted;
  }

  /** Whether its tenant had read several times close by when it asked, and so may well go on. */
  public boolean isInRun() {
    return inRun;
  }

  /** The disk time that it took, once it is finished. */
  public long diskNanos() {
    return diskNanos;
  }

  void grant(long nowNanos) {
    grantedAtNanos = nowNanos;
    granted = true;
    onGrant.run();
  }

  /**
   * When a command that jumps the drive's queue should be sent, at most 2 ms after the grant. Any
   * sooner, it would overtake a turn's last chunk, and the head would have to go back for that.
   */
  public long overtakeAtNanos() {
    return overtakeAtNanos;
  }
}
