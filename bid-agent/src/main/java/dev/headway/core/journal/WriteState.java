package dev.headway.core.journal;

/** How a hard disk takes a sequential write, the quickest first. */
public enum WriteState {
  /** Into a buffer that has not been full since it was last empty. */
  FAST,
  /** Into a buffer that the drive is writing out meanwhile. */
  MIDDLE,
  /** Only after a wait for the platter, since the buffer is full. */
  SLOW
}
