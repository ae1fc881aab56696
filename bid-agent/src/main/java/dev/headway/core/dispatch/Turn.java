package dev.headway.core.dispatch;

import dev.headway.core.share.ShareNode;

/** One flow's hold on the disk, and what it has had so far. */
final class Turn {
  /** Beyond one seek's time, a turn may leave the disk idle for this part of its own work. */
  private static final int IDLE_DIVISOR = 4;

  final Flow flow;
  final ShareNode<Line> share;

  /** A turn of requests is as long as their run was when it began: one, if they are scattered. */
  final long mostRequests;

  long requests;
  long bytes;
  long diskNanos;

  private final long chosenAtNanos;
  private long begunAtNanos;
  private boolean idle;
  private long idleSinceNanos;
  private long idledNanos;

  Turn(Flow flow, ShareNode<Line> share, long mostRequests, long nowNanos) {
    this.flow = flow;
    this.share = share;
    this.mostRequests = mostRequests;
    this.chosenAtNanos = nowNanos;
  }

  void took(long takenBytes, long nowNanos) {
    if (requests++ == 0) {
      begunAtNanos = nowNanos;
    }
    bytes += takenBytes;
    idledNanos += idle ? nowNanos - idleSinceNanos : 0;
    idle = false;
  }

  /** The time since its first request. */
  long ageNanos(long nowNanos) {
    return requests == 0 ? 0 : nowNanos - begunAtNanos;
  }

  /** How much longer it may wait for others' requests to leave the drive before it begins. */
  long untilUndrainedNanos(long nowNanos) {
    return requests == 0 ? chosenAtNanos + Reserve.DRAIN_NANOS - nowNanos : 0;
  }

  /** How much longer to keep the disk though there is nothing to send, as more is about to come. */
  long anticipationNanos(long positioningNanos, long nowNanos) {
    long leftNanos = positioningNanos + diskNanos / IDLE_DIVISOR - idledNanos;
    long holdNanos =
        flow.mayGoOn() ? Math.min(flow.timer.holdNanos(positioningNanos), leftNanos) : 0;
    if (flow.atDisk > 0) {
      // A request's client can only ask again once it has its answer.
      boolean waits = holdNanos > 0 || flow instanceof RequestFlow;
      return waits ? flow.activeAtNanos + Reserve.DRAIN_NANOS - nowNanos : 0;
    }
    if (!idle) {
      idle = true;
      idleSinceNanos = flow.activeAtNanos;
    }
    return idleSinceNanos + holdNanos - nowNanos;
  }
}
