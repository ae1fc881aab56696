package dev.headway.core.dispatch;

import dev.headway.core.stream.Run;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A share's requests that belong to one local run, or those that belong to none. */
final class RequestFlow extends Flow {
  final @Nullable Run run;
  final Set<Request> waiting = new LinkedHashSet<>(2);

  /**
   * Scattered requests go one to a turn. So many more go before the flow leaves the line's head.
   */
  int leftAtHead;

  private int underWay;
  private boolean paused;

  RequestFlow(@Nullable Run run) {
    this.run = run;
  }

  /** Notes a request, in turn or not. The timer learns the pauses in which there is none. */
  void asked(long nowNanos) {
    if (underWay++ == 0 && paused) {
      timer.add(nowNanos - activeAtNanos);
    }
    activeAtNanos = nowNanos;
  }

  void answered() {
    paused = --underWay == 0;
  }

  /**
   * Notes that it is first in its line. Those that wait when it gets there go in one sweep from the
   * head's address, and later ones behind them.
   */
  void comeToHead(long headAddress) {
    if (leftAtHead <= 0) {
      leftAtHead = waiting.size();
      List<Request> sorted = new ArrayList<>(waiting);
      sorted.sort(
          (one, other) ->
              Long.compareUnsigned(one.address - headAddress, other.address - headAddress));
      waiting.clear();
      waiting.addAll(sorted);
    }
  }

  Request first() {
    return waiting.iterator().next();
  }

  @Override
  boolean hasWork() {
    return !waiting.isEmpty();
  }

  @Override
  boolean isSequential() {
    return run != null;
  }

  @Override
  boolean mayGoOn() {
    return true;
  }
}
