package dev.headway.bench.replay.policy;

import dev.headway.bench.replay.trace.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Runs named requests through a policy, with no merging, on a drive that takes a fixed time. */
final class Drive {
  static final long MS = 1_000_000;

  private final Policy policy;
  private final long serviceNanos;
  private final Map<Request, String> names = new HashMap<>();
  private final Queue<Request> coming =
      new PriorityQueue<>(
          Comparator.comparingLong(Request::queuedNanos).thenComparingLong(Request::number));
  private final List<Request> served = new ArrayList<>();
  private final Map<String, Long> startNanos = new HashMap<>();

  Drive(Policy policy, long serviceMs) {
    this.policy = policy;
    this.serviceNanos = serviceMs * MS;
  }

  /** Adds a request of the process that its name's first letter stands for. */
  Drive submit(String name, double atMs, Operation operation, long lba, int sectors) {
    Request request =
        new Request(
            names.size(), name.charAt(0), operation, lba * 512, sectors * 512, (long) (atMs * MS));
    names.put(request, name);
    coming.add(request);
    return this;
  }

  Drive read(String name, double atMs, long lba) {
    return submit(name, atMs, Operation.READ, lba, 8);
  }

  Drive write(String name, double atMs, long lba) {
    return submit(name, atMs, Operation.WRITE, lba, 8);
  }

  /** The names in the order of service, on a drive that is free from the given time. */
  List<String> order(long fromMs) {
    long now = fromMs * MS;
    while (served.size() < names.size()) {
      admit(now);
      Request request = policy.next(now);
      if (request == null) {
        long next =
            Math.min(
                policy.wakeAtNanos(),
                coming.isEmpty() ? Policy.NEVER : coming.peek().queuedNanos());
        if (next <= now || next == Policy.NEVER) {
          throw new AssertionError("stalled at " + now);
        }
        now = next;
      } else {
        served.add(request);
        startNanos.put(names.get(request), now);
        now += serviceNanos;
        admit(now);
        policy.completed(request, now);
      }
    }
    return served.stream().map(names::get).toList();
  }

  /** The processes' letters in the order of service. */
  String letters() {
    return String.join("", order(0).stream().map(name -> name.substring(0, 1)).toList());
  }

  List<Request> served() {
    return served;
  }

  double startMs(String name) {
    return (double) startNanos.get(name) / MS;
  }

  private void admit(long now) {
    while (!coming.isEmpty() && coming.peek().queuedNanos() <= now) {
      Request request = coming.remove();
      policy.add(request, request.queuedNanos());
    }
  }
}
