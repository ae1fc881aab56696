package dev.headway.bench.replay.policy;

import org.jspecify.annotations.Nullable;

/**
 * The two levels of a fair queueing scheduler for storage: the fair policy keeps D requests
 * outstanding, and an elevator orders those for the drive.
 */
final class Outstanding implements Policy {
  static final int DEPTH = 8;

  private final Policy fair;
  private final int depth;
  private final RequestQueue elevator = new RequestQueue();
  private int outstanding;

  Outstanding(Policy fair, int depth) {
    this.fair = fair;
    this.depth = depth;
  }

  @Override
  public void add(Request request, long nowNanos) {
    fair.add(request, nowNanos);
    fill(nowNanos);
  }

  @Override
  public @Nullable Request next(long nowNanos) {
    return elevator.isEmpty() ? null : elevator.sweep();
  }

  @Override
  public void completed(Request request, long nowNanos) {
    outstanding--;
    fair.completed(request, nowNanos);
    fill(nowNanos);
  }

  private void fill(long nowNanos) {
    while (outstanding < depth) {
      Request request = fair.next(nowNanos);
      if (request == null) {
        return;
      }
      outstanding++;
      elevator.add(request);
    }
  }
}
