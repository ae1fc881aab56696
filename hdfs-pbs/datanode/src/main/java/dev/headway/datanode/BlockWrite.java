package dev.headway.datanode;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.Pass;
import dev.headway.disk.OpenFile;
import java.io.IOException;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;

/**
 * One block being received. Hadoop writes the real file as on stock; this tells the disk's
 * writeback how far it has come, and gets a pass for each sync.
 */
final class BlockWrite {
  private final Volume volume;
  private final Writeback disk;
  private final Tag tag;
  private final LocalReplica replica;
  private final DirtyBlock block;
  private final WriteStream stream;
  private long pacedEnd;
  private volatile boolean closed;

  BlockWrite(
      Volume volume, Writeback disk, ClientName client, LocalReplica replica, boolean dropBehind)
      throws IOException {
    this.volume = volume;
    this.disk = disk;
    this.tag = client.tag();
    this.replica = replica;
    this.pacedEnd = replica.getBytesOnDisk();
    this.block = new DirtyBlock(BlockFiles.open(replica, true, disk.sizes), pacedEnd, dropBehind);
    this.stream = disk.add(client, block);
  }

  boolean isInTurns() {
    return !disk.gate.isStopped();
  }

  /** Called when a packet is in the file and its ack is queued, so a pause delays neither. */
  void afterPacket() {
    long written = replica.getBytesOnDisk();
    block.writtenEnd = written;
    if (written - pacedEnd >= disk.sizes.chunkBytes && !closed) {
      disk.gate.lock.lock();
      try {
        pacedEnd = stream.pace() ? written : pacedEnd;
      } finally {
        disk.gate.lock.unlock();
      }
    }
  }

  /** Waits until a sync may go to the disk. The result ends it. */
  Runnable beforeSync() throws IOException {
    if (closed) {
      return () -> {};
    }
    long written = replica.getBytesOnDisk();
    boolean high = tag.priority() == Priority.HIGH || tag.kind() == Tag.Kind.WAL;
    Pass.Kind kind = high ? Pass.Kind.HIGH_SYNC : Pass.Kind.SYNC;
    Access access = new Access(volume, Tag.NONE);
    try {
      access.enter(kind);
      // A long sync is written out piece by piece first, so that high reads can get in between.
      for (long from = cleanTo(0); written - from > Sizes.PIECE_BYTES && writeOut(from); ) {
        from = cleanTo(from + Sizes.PIECE_BYTES);
        access.enter(kind);
      }
    } catch (IOException | RuntimeException e) {
      access.leave();
      throw e;
    }
    return () -> {
      access.leave();
      cleanTo(written);
    };
  }

  private boolean writeOut(long offset) {
    try {
      block.files.data.awaitWriteback(offset, Sizes.PIECE_BYTES);
      return true;
    } catch (IOException leftForHadoopsSyncToReport) {
      return false;
    }
  }

  /** Notes that the block is clean up to an offset, and returns how far it is known to be. */
  private long cleanTo(long offset) {
    disk.gate.lock.lock();
    try {
      block.cleanedTo(offset);
      return block.cleanEnd;
    } finally {
      disk.gate.lock.unlock();
    }
  }

  /** Hands what is still dirty to the disk's thread. Hadoop calls this twice, from two threads. */
  synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    long metaBytes = metaBytes();
    boolean handedOver;
    disk.gate.lock.lock();
    try {
      block.writtenEnd = replica.getBytesOnDisk();
      block.metaBytes = metaBytes;
      handedOver = stream.close(block);
    } finally {
      disk.gate.lock.unlock();
    }
    if (!handedOver) {
      block.files.close();
    }
  }

  private long metaBytes() {
    OpenFile meta = block.files.meta;
    try {
      return meta == null ? 0 : meta.sizeBytes();
    } catch (IOException alreadyGivenUp) {
      return 0;
    }
  }
}
