package dev.headway.bench.replay.policy;

import dev.headway.bench.replay.trace.Operation;
import java.util.Comparator;

/** One command for the drive. It grows by merging until it is sent. */
public final class Request {
  /** No request is larger, as in the BID paper. */
  public static final int MOST_BYTES = 512 << 10;

  /**
   * By the place where each began: merging cannot carry one past another that it does not overlap.
   */
  static final Comparator<Request> BY_PLACE =
      Comparator.<Request>comparingLong(request -> request.placeBytes)
          .thenComparingLong(request -> request.number);

  private final long number;
  private final long process;
  private final Operation operation;
  private final long queuedNanos;
  private final long placeBytes;
  private long offsetBytes;
  private int lengthBytes;

  /**
   * Makes a request that enters the queue.
   *
   * @param number rises from each request to the next, from 0
   */
  public Request(
      long number,
      long process,
      Operation operation,
      long offsetBytes,
      int lengthBytes,
      long queuedNanos) {
    this.number = number;
    this.process = process;
    this.operation = operation;
    this.queuedNanos = queuedNanos;
    this.placeBytes = offsetBytes;
    this.offsetBytes = offsetBytes;
    this.lengthBytes = lengthBytes;
  }

  /** Sorts before every request at a place, and after all that are lower. */
  static Request bound(long placeBytes) {
    return new Request(-1, 0, Operation.OTHER, placeBytes, 0, 0);
  }

  /** Takes in a range that adjoins either end. */
  public void merge(long otherOffsetBytes, int otherLengthBytes) {
    offsetBytes = Math.min(offsetBytes, otherOffsetBytes);
    lengthBytes += otherLengthBytes;
  }

  long number() {
    return number;
  }

  /** The process that began it. */
  public long process() {
    return process;
  }

  public Operation operation() {
    return operation;
  }

  public boolean isRead() {
    return operation == Operation.READ;
  }

  /** Whether its process waits for it. */
  public boolean isSync() {
    return operation != Operation.WRITE;
  }

  /** When it entered the queue. */
  public long queuedNanos() {
    return queuedNanos;
  }

  public long offsetBytes() {
    return offsetBytes;
  }

  public int lengthBytes() {
    return lengthBytes;
  }

  public long endBytes() {
    return offsetBytes + lengthBytes;
  }
}
