package dev.headway.core;

import org.jspecify.annotations.Nullable;

/** Bulk work that takes turns: one client reading or writing. */
public interface Stream<C extends Chunk> {
  boolean isLow();

  /** Whether there is enough to do to be worth a seek. If not, the stream leaves the round. */
  boolean wantsTurn();

  /** The next chunk, or null to end the turn and leave the round. Must not block. */
  @Nullable C nextChunk();
}
