package dev.headway.core.share;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tree's accounts of caps. Each lasts as long as a node has it. */
final class Caps {
  private final Map<Object, Cap> accounts = new HashMap<>();

  /** Gives a node the account of its level. What it owed under another cap is forgiven. */
  void assign(ShareNode<?> node, long nowNanos) {
    Cap next = node.level.share.hasCap() ? accountOf(node, nowNanos) : null;
    exchange(node, next);
  }

  /** For a node that leaves the tree. */
  void withdraw(ShareNode<?> node) {
    exchange(node, null);
  }

  int size() {
    return accounts.size();
  }

  private Cap accountOf(ShareNode<?> node, long nowNanos) {
    Level level = node.level;
    // Anyone may name an inner tenant, and must not use up the cap of another tenant's.
    Object owner = level.kind == Level.Kind.INNER ? node : level;
    return accounts.computeIfAbsent(
        Arrays.asList(owner, level.share.cap, level.share.capBytesPerSecond),
        key -> new Cap(key, level.share, nowNanos));
  }

  private void exchange(ShareNode<?> node, @Nullable Cap next) {
    if (next != null) {
      next.nodes++;
    }
    if (node.cap != null && --node.cap.nodes == 0) {
      accounts.remove(node.cap.key);
    }
    node.cap = next;
  }
}
