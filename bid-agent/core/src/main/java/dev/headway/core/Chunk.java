package dev.headway.core;

/** The piece of a turn that is sent to the disk at once, and cannot be interrupted. */
public interface Chunk {
  long bytes();
}
