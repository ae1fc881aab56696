package dev.headway.core;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One tenant's queues and account on one disk. */
final class Tenant<C extends Chunk> {
  final TenantId id;
  Share share;

  /** That of its share, but for a job, whose rank raises or lowers it. */
  double weight;

  /** A job's place in its pool, while that is being divided. */
  int place;

  /** The turns that each of a named tenant's jobs has yet to get. */
  final Map<String, Double> turnsOwed = new HashMap<>();

  /** Its streams in the order of marking. The first has the turn, if any of them has. */
  final Set<Stream<C>> marked = new LinkedHashSet<>(2);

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
    this.weight = share.weight;
  }

  /** Changes the weight, and keeps the deficit in disk time as it is in the current round. */
  void reweigh(double newWeight, double currentRound) {
    if (newWeight != weight) {
      round = currentRound + (round - currentRound) * weight / newWeight;
      weight = newWeight;
    }
  }

  @Nullable Stream<C> firstMarked() {
    return marked.isEmpty() ? null : marked.iterator().next();
  }

  boolean wantsBatch() {
    return backlogged || !marked.isEmpty();
  }

  boolean isCapped(long nowNanos) {
    return share.cap < 1 && cappedUntilNanos - nowNanos > 0;
  }
}
