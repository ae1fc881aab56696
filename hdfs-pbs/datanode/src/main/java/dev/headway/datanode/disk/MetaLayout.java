package dev.headway.datanode.disk;

import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;

/** Which pages of a {@code .meta} file Hadoop touches to send a range of its block. */
public final class MetaLayout {
  private static final long HEADER_BYTES = BlockMetadataHeader.getHeaderSize();

  private final long bufferBytes;
  private final double bytesPerByte;

  public MetaLayout(long blockBytes, long metaBytes, IoSizes sizes) {
    this.bufferBytes = sizes.metaBufferBytes;
    // The header gives the true ratio, but reading it is disk I/O that has not had its turn yet.
    this.bytesPerByte = Math.max(0, metaBytes - HEADER_BYTES) / Math.max(1.0, blockBytes);
  }

  /** How much Hadoop reads along with the header. */
  public long headerEnd() {
    return IoSizes.pageEnd(bufferBytes);
  }

  /** Where Hadoop's reading starts, for data from this offset. */
  public long start(long offset) {
    return IoSizes.pageStart((long) (offset * bytesPerByte));
  }

  /** How far Hadoop may have read, for data up to this offset. */
  public long end(long endOffset) {
    return IoSizes.pageEnd(HEADER_BYTES + (long) (endOffset * bytesPerByte) + bufferBytes);
  }

  /** How far the data can be sent without reading the file beyond {@code metaEnd}. */
  long dataEnd(long metaEnd) {
    return IoSizes.pageStart((long) ((metaEnd - HEADER_BYTES - bufferBytes) / bytesPerByte));
  }
}
