package dev.headway.core.dispatch;

import java.util.concurrent.TimeUnit;

/**
 * A stream's place in the scheduler. As in BID, a stream that has some work is left to gather more,
 * and is marked for a turn when it falls silent for its wait timer, or at its deadline.
 */
final class StreamFlow extends Flow {
  private static final long READ_DEADLINE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long WRITE_DEADLINE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A reader may be waiting for this very data, and so unable to ask for more. */
  private static final long LEAST_READ_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Nobody waits for a write, and a pause for garbage collection should not cost a seek. */
  private static final long LEAST_WRITE_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  final Stream stream;

  /** Whether it has handed out no chunk when asked, and has had no new work since. */
  boolean dry;

  /** When it entered its line, or last had the disk. */
  long servedAtNanos;

  boolean gathering;
  private boolean hasArrived;
  private long arrivedAtNanos;
  private long deadlineNanos;

  StreamFlow(Stream stream) {
    this.stream = stream;
  }

  boolean reads() {
    return stream.direction == Stream.Direction.READ;
  }

  void arrive(long nowNanos) {
    if (hasArrived) {
      timer.add(nowNanos - arrivedAtNanos);
    }
    hasArrived = true;
    arrivedAtNanos = nowNanos;
    activeAtNanos = nowNanos;
    dry = false;
  }

  /** Goes on gathering, and returns when it is to be marked if nothing more comes. */
  long gather(long nowNanos) {
    if (!gathering) {
      gathering = true;
      deadlineNanos = nowNanos + (reads() ? READ_DEADLINE_NANOS : WRITE_DEADLINE_NANOS);
    }
    long waitNanos = timer.silenceNanos(reads() ? LEAST_READ_WAIT_NANOS : LEAST_WRITE_WAIT_NANOS);
    return nowNanos + Math.min(waitNanos, deadlineNanos - nowNanos);
  }

  @Override
  boolean hasWork() {
    return !dry;
  }

  @Override
  boolean isSequential() {
    return true;
  }

  @Override
  boolean mayGoOn() {
    return reads() && !stream.isFinished();
  }
}
