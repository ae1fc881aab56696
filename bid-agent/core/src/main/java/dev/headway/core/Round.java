package dev.headway.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Round robin over streams: whose turn it is, and when that turn ends. */
final class Round<C extends Chunk> {
  /** Beside normal streams, a low one gets this fraction of a turn. */
  private static final int LOW_TURN_DIVISOR = 4;

  private final Limits limits;

  /** In turn order. The first holds the turn, if one has begun. */
  private final Deque<Stream<C>> queue = new ArrayDeque<>();

  /** The same streams by the time of their last chunk or their arrival, earliest first. */
  private final Map<Stream<C>, Long> waitingSinceNanos = new LinkedHashMap<>();

  private int normalStreams;
  private boolean begun;
  private long begunAtNanos;
  private long usedBytes;

  Round(Limits limits) {
    this.limits = limits;
  }

  int size() {
    return queue.size();
  }

  void join(Stream<C> stream, long nowNanos) {
    if (waitingSinceNanos.putIfAbsent(stream, nowNanos) == null) {
      queue.addLast(stream);
      normalStreams += stream.isLow() ? 0 : 1;
    }
  }

  /**
   * The next chunk of the current turn, or the first of the next.
   *
   * @param headMoved whether something else has used the disk since the last chunk. A change of
   *     stream then costs no extra seek, so a turn that is half used ends early. This also keeps
   *     those seeks, which cannot be interrupted, out of the way of later high reads.
   */
  @Nullable C nextChunk(boolean headMoved, long nowNanos) {
    if (begun && isOver(queue.getFirst(), headMoved, nowNanos)) {
      queue.addLast(queue.removeFirst());
      begun = false;
    }
    while (!queue.isEmpty()) {
      Stream<C> stream = queue.getFirst();
      if (!begun && stream.wantsTurn()) {
        begun = true;
        begunAtNanos = nowNanos;
        usedBytes = 0;
      }
      C chunk = begun ? take(stream, nowNanos) : null;
      if (chunk != null) {
        usedBytes += chunk.bytes();
        return chunk;
      }
      leave(stream);
    }
    return null;
  }

  /** One chunk for a stream that has waited too long. It keeps its place in the round. */
  @Nullable C overdueChunk(long nowNanos) {
    while (!queue.isEmpty()) {
      Map.Entry<Stream<C>, Long> longest = waitingSinceNanos.entrySet().iterator().next();
      if (nowNanos - longest.getValue() < limits.patienceNanos()) {
        return null;
      }
      Stream<C> stream = longest.getKey();
      C chunk = stream.wantsTurn() ? take(stream, nowNanos) : null;
      if (chunk != null) {
        return chunk;
      }
      leave(stream);
    }
    return null;
  }

  private boolean isOver(Stream<C> stream, boolean headMoved, long nowNanos) {
    long turnBytes = limits.turnBytes;
    if (stream.isLow() && normalStreams > 0) {
      turnBytes /= LOW_TURN_DIVISOR;
    }
    return usedBytes >= (headMoved ? turnBytes / 2 : turnBytes)
        || nowNanos - begunAtNanos >= limits.roundNanos / (queue.size() + queue.size() / 4);
  }

  private @Nullable C take(Stream<C> stream, long nowNanos) {
    waitingSinceNanos.remove(stream);
    waitingSinceNanos.put(stream, nowNanos);
    return stream.nextChunk();
  }

  private void leave(Stream<C> stream) {
    begun &= queue.peekFirst() != stream;
    queue.remove(stream);
    waitingSinceNanos.remove(stream);
    normalStreams -= stream.isLow() ? 0 : 1;
  }
}
