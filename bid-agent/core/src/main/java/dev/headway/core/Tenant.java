package dev.headway.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** One tenant's queues and account on one disk. */
final class Tenant<C extends Chunk> {
  final TenantId id;
  Share share;

  /** Its streams in the order of marking. The first has the turn, if any of them has. */
  final Deque<Stream<C>> marked = new ArrayDeque<>(2);

  int normalStreams;

  /** Small reads and syncs that wait for one of its batches. */
  final Set<Pass> deferred = new LinkedHashSet<>(2);

  /** Whether its small reads have run out of credit, and not yet let up. */
  boolean backlogged;

  int deferredAtDisk;

  /** By how much disk time its deferred passes are ahead of its streams. */
  long passesAheadNanos;

  final Runs runs = new Runs();

  /** Between its small reads, wherever they lie. */
  final Pauses pauses = new Pauses();

  /** Its marked streams, chunks and passes. With none it is idle. */
  int holds;

  long idleSinceNanos;

  /** The first round in which it is out of deficit: all its charges, over its weight. */
  double round;

  double floorOwedNanos;
  long floorAccruedToNanos;

  /** Until then it is over its cap. */
  long cappedUntilNanos;

  long bytes;
  long diskNanos;

  Tenant(TenantId id, Share share) {
    this.id = id;
    this.share = share;
  }

  boolean wantsBatch() {
    return backlogged || !marked.isEmpty();
  }

  boolean isCapped(long nowNanos) {
    return share.cap < 1 && cappedUntilNanos - nowNanos > 0;
  }
}
