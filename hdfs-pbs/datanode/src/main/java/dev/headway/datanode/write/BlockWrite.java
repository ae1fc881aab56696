package dev.headway.datanode.write;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.Pass;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Access;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;

/**
 * One block being received. Hadoop writes the real file as on stock; this tells the disk's
 * writeback how far it has come, and gets a pass for each sync.
 */
public final class BlockWrite implements Reception {
  /** Anything shorter was a wait for the gate's lock, and not for the disk. */
  private static final long LEAST_PAUSE_NANOS = 1_000_000;

  /** More than a client's usual window of 80 packets, which it sends without waiting for acks. */
  private static final long UNACKED_BYTES = 8 << 20;

  private final DescriptorShare descriptors;
  private final Volume volume;
  private final Writeback disk;
  private final Requester requester;
  private final LocalReplica replica;
  private final DirtyBlock block;
  private final WriteStream stream;
  private long pacedEnd;
  private long syncedEnd;
  private boolean pacedByAcks;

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
    this.descriptors = descriptors;
    this.volume = volume;
    this.disk = disk;
    this.requester = requester;
    this.replica = replica;
    this.pacedEnd = replica.getBytesOnDisk();
    this.syncedEnd = pacedEnd;
    BlockFiles files =
        BlockFiles.open(replica, true, disk.sizes, descriptors, DescriptorShare.Use.ORDINARY);
    this.block = new DirtyBlock(files, volume.ioStats, pacedEnd, dropBehind);
    block.blockId = replica.getBlockId();
    this.stream = disk.add(requester, block);
  }

  @Override
  public boolean isInTurns() {
    return !disk.gate.isStopped() && !block.letGo && !block.files.areRecalled();
  }

  @Override
  public void afterPacket() {
    long written = replica.getBytesOnDisk();
    block.writtenEnd = written;
    if (written - pacedEnd >= stream.stepBytes() && !closed && isInTurns()) {
      pacedEnd = pace(pacedByAcks ? UNACKED_BYTES : 0) ? written : pacedEnd;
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
        ackPacedEnd = pace(0) ? written : ackPacedEnd;
      } catch (RuntimeException | LinkageError e) {
        disk.counters.fault(FAULT, e);
      }
    }
  }

  private boolean pace(long slackBytes) {
    long askedNanos = System.nanoTime();
    boolean caughtUp = disk.gate.lockedGet(() -> stream.pace(slackBytes));
    long pauseNanos = System.nanoTime() - askedNanos;
    if (pauseNanos >= LEAST_PAUSE_NANOS) {
      volume.ledger.waited(requester, pauseNanos);
    }
    return caughtUp;
  }

  @Override
  public Runnable beforeSync() throws IOException {
    if (closed || !isInTurns()) {
      return () -> {};
    }
    // The replica learns of a packet only after that packet's sync.
    long written = block.files.data.sizeBytes();
    Tag tag = requester.tag();
    boolean high = tag.priority() == Priority.HIGH || tag.kind() == Tag.Kind.WAL;
    // The client's time-out is for the whole sync, and each piece might wait as long again.
    long overdueAtNanos = System.nanoTime() + disk.gate.patienceNanos() / 2;
    if (!high) {
      block.writtenEnd = written;
      disk.gate.locked(() -> stream.drain(block));
    }
    Access access = new Access(volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    if (!high && written - syncedEnd > disk.sizes.smallReadBytes) {
      access.servesStream();
    }
    syncedEnd = written;
    long aheadNanos = 0;
    try {
      // A long sync is written out piece by piece first, so that high reads can get in between.
      while (true) {
        long from = disk.gate.lockedGet(() -> block.cleanEnd);
        long piece = disk.gate.lockedGet(() -> stream.pieceBytes(Sizes.PIECE_BYTES));
        boolean overdue = System.nanoTime() - overdueAtNanos >= 0;
        Pass.Kind kind =
            high ? Pass.Kind.HIGH_SYNC : overdue ? Pass.Kind.OVERDUE_SYNC : Pass.Kind.SYNC;
        access.enter(kind, from, Math.max(0, Math.min(written - from, piece)));
        long beganNanos = System.nanoTime();
        if (written - from <= piece || !writeOut(from, piece)) {
          break;
        }
        aheadNanos += System.nanoTime() - beganNanos;
        cleanTo(from + piece);
      }
    } catch (IOException | RuntimeException e) {
      access.leave();
      throw e;
    }
    if (aheadNanos > 0) {
      // Hadoop times only its own call, which finds just the last piece dirty.
      volume.ioStats.synced(aheadNanos);
    }
    return () -> {
      access.leave();
      disk.counters.count(Counter.SYNCS);
      cleanTo(written);
    };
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
    disk.gate.locked(() -> block.cleanedTo(offset));
    block.dropBehind(offset);
  }

  /** Hands what is still dirty to the disk's thread. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    long metaBytes = metaBytes();
    block.files.becomeSpare();
    boolean soon = descriptors.isTight();
    boolean handedOver =
        disk.gate.lockedGet(
            () -> {
              block.writtenEnd = replica.getBytesOnDisk();
              block.metaBytes = metaBytes;
              return stream.close(block, soon);
            });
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
