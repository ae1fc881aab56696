package dev.headway.datanode;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.core.Pass;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * One read request, on the thread that serves it: sees to it that each packet is in the page cache
 * before Hadoop sends it. No pass is held between packets, when the thread may wait on its socket.
 */
final class BlockRead {
  /** A client asks for the whole block and may read little, so staging starts small. */
  private static final long FIRST_WINDOW_BYTES = 256 << 10;

  /** The most that one pass reads, and the furthest that a series of preads is read ahead. */
  private static final long PIECE_BYTES = 1 << 20;

  private final Node node;
  private final Volume volume;
  private final ClientName client;
  private final Priority priority;
  private final LocalReplica replica;
  private final boolean checksums;
  private final Access access;
  private final long blockBytes;
  private final long start;
  private final long end;
  private final boolean isShort;
  private final long runBefore;

  private @Nullable BlockFiles files;
  private @Nullable Staging staging;
  private long stagedEnd;

  /** Packets that end here or before need no thought. */
  private long clearEnd;

  private boolean rawWanted;
  private boolean pathCounted;
  private boolean closed;

  /** The range must lie within the replica; a negative length means the rest of it. */
  BlockRead(
      Node node,
      Volume volume,
      ClientName client,
      LocalReplica replica,
      long offset,
      long length,
      boolean checksums) {
    this.node = node;
    this.volume = volume;
    this.client = client;
    this.priority = client.tag().priority();
    this.replica = replica;
    this.checksums = checksums;
    this.access = new Access(volume, client.tag());
    this.blockBytes = replica.getBytesOnDisk();
    this.start = offset;
    this.end = length < 0 || length > blockBytes - offset ? blockBytes : offset + length;
    this.isShort = end - start <= node.sizes.smallReadBytes;
    this.runBefore = node.runBefore(client.name(), replica.getBlockId(), start, isShort);
  }

  /** Opens the files and stages the first range, which includes the checksums' header. */
  void open() throws IOException {
    if (files != null || closed) {
      return;
    }
    boolean finalized = replica.getState() == ReplicaState.FINALIZED;
    if (priority == Priority.HIGH && finalized) {
      access.enter(Pass.Kind.OPENING);
    }
    BlockFiles opened = BlockFiles.open(replica, checksums, node.sizes);
    files = opened;
    long from = Sizes.pageStart(start);
    long needed = isShort ? end : from + Sizes.PAGE_BYTES;
    stagedEnd = opened.cachedEnd(from, isShort ? end : from + FIRST_WINDOW_BYTES);
    if (stagedEnd >= needed) {
      node.counters.count(Counter.CACHED_READS);
      clearEnd = stagedEnd;
      access.leave();
    } else if (priority == Priority.HIGH
        && finalized
        && volume.raw.wants(replica.getBlockId(), start, end)) {
      rawWanted = true;
      access.enter(Pass.Kind.HIGH);
      opened.stageMeta(from, end);
    } else {
      stage(opened, from, needed);
      if (!finalized) {
        // Hadoop may wait seconds for a replica that is being written to grow.
        access.leave();
      }
    }
  }

  /**
   * Called when Hadoop has opened its own files, which ends a high read's hold on the disk.
   *
   * @param in Hadoop's stream on the block, at {@code offset}
   * @return the stream that Hadoop should send from
   */
  InputStream opened(InputStream in, long offset, long endOffset, DataChecksum checksum)
      throws IOException {
    open();
    InputStream source = in;
    if (rawWanted && files != null) {
      source = volume.raw.read(in, files, offset, endOffset, checksum);
      if (source != in) {
        clearEnd = Long.MAX_VALUE;
      } else {
        stage(files, Sizes.pageStart(offset), end);
      }
    }
    access.leave();
    return source;
  }

  void beforePacket(long offset, long packetEnd) throws IOException {
    long needed = Math.min(packetEnd, end);
    if (needed > clearEnd && needed > offset && files != null) {
      stage(files, offset, needed);
      access.leave();
    }
  }

