package dev.headway.datanode.read;

import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.Volume;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The only stream of a quiet disk, which is left to the kernel's readahead. That fills the page
 * cache with large folios. Turns can ask only for single pages, and so take twice the CPU time.
 */
final class LoneRead {
  /** More than two of any usual readahead window. */
  private static final long MOST_AHEAD_BYTES = 64 << 20;

  /** Booking is most of what such a stream costs us, so it is done in steps of this size. */
  private static final long BOOK_BYTES = 8 << 20;

  private final Readers readers;
  private final Volume volume;
  private final Gate gate;
  private final Requester requester;
  private long bookedEnd;

  private LoneRead(Readers readers, Volume volume, Gate gate, Requester requester, long offset) {
    this.readers = readers;
    this.volume = volume;
    this.gate = gate;
    this.requester = requester;
    this.bookedEnd = offset;
  }

  /** Null if the stream has to take turns. Any other result needs an {@link #end}. */
  static @Nullable LoneRead begin(
      Readers readers, Volume volume, Gate gate, Requester requester, long offset) {
    LoneRead read = new LoneRead(readers, volume, gate, requester, offset);
    gate.company.readerJoins();
    if (read.isAlone()) {
      return read;
    }
    read.end();
    return null;
  }

  /** Notes how far the stream has come. False if it has to take turns from there. */
  boolean goesOn(long sentEnd) {
    gate.noteUse();
    boolean alone = isAlone();
    if (!alone || sentEnd - bookedEnd >= BOOK_BYTES) {
      book(sentEnd);
    }
    return alone;
  }

  /** A cap holds on an idle disk too, and only turns can keep to it. */
  private boolean isAlone() {
    return readers.sizes.loneStreams
        && gate.quiet.holds()
        && gate.company.isOneReader()
        && readers.tuning().shares.of(requester.tenant()).cap() >= 1;
  }

  /** Books what has been sent, at the disk's sequential speed: nobody has timed it. */
  void book(long sentEnd) {
    long bytes = sentEnd - bookedEnd;
    if (bytes > 0) {
      bookedEnd = sentEnd;
      long diskNanos = TimeUnit.SECONDS.toNanos(bytes) / volume.costs.sequentialBytesPerSecond();
      volume.ledger.book(new Work(requester, false, bytes, Work.UNTIMED, diskNanos));
      readers.counters.add(Counter.LONE_READ_BYTES, bytes);
    }
  }

  /** How far the kernel has read, or is reading. */
  static long readaheadEnd(BlockFiles files, long offset) throws IOException {
    return offset + files.data.cachedBytes(offset, MOST_AHEAD_BYTES);
  }

  void end() {
    gate.company.readerLeaves();
  }
}
