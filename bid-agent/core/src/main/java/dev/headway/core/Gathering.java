package dev.headway.core;

import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * BID's staging: the streams that have some work and are left to gather more. One is marked when it
 * falls silent for its wait timer, or at its deadline, whichever is first.
 */
final class Gathering<C extends Chunk> {
  static final long READ_DEADLINE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  static final long WRITE_DEADLINE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A reader may be waiting for this very data, and so unable to ask for more. */
  static final long LEAST_READ_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Nobody waits for a write, and a pause for garbage collection should not cost a seek. */
  static final long LEAST_WRITE_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final TreeSet<Stream<C>> byMarkTime = new TreeSet<>(Gathering::compare);
  private long serials;

  /** Starts the stream's deadline if it is new here, and its wait timer in any case. */
  void add(Stream<C> stream, long nowNanos) {
    boolean reads = stream.direction == Stream.Direction.READ;
    if (stream.state == Stream.State.GATHERING) {
      byMarkTime.remove(stream);
    } else {
      stream.state = Stream.State.GATHERING;
      stream.deadlineNanos = nowNanos + (reads ? READ_DEADLINE_NANOS : WRITE_DEADLINE_NANOS);
    }
    long waitNanos =
        stream.waitTimer.silenceNanos(reads ? LEAST_READ_WAIT_NANOS : LEAST_WRITE_WAIT_NANOS);
    stream.markAtNanos = nowNanos + Math.min(waitNanos, stream.deadlineNanos - nowNanos);
    stream.serial = serials++;
    byMarkTime.add(stream);
  }

  void remove(Stream<C> stream) {
    if (stream.state == Stream.State.GATHERING) {
      byMarkTime.remove(stream);
      stream.state = Stream.State.OUT;
    }
  }

  /** The stream whose timer ended first, or null if none has. */
  @Nullable Stream<C> firstDue(long nowNanos) {
    return untilFirstNanos(nowNanos) == 0 ? byMarkTime.first() : null;
  }

  long untilFirstNanos(long nowNanos) {
    return byMarkTime.isEmpty()
        ? Long.MAX_VALUE
        : Math.max(0, byMarkTime.first().markAtNanos - nowNanos);
  }

  private static int compare(Stream<?> one, Stream<?> other) {
    long apartNanos = one.markAtNanos - other.markAtNanos;
    return apartNanos != 0 ? Long.signum(apartNanos) : Long.compare(one.serial, other.serial);
  }
}