  /** Ends the request after it has sent everything before {@code sentEnd}. */
  void finish(long sentEnd) {
    if (!closed && sentEnd > start) {
      long run = runBefore + sentEnd - start;
      boolean blockEnd = !isShort && sentEnd >= blockBytes;
      node.remember(client.name(), replica.getBlockId(), sentEnd, run, blockEnd);
    }
    close();
  }

  /** Lets go of everything. Whatever remains to be sent is read as on stock. */
  void close() {
    if (closed) {
      return;
    }
    closed = true;
    clearEnd = Long.MAX_VALUE;
    try {
      access.leave();
    } finally {
      if (staging != null) {
        staging.end();
        node.readBudget.leave();
      }
      if (files != null) {
        files.close();
      }
    }
  }

  private void stage(BlockFiles files, long offset, long needed) throws IOException {
    long run = runBefore + Math.max(0, offset - start);
    boolean small = isShort || run < node.sizes.smallReadBytes;
    Gate gate = volume.gate;
    if (gate != null && (priority == Priority.LOW || (priority == Priority.NORMAL && !small))) {
      stageInTurns(gate, files, offset, needed, run);
      return;
    }
    long wanted = windowEnd(offset, needed, run, node.sizes.smallReadBytes);
    stagedEnd = files.cachedEnd(Math.max(stagedEnd, offset), wanted);
    if (stagedEnd < needed) {
      countPath();
      // Passes are renewed piece by piece, so that a high read can get in between.
      while (stagedEnd < wanted) {
        access.enter(priority == Priority.HIGH ? Pass.Kind.HIGH : Pass.Kind.SMALL);
        long pieceEnd = wanted - stagedEnd < PIECE_BYTES * 3 / 2 ? wanted : stagedEnd + PIECE_BYTES;
        files.stage(stagedEnd, pieceEnd);
        stagedEnd = pieceEnd;
      }
    }
    clearEnd = stagedEnd;
  }

  private void stageInTurns(Gate gate, BlockFiles files, long offset, long needed, long run)
      throws IOException {
    Staging stream = staging;
    if (stream == null) {
      stream = new Staging(gate, files, node, priority == Priority.LOW, isShort ? blockBytes : end);
      staging = stream;
      node.readBudget.join();
    }
    long mostBytes = Math.min(node.sizes.turnBytes, node.readBudget.shareBytes());
    long wanted = windowEnd(offset, needed, run, mostBytes);
    long cachedEnd = Math.max(offset, Math.max(stagedEnd, stream.stagedEnd()));
    if (!stream.isReading() && (cachedEnd < needed || cachedEnd - offset <= wanted - cachedEnd)) {
      cachedEnd = files.cachedEnd(cachedEnd, wanted);
    }
    // A short request ends with this range, so what it reads ahead must be staged by then.
    if (!stream.follow(offset, cachedEnd, isShort ? wanted : needed, wanted)) {
      close();
      return;
    }
    stagedEnd = stream.stagedEnd();
    clearEnd = isShort ? stagedEnd : Math.min(stagedEnd, needed + PIECE_BYTES);
  }

  /** How far to stage: as much again as the stream has read so far, up to {@code mostBytes}. */
  private long windowEnd(long offset, long needed, long run, long mostBytes) {
    if (isShort) {
      long aheadBytes = Math.min(runBefore, priority == Priority.LOW ? mostBytes : PIECE_BYTES);
      return Math.max(end, Math.min(blockBytes, start + aheadBytes));
    }
    long windowBytes = Math.min(mostBytes, Math.max(FIRST_WINDOW_BYTES, run));
    return Math.min(end, Sizes.pageEnd(Math.max(needed, offset + windowBytes)));
  }

  private void countPath() {
    if (priority != Priority.HIGH) {
      node.counters.count(Counter.SMALL_READS);
    } else if (!pathCounted) {
      pathCounted = true;
      node.counters.count(volume.isKernelPath() ? Counter.KERNEL_READS : Counter.PLAIN_READS);
    }
  }
}
