package dev.headway.bench.replay.trace;

/** What a request does. */
public enum Operation {
  READ,
  /** A write that nobody waits for, or one of which the trace does not say. */
  WRITE,
  /** A write that its process waits for. */
  SYNC_WRITE,
  /** A flush, a discard or a command to the drive. These are counted, and not replayed. */
  OTHER;

  /** The operation in blkparse's RWBS letters, such as {@code RA} or {@code FWS}. */
  static Operation ofRwbs(String letters) {
    if (letters.contains("R")) {
      return READ;
    }
    if (!letters.contains("W") || letters.contains("D")) {
      return OTHER;
    }
    return letters.contains("S") ? SYNC_WRITE : WRITE;
  }
}
