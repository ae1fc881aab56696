package dev.headway.core;

import java.util.ArrayDeque;
import java.util.Deque;

/** A series of one tenant's small reads that lie close together, from any number of threads. */
final class Run {
  /** From this length on, a run is worth keeping the head for. */
  private static final int LOCAL_REQUESTS = 4;

  /** Its deferred passes that are not yet granted, oldest first. */
  final Deque<Pass> waiting = new ArrayDeque<>(1);

  final Pauses pauses = new Pauses();

  int deferredAtDisk;
  long requests;

  boolean isLocal() {
    return requests >= LOCAL_REQUESTS;
  }
}
