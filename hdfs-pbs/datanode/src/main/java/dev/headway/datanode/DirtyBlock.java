package dev.headway.datanode;

/** A block with pages that wait for a turn to be written out. Guarded by the gate's lock. */
final class DirtyBlock {
  final BlockFiles files;

  /** Whether the writer asked for its pages to be dropped from the cache once they are clean. */
  final boolean dropBehind;

  /** How far Hadoop has written. The writer sets it after each packet, without the lock. */
  volatile long writtenEnd;

  /** By which the journal's clean-up finds it. */
  volatile long blockId;

  long issuedEnd;
  long cleanEnd;

  /** Up to here even part of a chunk is written out; beyond it only whole chunks are. */
  long dueEnd;

  long metaBytes;
  long metaIssuedEnd;
  boolean closed;
  boolean allIssued;

  DirtyBlock(BlockFiles files, long writtenEnd, boolean dropBehind) {
    this.files = files;
    this.dropBehind = dropBehind;
    this.writtenEnd = writtenEnd;
    this.issuedEnd = writtenEnd;
    this.cleanEnd = writtenEnd;
  }

  long dirtyBytes() {
    return Math.max(0, writtenEnd - cleanEnd);
  }

  void cleanedTo(long offset) {
    issuedEnd = Math.max(issuedEnd, offset);
    cleanEnd = Math.max(cleanEnd, offset);
  }
}
