package dev.headway.bench.replay.policy;

import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Requests, both in order of arrival and in order of place. */
final class RequestQueue {
  private static final int BACKWARD_PENALTY = 2;

  private final Set<Request> byAge = new LinkedHashSet<>();
  private final NavigableSet<Request> byPlace = new TreeSet<>(Request.BY_PLACE);
  private long sweptBytes;

  void add(Request request) {
    byAge.add(request);
    byPlace.add(request);
  }

  /** Removes a request, and returns it. */
  Request take(Request request) {
    byAge.remove(request);
    byPlace.remove(request);
    return request;
  }

  /** Takes the next request of a one-way sweep, which starts again from the lowest. */
  Request sweep() {
    Request request = take(aheadOrLowest(sweptBytes));
    sweptBytes = request.endBytes();
    return request;
  }

  Iterable<Request> byPlace() {
    return byPlace;
  }

  boolean isEmpty() {
    return byAge.isEmpty();
  }

  int size() {
    return byAge.size();
  }

  Request oldest() {
    return byAge.iterator().next();
  }

  /** When the oldest request will have waited so long, or never if there is none. */
  long expiresAtNanos(long patienceNanos) {
    return isEmpty() ? Policy.NEVER : oldest().queuedNanos() + patienceNanos;
  }

  @Nullable Request ahead(long headBytes) {
    return byPlace.ceiling(Request.bound(headBytes));
  }

  /** The next of a one-way sweep, or one a short way back that is under half as far. */
  Request nearest(long headBytes, long mostBackBytes) {
    Request behind = byPlace.lower(Request.bound(headBytes));
    Request ahead = ahead(headBytes);
    if (behind != null && headBytes - behind.offsetBytes() <= mostBackBytes) {
      long backBytes = headBytes - behind.offsetBytes();
      if (ahead == null || BACKWARD_PENALTY * backBytes < ahead.offsetBytes() - headBytes) {
        return behind;
      }
    }
    return aheadOrLowest(headBytes);
  }

  private Request aheadOrLowest(long headBytes) {
    Request ahead = ahead(headBytes);
    return ahead == null ? byPlace.first() : ahead;
  }
}
