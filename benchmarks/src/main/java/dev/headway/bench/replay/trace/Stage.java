package dev.headway.bench.replay.trace;

import org.jspecify.annotations.Nullable;

/**
 * Where on its way a request was seen, in blkparse's letters: queued, inserted, sent to the driver
 * or completed. A trace is replayed from the earliest stage that it has.
 */
enum Stage {
  Q,
  I,
  D,
  C;

  /** The stage of an action's letter or tracepoint, or null for merges, plugs and the like. */
  static @Nullable Stage of(String action) {
    return switch (action) {
      case "Q", "block_bio_queue:" -> Q;
      case "I", "block_rq_insert:" -> I;
      case "D", "block_rq_issue:" -> D;
      case "C", "block_rq_complete:" -> C;
      default -> null;
    };
  }
}
