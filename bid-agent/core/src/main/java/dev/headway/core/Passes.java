package dev.headway.core;

import java.util.LinkedHashSet;
import java.util.Set;

/** The passes of one kind: those that wait, in order of asking, and those that are at the disk. */
final class Passes {
  private final Set<Pass> waiting = new LinkedHashSet<>();
  private final Set<Pass> atDisk = new LinkedHashSet<>();

  void add(Pass pass) {
    waiting.add(pass);
  }

  void remove(Pass pass) {
    (pass.isGranted() ? atDisk : waiting).remove(pass);
  }

  Pass firstWaiting() {
    return waiting.iterator().next();
  }

  void grant(Pass pass, long nowNanos) {
    waiting.remove(pass);
    atDisk.add(pass);
    pass.grant(nowNanos);
  }

  boolean anyWaiting() {
    return !waiting.isEmpty();
  }

  boolean anyAtDisk() {
    return !atDisk.isEmpty();
  }

  int countAtDisk() {
    return atDisk.size();
  }

  boolean anyWaitingSince(long timeNanos) {
    return anyWaiting() && timeNanos - firstWaiting().askedAtNanos >= 0;
  }
}
