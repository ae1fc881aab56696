package dev.headway.core.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** All that waits, in the order in which it falls due. */
final class DueTimes {
  private final TreeSet<Waiter> waiters = new TreeSet<>(DueTimes::compare);
  private long serials;

  void set(Waiter waiter, long dueAtNanos) {
    clear(waiter);
    waiter.dueAtNanos = dueAtNanos;
    waiter.serial = ++serials;
    waiters.add(waiter);
  }

  void clear(Waiter waiter) {
    if (waiter.serial != 0) {
      waiters.remove(waiter);
      waiter.serial = 0;
    }
  }

  /** Takes out the first that is due, if any is. */
  @Nullable Waiter pollDue(long nowNanos) {
    if (untilFirstNanos(nowNanos) > 0) {
      return null;
    }
    Waiter first = waiters.first();
    clear(first);
    return first;
  }

  long untilFirstNanos(long nowNanos) {
    return waiters.isEmpty() ? Long.MAX_VALUE : waiters.first().dueAtNanos - nowNanos;
  }

  List<Waiter> all() {
    return new ArrayList<>(waiters);
  }

  private static int compare(Waiter one, Waiter other) {
    long apartNanos = one.dueAtNanos - other.dueAtNanos;
    return apartNanos != 0 ? Long.signum(apartNanos) : Long.compare(one.serial, other.serial);
  }
}
