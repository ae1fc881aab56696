package dev.headway.core;

/** The piece of a turn that is sent to the disk at once, and cannot be interrupted. */
public interface Chunk {
  long bytes();

  /** Whether its stream can do nothing with it until the next has come too, as with checksums. */
  default boolean isPrelude() {
    return false;
  }
}
