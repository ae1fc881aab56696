package dev.headway.datanode.journal.store;

import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.util.DataChecksum;

/** Where a replica's checksum chunks lie in its block and {@code .meta} files. */
final class Chunks {
  final int dataBytes;
  final int checksumBytes;

  Chunks(DataChecksum checksum) {
    this.dataBytes = checksum.getBytesPerChecksum();
    this.checksumBytes = checksum.getChecksumSize();
  }

  /** The start of the chunk that holds this offset. */
  long start(long offset) {
    return offset - offset % dataBytes;
  }

  /** Where the checksum of the chunk that holds this offset is. */
  long metaOffset(long offset) {
    return BlockMetadataHeader.getHeaderSize() + offset / dataBytes * checksumBytes;
  }

  /** The size of the checksums for this much data, from the start of a chunk. */
  long checksumBytesFor(int length) {
    return (length + dataBytes - 1L) / dataBytes * checksumBytes;
  }
}
