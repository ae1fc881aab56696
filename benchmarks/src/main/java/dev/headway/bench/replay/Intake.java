package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Policy;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Arrival;
import dev.headway.bench.replay.trace.Arrivals;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The way into the queue for one direction, reads or writes. It splits what is too large, merges
 * what adjoins, and keeps the rest of the trace waiting while the queue is full.
 */
final class Intake {
  final Latency latency = new Latency();
  private final Arrivals arrivals;
  private final Policy policy;
  private final int mostRequests;
  private final Map<Request, DoubleSummaryStatistics> unfinished = new HashMap<>();
  private final Map<Long, Request> byStart = new HashMap<>();
  private final Map<Long, Request> byEnd = new HashMap<>();
  private @Nullable Arrival first;
  private int admittedBytes;
  private boolean blocked;

  Intake(Arrivals arrivals, Policy policy, int mostRequests) throws IOException {
    this.arrivals = arrivals;
    this.policy = policy;
    this.mostRequests = mostRequests;
    first = arrivals.next();
  }

  /** When the next request arrives, or never while it waits for room. */
  long dueNanos() {
    return first == null || blocked ? Policy.NEVER : first.timeNanos();
  }

  /** Queues the next request, or a part of it, if it merges or there is room. */
  void admit(long number, long nowNanos) throws IOException {
    Arrival arrival = Objects.requireNonNull(first);
    long offset = arrival.offsetBytes() + admittedBytes;
    int length = Math.min(arrival.lengthBytes() - admittedBytes, Request.MOST_BYTES);
    Request request = byEnd.get(offset);
    if (!canMerge(request, arrival, length)) {
      request = byStart.get(offset + length);
    }
    if (request != null && canMerge(request, arrival, length)) {
      close(request);
      request.merge(offset, length);
      policy.grew(request, length, nowNanos);
    } else if (unfinished.size() < mostRequests) {
      request =
          new Request(number, arrival.process(), arrival.operation(), offset, length, nowNanos);
      unfinished.put(request, new DoubleSummaryStatistics());
      policy.add(request, nowNanos);
    } else {
      blocked = true;
      return;
    }
    byStart.put(request.offsetBytes(), request);
    byEnd.put(request.endBytes(), request);
    admittedBytes += length;
    if (admittedBytes == arrival.lengthBytes()) {
      Objects.requireNonNull(unfinished.get(request)).accept((double) arrival.timeNanos());
      admittedBytes = 0;
      first = arrivals.next();
    }
  }

  /** Lets nothing more merge with a request. */
  void close(Request request) {
    byStart.remove(request.offsetBytes(), request);
    byEnd.remove(request.endBytes(), request);
  }

  /** Gives up a request's room in the queue. */
  void finish(Request request, long nowNanos) {
    latency.end(
        Objects.requireNonNull(unfinished.remove(request), "a request was served twice"), nowNanos);
    blocked = false;
  }

  int unfinished() {
    return unfinished.size();
  }

  private static boolean canMerge(@Nullable Request request, Arrival arrival, int lengthBytes) {
    return request != null
        && request.operation() == arrival.operation()
        && request.lengthBytes() + lengthBytes <= Request.MOST_BYTES;
  }
}
