package dev.headway.bench.replay.policy;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.headway.core.placement.Packing;
import dev.headway.settings.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The SSD of BID-Hybrid, and the paper's table of what is on it. A trace has no blocks or syncs, so
 * a staging queue is judged as the paper judges it, when its turn comes. Each stretch of adjoining
 * sectors in it is one burst.
 */
final class SsdTier {
  /** With this many separate ranges the SSD counts as full, which bounds a replay's memory. */
  static final int MOST_RANGES = 65_536;

  private final long thresholdBytes = Settings.PLACEMENT_PACKING_BYTES.in(key -> null);
  private final RangeSet<Long> held = TreeRangeSet.create();
  private final Deque<Request> taken = new ArrayDeque<>();

  /** Takes a request whose sectors are all on the SSD already. */
  boolean takeIfHeld(Request request) {
    return held.encloses(rangeOf(request)) && taken.add(request);
  }

  /** Empties a queue of writes into the SSD, unless it is bulky. */
  boolean takeIfScattered(RequestQueue writes) {
    Packing packing = new Packing();
    long endBytes = -1;
    for (Request write : writes.byPlace()) {
      if (write.offsetBytes() > endBytes) {
        packing.endBurst();
      }
      packing.wrote(write.lengthBytes(), 0);
      endBytes = Math.max(endBytes, write.endBytes());
    }
    if (packing.isBulky(thresholdBytes) || held.asRanges().size() >= MOST_RANGES) {
      return false;
    }
    while (!writes.isEmpty()) {
      Request write = writes.sweep();
      held.add(rangeOf(write));
      taken.add(write);
    }
    return true;
  }

  /** Forgets what a write to the hard disk replaces. */
  void overwritten(Request write) {
    held.remove(rangeOf(write));
  }

  @Nullable Request nextTaken() {
    return taken.poll();
  }

  private static Range<Long> rangeOf(Request request) {
    return Range.closedOpen(request.offsetBytes(), request.endBytes());
  }
}
