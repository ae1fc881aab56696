package dev.headway.hbase.internal;

import dev.headway.status.CallFigure;
import dev.headway.status.Figure;
import dev.headway.status.RecentTimes;
import java.util.EnumMap;
import java.util.Map;

/** How long the calls of one priority have waited in the queue, and taken in all. */
final class CallTimes {
  private final RecentTimes queued;
  private final RecentTimes whole;
  private long calls;
  private long queuedNanos;
  private long wholeNanos;

  CallTimes(long nowNanos) {
    queued = new RecentTimes(nowNanos);
    whole = new RecentTimes(nowNanos);
  }

  synchronized void add(long queueNanos, long callNanos, long nowNanos) {
    calls++;
    queuedNanos += queueNanos;
    wholeNanos += callNanos;
    queued.add(queueNanos, nowNanos);
    whole.add(callNanos, nowNanos);
  }

  synchronized Map<CallFigure, Number> figures(long nowNanos) {
    Map<CallFigure, Number> figures = new EnumMap<>(CallFigure.class);
    figures.put(CallFigure.CALLS, calls);
    figures.put(CallFigure.QUEUED, Figure.seconds(queuedNanos));
    figures.put(CallFigure.WHOLE, Figure.seconds(wholeNanos));
    queued.putInto(
        figures, CallFigure.QUEUE_P50, CallFigure.QUEUE_P95, CallFigure.QUEUE_P99, nowNanos);
    whole.putInto(figures, CallFigure.CALL_P50, CallFigure.CALL_P95, CallFigure.CALL_P99, nowNanos);
    return figures;
  }
}
