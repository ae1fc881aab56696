package dev.headway.datanode.disk;

import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Our own descriptors on a replica's block and {@code .meta} files, addressed by block offset.
 *
 * <p>Waiting for writeback on Hadoop's descriptor would swallow the error that its next {@code
 * hsync} must report.
 */
public final class BlockFiles implements Closeable {
  /** Checksums for 64 MiB of data, which take a quarter of a seek's time to read. */
  private static final long META_AHEAD_BYTES = 512 << 10;

  /** A reader's threads arrive out of order. */
  private static final long META_BEHIND_BYTES = 16 << 10;

  /** Under a track. The head passes over such a gap whether or not it reads it. */
  private static final long RUN_GAP_BYTES = 1 << 20;

  private static final long RUN_STEP_BYTES = 512 << 10;

  public final OpenFile data;

  /** Null when the request does not touch checksums, as with HBase's own reads. */
  public final @Nullable OpenFile meta;

  public final MetaLayout layout;
  final boolean locates;

  private DescriptorShare.@Nullable Lease lease;
  private volatile Addresses addresses = Addresses.UNASKED;

  private BlockFiles(OpenFile data, @Nullable OpenFile meta, IoSizes sizes) throws IOException {
    this.data = data;
    this.meta = meta;
    this.locates = sizes.locates;
    this.layout =
        meta == null
            ? new MetaLayout(0, 0, sizes)
            : new MetaLayout(data.sizeBytes(), meta.sizeBytes(), sizes);
  }

  /** Opens them on a lease. It may be recalled at any time, and later calls then throw. */
  public static BlockFiles open(
      LocalReplica replica,
      boolean withMeta,
      IoSizes sizes,
      DescriptorShare descriptors,
      DescriptorShare.Use use)
      throws IOException {
    DescriptorShare.Lease lease = descriptors.take(use, withMeta ? 2 : 1);
    try {
      Path metaFile = withMeta ? replica.getMetaFile().toPath() : null;
      return open(replica.getBlockFile().toPath(), metaFile, sizes).heldOn(lease);
    } catch (IOException | RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  public static BlockFiles open(Path blockFile, @Nullable Path metaFile, IoSizes sizes)
      throws IOException {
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

  /** Takes over a file that has no checksums, and the lease that covers it. */
  public static BlockFiles of(OpenFile file, IoSizes sizes, DescriptorShare.Lease lease)
      throws IOException {
    return new BlockFiles(file, null, sizes).heldOn(lease);
  }

  private BlockFiles heldOn(DescriptorShare.Lease taken) {
    lease = taken;
    taken.onRecall(this::recall);
    return this;
  }

  /** Where the block lies, as far as a stream's chunks have found out. */
  public Addresses addresses() {
    return addresses;
  }

  /** Finds that out, unless it is known, once a chunk at this offset has been at the disk. */
  public void locate(long offset) {
    addresses = locates ? addresses.reaching(data, offset) : addresses;
  }

  public boolean isHeaderCached() throws IOException {
    return meta == null || isCached(meta, 0, layout.headerEnd());
  }

  /** How far from {@code offset} towards {@code endOffset} a read would need no disk. */
  public long cachedEnd(long offset, long endOffset) throws IOException {
    long end = offset + data.cachedBytes(offset, endOffset - offset);
    if (meta == null || end == offset) {
      return end;
    }
    if (!isHeaderCached()) {
      return offset;
    }
    long from = layout.start(offset);
    long cachedMetaEnd = from + meta.cachedBytes(from, layout.end(end) - from);
    if (cachedMetaEnd >= layout.end(end)) {
      return end;
    }
    return Math.max(offset, Math.min(end, layout.dataEnd(cachedMetaEnd)));
  }

  /**
   * Brings a range and its checksums into the page cache, all queued at the drive together.
   *
   * @param inRun whether to read the neighbours of missing checksums too. A run of small reads
   *     would otherwise seek there and back for each page of them.
   */
  public void stage(long offset, long endOffset, boolean inRun) throws IOException {
    if (lacksMeta(offset, endOffset)) {
      startWithMeta(offset, endOffset, inRun);
      awaitMeta(offset, endOffset);
    }
    data.awaitRead(offset, endOffset - offset);
  }

  /**
   * If the cached data ends a little before a range, reads on from there to the end of a step. So
   * the threads of a run cost the disk no revolution when they skip a little, or overtake each
   * other. Two such calls at once would break each other's commands up.
   */
  void startStep(long offset, long endOffset) throws IOException {
    long from = Math.max(0, offset - RUN_GAP_BYTES);
    long cachedEnd = from + data.cachedBytes(from, offset - from);
    if (cachedEnd > from) {
      data.startRead(cachedEnd, endOffset + Math.floorMod(-endOffset, RUN_STEP_BYTES) - cachedEnd);
    }
  }

  /** Submits the reads of {@link #stage}, and waits for none. */
  void start(long offset, long endOffset, boolean inRun) throws IOException {
    startWithMeta(offset, endOffset, inRun && lacksMeta(offset, endOffset));
  }

  /** Waits for a range and its checksums, and reads whatever is not on its way. */
  void await(long offset, long endOffset) throws IOException {
    awaitMeta(offset, endOffset);
    data.awaitRead(offset, endOffset - offset);
  }

  void startMeta(long offset, long endOffset) throws IOException {
    if (meta != null) {
      long from = layout.start(offset);
      meta.startRead(0, layout.headerEnd());
      meta.startRead(from, layout.end(endOffset) - from);
    }
  }

  public void awaitMeta(long offset, long endOffset) throws IOException {
    if (meta != null) {
      long from = layout.start(offset);
      meta.awaitRead(0, layout.headerEnd());
      meta.awaitRead(from, layout.end(endOffset) - from);
    }
  }

  private void startWithMeta(long offset, long endOffset, boolean ahead) throws IOException {
    data.startRead(offset, endOffset - offset);
    if (meta != null && ahead) {
      long from = Math.max(0, layout.start(offset) - META_BEHIND_BYTES);
      meta.startRead(from, META_BEHIND_BYTES + META_AHEAD_BYTES);
    }
    startMeta(offset, endOffset);
  }

  private boolean lacksMeta(long offset, long endOffset) throws IOException {
    return meta != null
        && !(isCached(meta, layout.start(offset), layout.end(endOffset)) && isHeaderCached());
  }

  private static boolean isCached(OpenFile file, long offset, long endOffset) throws IOException {
    return file.cachedBytes(offset, endOffset - offset) == endOffset - offset;
  }

  public boolean areRecalled() {
    return lease != null && lease.isRecalled();
  }

  /** Says that no client waits for them any longer, so they are the first to be recalled. */
  public void becomeSpare() {
    if (lease != null) {
      lease.becomeSpare();
    }
  }

  private void recall() {
    data.recall();
    if (meta != null) {
      meta.recall();
    }
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, data, meta, lease);
  }
}
