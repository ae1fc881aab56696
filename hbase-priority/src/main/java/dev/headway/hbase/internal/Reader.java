package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import org.jspecify.annotations.Nullable;

/** What one region scanner reads as, and how much it has read. One thread at a time uses it. */
final class Reader {
  /** From here on a DataNode, by default, takes a read for a stream and has it wait for turns. */
  static final long MUCH_BYTES = 4 << 20;

  final Mark mark;
  final @Nullable ScannerPriority priority;
  final boolean mayBePage;

  /** From HDFS. The thread that queues the scanner's next call reads it. */
  private volatile long readBytes;

  Reader(Mark mark, @Nullable ScannerPriority priority, boolean mayBePage) {
    this.mark = mark;
    this.priority = priority;
    this.mayBePage = mayBePage;
  }

  Priority presentPriority() {
    return priority == null ? Priority.NORMAL : priority.tag().priority();
  }

  void count(int bytes) {
    readBytes = Math.min(MUCH_BYTES, readBytes + bytes);
  }

  boolean hasReadMuch() {
    return readBytes >= MUCH_BYTES;
  }
}
