package dev.headway.core;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The passes of one kind: those that wait, in order of asking, and those that are at the disk. */
final class Passes {
  private final Set<Pass> waiting = new LinkedHashSet<>();
  private final Set<Pass> atDisk = new LinkedHashSet<>();

  /** Those of the waiting ones whose tenant has a floor. */
  private final Set<Pass> floored = new LinkedHashSet<>();

  void add(Pass pass) {
    waiting.add(pass);
  }

  void addWithFloor(Pass pass) {
    waiting.add(pass);
    floored.add(pass);
  }

  void remove(Pass pass) {
    (pass.isGranted() ? atDisk : waiting).remove(pass);
    floored.remove(pass);
  }

  /** The first waiting pass whose tenant is under its floor, or else the first of all. */
  Pass next(Tenants<?> tenants) {
    Pass owed = underFloor(tenants);
    return owed == null ? firstWaiting() : owed;
  }

  @Nullable Pass underFloor(Tenants<?> tenants) {
    for (Pass pass : floored) {
      if (tenants.isUnderFloor(pass.tenantId)) {
        return pass;
      }
    }
    return null;
  }

  Pass firstWaiting() {
    return waiting.iterator().next();
  }

  void grant(Pass pass, long nowNanos) {
    waiting.remove(pass);
    floored.remove(pass);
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
