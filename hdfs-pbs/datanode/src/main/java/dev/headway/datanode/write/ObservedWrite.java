package dev.headway.datanode.write;

import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Volume;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;

/**
 * A write in the mode {@code observe}: its bytes are booked as they arrive, and its syncs timed.
 */
public final class ObservedWrite implements Reception {
  private final Volume volume;
  private final Requester requester;
  private final LocalReplica replica;
  private volatile long bookedEnd;

  public ObservedWrite(Volume volume, Requester requester, LocalReplica replica) {
    this.volume = volume;
    this.requester = requester;
    this.replica = replica;
    this.bookedEnd = replica.getBytesOnDisk();
  }

  @Override
  public boolean isInTurns() {
    return false;
  }

  @Override
  public void afterPacket() {
    if (replica.getBytesOnDisk() - bookedEnd >= IoSizes.PIECE_BYTES) {
      book(Work.UNTIMED);
    }
  }

  @Override
  public Runnable beforeSync() {
    long beganNanos = volume.nanoTime();
    return () -> book(volume.nanoTime() - beganNanos);
  }

  @Override
  public void close() {
    if (replica.getBytesOnDisk() > bookedEnd) {
      book(Work.UNTIMED);
    }
  }

  private synchronized void book(long serviceNanos) {
    long written = Math.max(bookedEnd, replica.getBytesOnDisk());
    volume.ledger.book(new Work(requester, true, written - bookedEnd, serviceNanos, 0));
    bookedEnd = written;
  }
}
