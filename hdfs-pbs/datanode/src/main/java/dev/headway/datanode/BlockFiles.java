package dev.headway.datanode;

import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Our own descriptors on a replica's block and {@code .meta} files, addressed by block offset.
 *
 * <p>Waiting for writeback on Hadoop's descriptor would swallow the error that its next {@code
 * hsync} must report.
 */
final class BlockFiles implements Closeable {
  private static final long HEADER_BYTES = BlockMetadataHeader.getHeaderSize();

  /** Checksums for 64 MiB of data, which take a quarter of a seek's time to read. */
  private static final long META_AHEAD_BYTES = 512 << 10;

  /** A reader's threads arrive out of order. */
  private static final long META_BEHIND_BYTES = 16 << 10;

  final OpenFile data;

  /** Null when the request does not touch checksums, as with HBase's own reads. */
  final @Nullable OpenFile meta;

  private final long metaBufferBytes;
  private final double metaBytesPerByte;

  private BlockFiles(OpenFile data, @Nullable OpenFile meta, Sizes sizes) throws IOException {
    this.data = data;
    this.meta = meta;
    this.metaBufferBytes = sizes.metaBufferBytes;
    // The header gives the true ratio, but reading it is disk I/O that has not had its turn yet.
    this.metaBytesPerByte =
        meta == null
            ? 0
            : Math.max(0, meta.sizeBytes() - HEADER_BYTES) / Math.max(1.0, data.sizeBytes());
  }

  static BlockFiles open(LocalReplica replica, boolean withMeta, Sizes sizes) throws IOException {
    Path metaFile = withMeta ? replica.getMetaFile().toPath() : null;
    return open(replica.getBlockFile().toPath(), metaFile, sizes);
  }

  static BlockFiles open(Path blockFile, @Nullable Path metaFile, Sizes sizes) throws IOException {
    OpenFile data = OpenFile.open(blockFile);
    OpenFile meta = null;
    try {
      meta = metaFile == null ? null : OpenFile.open(metaFile);
      return new BlockFiles(data, meta, sizes);
    } catch (IOException | RuntimeException e) {
      IOUtils.cleanupWithLogger(null, data, meta);
      throw e;
    }
  }

  /** How much of the {@code .meta} file Hadoop reads along with its header. */
  long headerEnd() {
    return Sizes.pageEnd(metaBufferBytes);
  }

  boolean isHeaderCached() throws IOException {
    return meta == null || isCached(meta, 0, headerEnd());
  }

  /** Where Hadoop's reading of the {@code .meta} file starts, for data from this offset. */
  long metaStart(long offset) {
    return Sizes.pageStart((long) (offset * metaBytesPerByte));
  }

  /** How far Hadoop may have read the {@code .meta} file, for data up to this offset. */
  long metaEnd(long endOffset) {
    return Sizes.pageEnd(HEADER_BYTES + (long) (endOffset * metaBytesPerByte) + metaBufferBytes);
  }

  /** How far from {@code offset} towards {@code endOffset} a read would need no disk. */
  long cachedEnd(long offset, long endOffset) throws IOException {
    long end = offset + data.cachedBytes(offset, endOffset - offset);
    if (meta == null || end == offset) {
      return end;
    }
    if (!isHeaderCached()) {
      return offset;
    }
    long from = metaStart(offset);
    long cachedMetaEnd = from + meta.cachedBytes(from, metaEnd(end) - from);
    if (cachedMetaEnd >= metaEnd(end)) {
      return end;
    }
    long covered = (long) ((cachedMetaEnd - HEADER_BYTES - metaBufferBytes) / metaBytesPerByte);
    return Math.max(offset, Math.min(end, Sizes.pageStart(covered)));
  }

  /**
   * Brings a range and its checksums into the page cache, all queued at the drive together.
   *
   * @param inRun whether to read the neighbours of missing checksums too. A run of small reads
   *     would otherwise seek there and back for each page of them.
   */
  void stage(long offset, long endOffset, boolean inRun) throws IOException {
    long from = metaStart(offset);
    if (meta != null && !(isCached(meta, from, metaEnd(endOffset)) && isHeaderCached())) {
      data.startRead(offset, endOffset - offset);
      if (inRun) {
        meta.startRead(Math.max(0, from - META_BEHIND_BYTES), META_BEHIND_BYTES + META_AHEAD_BYTES);
      }
      stageMeta(offset, endOffset);
    }
    data.awaitRead(offset, endOffset - offset);
  }

  void stageMeta(long offset, long endOffset) throws IOException {
    if (meta != null) {
      long from = metaStart(offset);
      meta.startRead(0, headerEnd());
      meta.startRead(from, metaEnd(endOffset) - from);
      meta.awaitRead(0, headerEnd());
      meta.awaitRead(from, metaEnd(endOffset) - from);
    }
  }

  private static boolean isCached(OpenFile file, long offset, long endOffset) throws IOException {
    return file.cachedBytes(offset, endOffset - offset) == endOffset - offset;
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, data, meta);
  }
}
