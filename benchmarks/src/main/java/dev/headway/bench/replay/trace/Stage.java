package dev.headway.bench.replay.trace;

import org.jspecify.annotations.Nullable;

/** Where on its way a request was seen. A trace is replayed from the earliest stage that it has. */
enum Stage {
  QUEUED('Q', 1),
  INSERTED('I', 12),
  ISSUED('D', 7),
  COMPLETED('C', 8);

  private static final Stage[] ALL = values();

  final char letter;
  private final int code;

  Stage(char letter, int code) {
    this.letter = letter;
    this.code = code;
  }

  /** The stage of an action as blkparse prints it, or null for merges, plugs and the like. */
  static @Nullable Stage ofAction(String action) {
    for (Stage stage : ALL) {
      if (action.length() == 1 && action.charAt(0) == stage.letter) {
        return stage;
      }
    }
    return null;
  }

  /** The same for an action as the kernel numbers it. */
  static @Nullable Stage ofAction(int code) {
    for (Stage stage : ALL) {
      if (code == stage.code) {
        return stage;
      }
    }
    return null;
  }
}
