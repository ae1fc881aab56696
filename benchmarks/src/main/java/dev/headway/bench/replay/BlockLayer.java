package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Policy;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Arrivals;
import java.io.IOException;

/**
 * Runs a trace through a policy and a drive, in simulated time. As in the BID paper, requests come
 * when the trace says, however the earlier ones fared, and the drive has no queue of its own.
 */
final class BlockLayer {
  /** Sees each request as the drive starts it. */
  interface Observer {
    void served(Request request, long startNanos, long endNanos);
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

  /** Serves the whole trace. */
  void run(Device device, Observer observer) throws IOException {
    while (true) {
      admitUntil(nowNanos);
      Request request = policy.next(nowNanos);
      if (request != null) {
        intake(request).close(request);
        long endNanos = device.serve(request, nowNanos);
        observer.served(request, nowNanos, endNanos);
        admitUntil(endNanos);
        intake(request).finish(request, nowNanos);
        policy.completed(request, nowNanos);
      } else if (unfinished() == 0 && earlier().dueNanos() == Policy.NEVER) {
        return;
      } else {
        idle();
      }
    }
  }

  Latency reads() {
    return reads.latency();
  }

  Latency writes() {
    return writes.latency();
  }

  private void idle() {
    long nextNanos = Math.min(policy.wakeAtNanos(), earlier().dueNanos());
    if (nextNanos <= nowNanos || nextNanos == Policy.NEVER) {
      throw new IllegalStateException(
          "the policy has stalled at " + nowNanos + " ns, with " + unfinished() + " requests");
    }
    nowNanos = nextNanos;
  }

  private void admitUntil(long untilNanos) throws IOException {
    for (Intake next = earlier(); next.dueNanos() <= untilNanos; next = earlier()) {
      nowNanos = Math.max(nowNanos, next.dueNanos());
      next.admit(numbers++, nowNanos);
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
