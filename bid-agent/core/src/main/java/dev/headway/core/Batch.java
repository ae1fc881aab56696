package dev.headway.core;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One tenant's hold on the disk: a turn of one of its streams, or a run of its deferred passes. */
final class Batch<C extends Chunk> {
  /** Requests get this long to leave the disk, so that a stuck one cannot stop the round. */
  private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Beyond one positioning time, a batch may leave the disk idle for this part of its own work. */
  private static final int IDLE_DIVISOR = 4;

  final Tenant<C> tenant;

  /** Null in a batch of passes. */
  final @Nullable Stream<C> stream;

  /** The local run to which a batch of passes keeps. Null if it has one scattered request. */
  @Nullable Run run;

  /** For a run: its length when the batch began, and how long the batch may last. */
  long mostRequests;

  long mostNanos;

  long requests;
  long bytes;
  long diskNanos;

  private final long chosenAtNanos;
  private long begunAtNanos;
  private long tookAtNanos;
  private boolean idle;
  private long idleSinceNanos;
  private long idleUntilNanos;
  private long idledNanos;

  Batch(Tenant<C> tenant, @Nullable Stream<C> stream, long nowNanos) {
    this.tenant = tenant;
    this.stream = stream;
    this.chosenAtNanos = nowNanos;
    this.begunAtNanos = nowNanos;
    this.tookAtNanos = nowNanos;
  }

  void took(long takenBytes, long nowNanos) {
    if (requests++ == 0) {
      begunAtNanos = nowNanos;
    }
    bytes += takenBytes;
    tookAtNanos = nowNanos;
    idledNanos += idle ? nowNanos - idleSinceNanos : 0;
    idle = false;
  }

  long ageNanos(long nowNanos) {
    return nowNanos - begunAtNanos;
  }

  boolean mayAwaitDrain(long nowNanos) {
    return requests == 0 && nowNanos - chosenAtNanos < DRAIN_NANOS;
  }

  /** Whether to go on waiting for the tenant's requests at the disk, rather than add others'. */
  boolean awaitsOwn(long nowNanos) {
    return nowNanos - tookAtNanos < DRAIN_NANOS;
  }

  /**
   * Whether to keep the disk though there is nothing to send, because more is about to come.
   *
   * @param atDisk whether the batch's last requests are still being served
   */
  boolean anticipates(WaitTimer timer, boolean atDisk, long positioningNanos, long nowNanos) {
    long leftNanos = positioningNanos + diskNanos / IDLE_DIVISOR - idledNanos;
    long holdNanos = Math.min(timer.holdNanos(positioningNanos), leftNanos);
    if (holdNanos <= 0 || atDisk) {
      return holdNanos > 0;
    }
    if (!idle) {
      idle = true;
      idleSinceNanos = nowNanos;
    }
    idleUntilNanos = idleSinceNanos + holdNanos;
    return idleUntilNanos - nowNanos > 0;
  }

  /** How long until an idle disk is given up; the most if it is not idle. */
  long untilGivenUpNanos(long nowNanos) {
    return idle ? Math.max(0, idleUntilNanos - nowNanos) : Long.MAX_VALUE;
  }
}
