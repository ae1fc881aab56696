package dev.headway.datanode.write;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.HadoopIoStats;
import java.io.IOException;

/** A block with pages that wait for a turn to be written out. The disk's lock guards it. */
final class DirtyBlock {
  /** As in Hadoop, drop-behind goes in steps of this size, and spares as much for a reader. */
  static final long DROP_LAG_BYTES = 8 << 20;

  final BlockFiles files;
  final HadoopIoStats ioStats;

  /** Whether the writer asked for its pages to be dropped from the cache once they are clean. */
  private final boolean dropsBehind;

  /** A race only drops a range twice. */
  private volatile long droppedEnd;

  /** Set when its stream has let go of it. An open block is then left to stock Hadoop. */
  volatile boolean letGo;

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

  DirtyBlock(BlockFiles files, HadoopIoStats ioStats, long writtenEnd, boolean dropsBehind) {
    this.files = files;
    this.ioStats = ioStats;
    this.dropsBehind = dropsBehind;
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

  /** Applies drop-behind to pages that are clean up to here. Call it without the lock. */
  void dropBehind(long writtenOutEnd) {
    long end = Math.min(writtenOutEnd, writtenEnd - DROP_LAG_BYTES);
    if (end - droppedEnd >= DROP_LAG_BYTES) {
      drop(end);
    }
  }

  /** Applies drop-behind to a closed block that is all clean. Call it without the lock. */
  void dropRest() {
    drop(Long.MAX_VALUE);
  }

  /** From the start each time, for the large folio that lay across the last end. */
  private void drop(long end) {
    if (dropsBehind) {
      droppedEnd = end;
      try {
        files.data.evict(0, end);
      } catch (IOException closedMeanwhile) {
        Counters.LOG.debug("Could not drop a block's pages", closedMeanwhile);
      }
    }
  }
}
