package dev.headway.core.dispatch;

import java.util.LinkedList;
import java.util.ListIterator;
import java.util.concurrent.TimeUnit;

/** Requests that wait, the earliest deadline first, and otherwise in the order of their coming. */
final class DeadlineQueue {
  /** The deadline that counts for the order at most, so that a read with none does not starve. */
  private static final long LATEST_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LinkedList<Request> requests = new LinkedList<>();

  void add(Request request) {
    ListIterator<Request> place = requests.listIterator(requests.size());
    while (place.hasPrevious()) {
      if (endOf(place.previous()) - endOf(request) <= 0) {
        place.next();
        break;
      }
    }
    place.add(request);
  }

  /** Puts a request ahead of all. */
  void addFirst(Request request) {
    requests.addFirst(request);
  }

  Request getFirst() {
    return requests.getFirst();
  }

  Request removeFirst() {
    return requests.removeFirst();
  }

  boolean remove(Request request) {
    return requests.remove(request);
  }

  boolean isEmpty() {
    return requests.isEmpty();
  }

  int size() {
    return requests.size();
  }

  private static long endOf(Request request) {
    return request.askedAtNanos + Math.min(request.deadlineNanos, LATEST_NANOS);
  }
}
