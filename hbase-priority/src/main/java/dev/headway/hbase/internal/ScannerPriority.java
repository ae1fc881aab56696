package dev.headway.hbase.internal;

import dev.headway.client.Tag;

/**
 * The priority of one region scanner, which holds it in a field, so that both go together. HBase
 * lets one thread at a time use a scanner.
 */
final class ScannerPriority {
  final TablePriority table;
  private final Tag tag;
  private long bytesLeft;

  /** It has the tag until it has read {@code bytes} from HDFS, and is normal from then on. */
  ScannerPriority(TablePriority table, Tag tag, long bytes) {
    this.table = table;
    this.tag = tag;
    this.bytesLeft = bytes;
  }

  Tag tag() {
    return bytesLeft > 0 ? tag : Tag.NONE;
  }

  /** Counts a read. Returns whether it was the one that changed {@link #tag}. */
  boolean spend(long bytes) {
    if (bytesLeft <= 0) {
      return false;
    }
    bytesLeft -= bytes;
    return bytesLeft <= 0;
  }
}
