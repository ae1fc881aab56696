package dev.headway.bench.replay.policy;

import org.jspecify.annotations.Nullable;

/** Decides which queued request the drive serves next. It serves one at a time. */
public interface Policy {
  /** A time that does not come. */
  long NEVER = Long.MAX_VALUE;

  /** Queues a request. */
  void add(Request request, long nowNanos);

  /** Says that a queued request has grown by merging. */
  default void grew(Request request, int addedBytes, long nowNanos) {}

  /** The request to serve, or null to leave the drive idle. Called only while it is idle. */
  @Nullable Request next(long nowNanos);

  /** A queued request that an SSD serves instead, or null. Called after each add and next. */
  default @Nullable Request nextOnSsd() {
    return null;
  }

  /** Says that the drive has served the last request. */
  default void completed(Request request, long nowNanos) {}

  /** After a null from {@link #next}: a later time at which to ask again, if nothing arrives. */
  default long wakeAtNanos() {
    return NEVER;
  }
}
