package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Policy;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Arrivals;
import java.io.IOException;
import java.util.function.ToLongBiFunction;

/**
 * Runs a trace through a policy and a drive, in simulated time. As in the BID paper, requests come
 * when the trace says, however the earlier ones fared, and the drive has no queue of its own.
 */
final class BlockLayer {
  /** Sees each request as the drive starts it. */
  interface Observer {
    void served(Request request, long startNanos, long endNanos);

    /** Sees a request that an SSD serves, in no time. */
    default void servedBySsd(Request request, long nowNanos) {}
  }

  private final Policy policy;
  private final Intake reads;
  private final Intake writes;
  private long nowNanos;
  private long numbers;

  /** The queue holds so many reads, and as many writes. */
  BlockLayer(Arrivals reads, Arrivals writes, Policy policy, int queueRequests) throws IOException {
    this.policy = policy;
    this.reads = new Intake(reads, policy, queueRequests);
    this.writes = new Intake(writes, policy, queueRequests);
  }

  /** Serves the whole trace. The drive is given a request and the time, and says when it ends. */
  void run(ToLongBiFunction<Request, Long> drive, Observer observer) throws IOException {
    while (true) {
      admitUntil(nowNanos, observer);
      Request request = policy.next(nowNanos);
      boolean madeRoom = finishOnSsd(observer);
      if (request != null) {
        intake(request).close(request);
        long endNanos = drive.applyAsLong(request, nowNanos);
        observer.served(request, nowNanos, endNanos);
        admitUntil(endNanos, observer);
        intake(request).finish(request, nowNanos);
        policy.completed(request, nowNanos);
      } else if (unfinished() == 0 && earlier().dueNanos() == Policy.NEVER) {
        return;
      } else if (!madeRoom) {
        idle();
      }
    }
  }

  Latency reads() {
    return reads.latency;
  }

  Latency writes() {
    return writes.latency;
  }

  private void idle() {
    long nextNanos = Math.min(policy.wakeAtNanos(), earlier().dueNanos());
    if (nextNanos <= nowNanos || nextNanos == Policy.NEVER) {
      throw new IllegalStateException(
          "the policy has stalled at " + nowNanos + " ns, with " + unfinished() + " requests");
    }
    nowNanos = nextNanos;
  }

  private boolean finishOnSsd(Observer observer) {
    boolean any = false;
    for (Request request = policy.nextOnSsd(); request != null; request = policy.nextOnSsd()) {
      intake(request).close(request);
      intake(request).finish(request, nowNanos);
      observer.servedBySsd(request, nowNanos);
      any = true;
    }
    return any;
  }

  private void admitUntil(long untilNanos, Observer observer) throws IOException {
    for (Intake next = earlier(); next.dueNanos() <= untilNanos; next = earlier()) {
      nowNanos = Math.max(nowNanos, next.dueNanos());
      next.admit(numbers++, nowNanos);
      finishOnSsd(observer);
    }
    nowNanos = untilNanos;
  }

  private int unfinished() {
    return reads.unfinished() + writes.unfinished();
  }

  private Intake earlier() {
    return reads.dueNanos() <= writes.dueNanos() ? reads : writes;
  }

  private Intake intake(Request request) {
    return request.isRead() ? reads : writes;
  }
}
