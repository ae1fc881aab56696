package dev.headway.datanode.background;

import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.read.Delivery;
import dev.headway.datanode.read.KeepAlive;
import dev.headway.datanode.read.Readers;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockIdManager;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.jspecify.annotations.Nullable;

/** Reads a replica for the DataNode itself, as a client's read of it would be scheduled. */
public final class BlockWork {
  /** As a client's packet, since a writer is paused for at most so long after each. */
  private static final int PACKET_BYTES = 64 << 10;

  /** Half of the default of {@code dfs.checksum.ec.socket-timeout}. */
  private static final long STRIPED_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

  /** Takes what has been read. */
  public interface Sink {
    /** Called for each packet in order, with the offset at which it ends. */
    void take(ByteBuffer packet, long endOffset) throws IOException;
  }

  private final Readers readers;
  private final DescriptorShare descriptors;
  private final KeepAlive nobody;
  private final Requester requester;
  private final LocalReplica replica;
  private final @Nullable ServedVolume served;

  /**
   * Describes the work.
   *
   * @param nobody stands for a client that is not there
   * @param served the replica's volume; null if it is left to stock Hadoop
   */
  public BlockWork(
      Readers readers,
      DescriptorShare descriptors,
      KeepAlive nobody,
      Requester requester,
      LocalReplica replica,
      @Nullable ServedVolume served) {
    this.readers = readers;
    this.descriptors = descriptors;
    this.nobody = nobody;
    this.requester = requester;
    this.replica = replica;
    this.served = served == null || served.volume.scheduled == null ? null : served;
  }

  /** Whether the replica's disk has turns. */
  public boolean isScheduled() {
    return served != null;
  }

  /**
   * Brings the {@code .meta} file into the page cache. A client may be waiting to whom nothing can
   * be sent, so what is left after a while is left to Hadoop.
   */
  @SuppressWarnings("try") // The lease is only held.
  public void stageChecksums() throws IOException {
    ScheduledDisk disk = served == null ? null : served.volume.scheduled;
    if (served == null || disk == null) {
      return;
    }
    boolean striped = BlockIdManager.isStripedBlockID(replica.getBlockId());
    long endNanos =
        disk.nanoTime() + (striped ? STRIPED_WAIT_NANOS : disk.limits().patienceNanos());
    Permit permit = new Permit(served.volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    try (Closeable lease = descriptors.takeSlow(1, () -> {});
        OpenFile meta = OpenFile.open(replica.getMetaFile().toPath())) {
      long size = meta.sizeBytes();
      long offset = meta.cachedBytes(0, size);
      while (offset < size && endNanos - disk.nanoTime() > 0) {
        long bytes = Math.min(size - offset, disk.look(DiskScheduler::chunkBytes));
        if (striped) {
          permit.waitsAtMost(endNanos - disk.nanoTime());
        }
        permit.enter(ServiceClass.FIRST_READ, offset, bytes);
        meta.awaitRead(offset, bytes);
        offset += bytes;
      }
    } finally {
      permit.leave();
    }
  }

  /** Reads the whole block, which leaves it in the page cache. Returns its length. */
  public long read(boolean withChecksums, Sink sink) throws IOException {
    long size = replica.getBytesOnDisk();
    Delivery read =
        served == null || size == 0
            ? null
            : readers.plan(
                served.volume, served.uncached, requester, nobody, replica, 0, size, withChecksums);
    ByteBuffer packet = ByteBuffer.allocate(PACKET_BYTES);
    long offset = 0;
    // This stands in for a descriptor that Hadoop would have open, and so needs no lease.
    try (FileChannel in = FileChannel.open(replica.getBlockFile().toPath())) {
      while (offset < size) {
        int bytes = (int) Math.min(PACKET_BYTES, size - offset);
        if (read != null) {
          read.beforePacket(offset, offset + bytes);
          nobody.settle();
        }
        packet.clear().limit(bytes);
        if (in.read(packet) < 0) {
          throw new EOFException(replica.getBlockFile() + " ends before byte " + size);
        }
        offset += packet.position();
        packet.flip();
        sink.take(packet, offset);
      }
      return size;
    } finally {
      nobody.settle();
      if (read != null) {
        read.finish(offset);
      }
    }
  }
}
