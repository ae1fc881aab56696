package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowRead;
import dev.headway.datanode.books.SmallReads;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.DiskCounts;
import dev.headway.status.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * A read in the mode {@code observe}: Hadoop does it all, and this only watches. Since {@code
 * transferTo} reads and sends in one call, only the time to the end of the first packet says
 * anything of the disk. The rest may be the client's pace.
 */
final class ObservedRead implements Delivery {
  private final Readers readers;
  private final Volume volume;
  private final Requester requester;
  private final LocalReplica replica;
  private final FirstLook look;
  private final long start;
  private final long end;
  private final long beganNanos;

  private final SmallReads smallReads;

  /** Null unless this is a client's small read that is at the disk. */
  private SmallReads.@Nullable Begun small;

  private boolean ignored;
  private boolean sending;
  private boolean timed;
  private long bookedEnd;

  /** The range from {@code offset} to {@code end} must lie within the replica. */
  ObservedRead(
      Readers readers,
      Volume volume,
      Requester requester,
      LocalReplica replica,
      long offset,
      long end,
      boolean checksums) {
    this.readers = readers;
    this.volume = volume;
    this.requester = requester;
    this.replica = replica;
    // Readahead makes later pages look cached, so the first MiB has to speak for all.
    long firstEnd = Math.min(end, offset + IoSizes.PIECE_BYTES);
    // Only a client's request is sure to show us its checksums.
    boolean shown = checksums && !requester.isSystem();
    this.look =
        new FirstLook(
            readers.sizes,
            volume.hotChecksums,
            replica.getBlockId(),
            replica.getBytesOnDisk(),
            offset,
            firstEnd,
            shown);
    this.smallReads = volume.ledger.smallReads();
    this.start = offset;
    this.end = end;
    this.bookedEnd = offset;
    this.beganNanos = volume.nanoTime();
  }

  @Override
  public void openedChecksums(LengthInputStream meta) throws IOException {
    look.findsChecksums(meta);
  }

  @Override
  public InputStream opened(InputStream in, long offset, long endOffset, DataChecksum checksum)
      throws IOException {
    if (!ignored && look.findsAll(in)) {
      ignored = true;
      readers.counters.count(Counter.CACHED_READS);
    }
    if (!ignored
        && small == null
        && end - start <= SmallReads.MOST_BYTES
        && !requester.isSystem()) {
      small =
          counts()
              .map(disk -> smallReads.begin(end - start, disk.readBytes(), disk.writtenBytes()))
              .orElse(null);
    }
    return in;
  }

  @Override
  public void beforePacket(long offset, long packetEnd) {
    if (sending && (!timed || offset - bookedEnd >= IoSizes.PIECE_BYTES)) {
      book(offset);
    }
    sending = true;
  }

  @Override
  public void finish(long sentEnd) {
    book(sentEnd);
    close();
  }

  @Override
  public void close() {
    ignored = true;
    if (small != null) {
      smallReads.drop(small);
      small = null;
    }
  }

  private Optional<DiskCounts> counts() {
    return volume.disk.attribute("stat").flatMap(DiskCounts::parse);
  }

  private void endSmall(long nanos) {
    SmallReads.Begun read = small;
    Optional<DiskCounts> disk = read == null ? Optional.empty() : counts();
    if (read != null && disk.isPresent()) {
      small = null;
      smallReads.end(read, nanos, disk.get().readBytes(), disk.get().writtenBytes());
    }
  }

  private void book(long sentEnd) {
    if (ignored || sentEnd <= bookedEnd) {
      return;
    }
    long nanos = timed ? Work.UNTIMED : volume.nanoTime() - beganNanos;
    if (!timed) {
      endSmall(nanos);
    }
    volume.ledger.book(new Work(requester, false, sentEnd - bookedEnd, nanos, 0));
    bookedEnd = sentEnd;
    timed = true;
    if (requester.tag().priority() == Priority.HIGH && nanos >= readers.tuning().slowNanos) {
      SlowRead slow = new SlowRead(requester, nanos, 0, volume.ledger.since(beganNanos));
      readers.slowLog.add(slow, volume.disk.name(), replica.getBlockId(), start, end);
    }
  }
}
