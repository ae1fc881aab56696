package dev.headway.core;

/** Times the pauses in a series of requests: from the end of the last one to the next. */
final class Pauses {
  final WaitTimer timer = new WaitTimer();

  private int requests;
  private boolean paused;
  private long sinceNanos;

  void begin(long nowNanos) {
    if (requests++ == 0 && paused) {
      timer.add(nowNanos - sinceNanos);
    }
  }

  void end(long nowNanos) {
    if (--requests == 0) {
      paused = true;
      sinceNanos = nowNanos;
    }
  }
}
