package dev.headway.datanode.write;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;

/**
 * One block being received. Hadoop writes the real file as on stock; this tells the disk's
 * writeback how far it has come, and gets a permit for each sync.
 */
public final class BlockWrite implements Reception {
  /** More than a client's usual window of 80 packets, which it sends without waiting for acks. */
  private static final long UNACKED_BYTES = 8 << 20;

  private final Volume volume;
  private final Writeback disk;
  private final Requester requester;
  private final LocalReplica replica;
  private final DirtyBlock block;
  private final PacedWriter writer;
  private final WriteStream stream;
  private final boolean claimsUrgency;
  private long pacedEnd;
  private long syncedEnd;
  private long watchedEnd;
  private boolean pacedByAcks;
  private boolean hasSynced;

  /** As {@code pacedEnd}, but only the thread that sends acks uses it. */
  private long ackPacedEnd;

  private volatile boolean closed;

  public BlockWrite(
      DescriptorShare descriptors,
      Volume volume,
      Writeback disk,
      Requester requester,
      LocalReplica replica,
      boolean dropBehind)
      throws IOException {
    this.volume = volume;
    this.disk = disk;
    this.requester = requester;
    this.replica = replica;
    this.pacedEnd = replica.getBytesOnDisk();
    this.syncedEnd = pacedEnd;
    this.watchedEnd = pacedEnd;
    Tag tag = requester.tag();
    this.claimsUrgency = tag.priority() == Priority.HIGH || tag.kind() == Tag.Kind.WAL;
    BlockFiles files =
        BlockFiles.open(replica, true, disk.sizes, descriptors, DescriptorShare.Use.ORDINARY);
    this.block = new DirtyBlock(files, volume.ioStats, pacedEnd, dropBehind);
    block.blockId = replica.getBlockId();
    this.writer = new PacedWriter(descriptors, volume, disk, requester, block);
    this.stream = writer.stream;
  }

  @Override
  public boolean isInTurns() {
    return writer.isInTurns();
  }

  @Override
  public void afterPacket() {
    long written = replica.getBytesOnDisk();
    if (claimsUrgency) {
      stream.watch.wrote(written - watchedEnd, written, volume.nanoTime());
      watchedEnd = written;
    }
    block.writtenEnd = written;
    if (written - pacedEnd >= stream.stepBytes() && !closed && isInTurns()) {
      pacedEnd = writer.pace(pacedByAcks ? UNACKED_BYTES : 0) ? written : pacedEnd;
    }
  }

  /** Leaves the pauses to {@link #beforeAck}, unless the client goes on without its acks. */
  public void paceByAcks() {
    pacedByAcks = true;
  }

  public void beforeAck() {
    long written = block.writtenEnd;
    if (written - ackPacedEnd >= stream.stepBytes() && !closed && isInTurns()) {
      try {
        ackPacedEnd = writer.pace(0) ? written : ackPacedEnd;
      } catch (RuntimeException | LinkageError e) {
        disk.counters.fault(FAULT, e);
      }
    }
  }

  @Override
  public Runnable beforeSync() throws IOException {
    if (closed || !isInTurns()) {
      return () -> {};
    }
    // The replica learns of a packet only after that packet's sync.
    long written = block.files.data.sizeBytes();
    boolean high = isHigh();
    // The client's time-out is for the whole sync, and each piece might wait as long again.
    long overdueAtNanos = volume.nanoTime() + disk.scheduled.limits().patienceNanos() / 2;
    if (!high) {
      block.writtenEnd = written;
      disk.scheduled.guarded(() -> stream.drain(block));
    }
    Permit permit = new Permit(volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    // One sync of a small file, as it is closed, is no reason to pace every writer for a while.
    boolean isLog = hasSynced && written - syncedEnd <= disk.sizes.smallReadBytes;
    ServiceClass inTime = isLog ? ServiceClass.SYNC : ServiceClass.LONG_SYNC;
    hasSynced = true;
    syncedEnd = written;
    long aheadNanos = 0;
    try {
      // A long sync is written out piece by piece first, so that high reads can get in between.
      while (true) {
        long from = disk.scheduled.look(any -> block.cleanEnd);
        long piece = Math.max(IoSizes.PIECE_BYTES, disk.scheduled.look(DiskScheduler::chunkBytes));
        boolean overdue = volume.nanoTime() - overdueAtNanos >= 0;
        ServiceClass service =
            high ? ServiceClass.HIGH_SYNC : overdue ? ServiceClass.LATE_SYNC : inTime;
        permit.enter(service, from, Math.max(0, Math.min(written - from, piece)));
        long beganNanos = volume.nanoTime();
        if (written - from <= piece || !writeOut(from, piece)) {
          break;
        }
        aheadNanos += volume.nanoTime() - beganNanos;
        cleanTo(from + piece);
      }
    } catch (IOException | RuntimeException | Error e) {
      permit.leave();
      throw e;
    }
    if (aheadNanos > 0) {
      // Hadoop times only its own call, which finds just the last piece dirty.
      volume.ioStats.synced(aheadNanos);
    }
    return () -> {
      permit.leave();
      disk.counters.count(Counter.SYNCS);
      cleanTo(written);
    };
  }

  /**
   * Beside turns, which keep the head where it is, the filesystem's journal would wait for them.
   */
  @Override
  public Runnable beforeFolderSync() throws IOException {
    Permit permit = new Permit(volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    try {
      permit.enter(isHigh() ? ServiceClass.HIGH_SYNC : ServiceClass.LATE_SYNC, 0, 0);
    } catch (IOException | RuntimeException | Error e) {
      permit.leave();
      throw e;
    }
    disk.counters.count(Counter.SYNCS);
    return permit::leave;
  }

  private boolean isHigh() {
    return claimsUrgency && !stream.watch.isBulk();
  }

  private boolean writeOut(long offset, long bytes) {
    try {
      block.files.data.awaitWriteback(offset, bytes);
      return true;
    } catch (IOException leftForHadoopsSyncToReport) {
      return false;
    }
  }

  private void cleanTo(long offset) {
    disk.scheduled.guarded(() -> block.cleanedTo(offset));
    block.dropBehind(offset);
  }

  /** Hands what is still dirty to the disk's thread. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    writer.close(replica.getBytesOnDisk(), metaBytes());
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
