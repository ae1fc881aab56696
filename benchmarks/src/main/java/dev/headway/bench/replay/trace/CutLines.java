package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;

/** A tracer that is killed stops in mid-line, and what is left of a size is another size. */
final class CutLines {
  private boolean moreFollowsSizes;

  /** Refuses a line whose size ends the file, unless the line before had nothing after its size. */
  void check(Line line, int sizeEnd) {
    boolean moreFollows = sizeEnd < line.text().length();
    if (!line.ended() && !moreFollows && moreFollowsSizes) {
      throw new UnreadableException("the file ends in its size, which may have lost digits");
    }
    moreFollowsSizes = moreFollows;
  }
}
