package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.staging.FileLayout;
import dev.headway.core.staging.StagedRead;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Transfer;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.disk.WaitingClient;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A long read's stream, which stages a block and its checksums. The disk's lock guards it. */
final class ReadStream extends StagedRead {
  /** Checksums are staged this many windows ahead, so that most turns need no seek for them. */
  private static final int META_WINDOWS = 4;

  private static final long REST_OF_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** More than two of any usual readahead window. */
  private static final long MOST_READAHEAD_BYTES = 64 << 20;

  /** Booking is most of what a lone reader costs us, so it is done in steps of this size. */
  private static final long BOOK_BYTES = 8 << 20;

  private final ScheduledDisk disk;
  private final Volume volume;
  private final Readers readers;
  private final BlockFiles files;
  private final TimedReads reads;
  private final Requester requester;
  private final long limit;
  private final ScheduledDisk.Wakeup progress;

  private long metaIssuedEnd;
  private long metaWantedEnd;
  private long unbookedBytes;
  private volatile @Nullable IOException readFailure;
  private volatile int chunksAtDisk;

  /** {@code limit} is the offset past which nothing will be wanted. */
  ReadStream(
      ScheduledDisk disk,
      Volume volume,
      Readers readers,
      BlockFiles files,
      Requester requester,
      long limit) {
    super(serviceOf(requester.tag().priority()), requester.tenant(), readers.memory, limit);
    this.disk = disk;
    this.volume = volume;
    this.readers = readers;
    this.files = files;
    this.reads = new TimedReads(volume, false);
    this.requester = requester;
    this.limit = limit;
    this.progress = disk.newWakeup();
    disk.expect(requester.tenant());
  }

  private static ServiceClass serviceOf(Priority priority) {
    if (priority == Priority.HIGH) {
      return ServiceClass.HIGH_STREAM;
    }
    return priority == Priority.LOW ? ServiceClass.LOW_WORK : ServiceClass.STREAM;
  }

  /** Whether chunks are under way, whose pages a cache probe would count before they are read. */
  boolean isReading() {
    return chunksAtDisk > 0;
  }

  /**
   * Notes what the client has been sent by the kernel's readahead, and says whether it may go on
   * so. That fills the page cache with large folios. Turns can ask only for single pages, and so
   * take twice the CPU time.
   */
  boolean goesAlone(long bytes) {
    unbookedBytes += bytes;
    boolean alone = disk.goesAlone(this, bytes);
    if (!alone || unbookedBytes >= BOOK_BYTES) {
      bookAlone();
    }
    return alone;
  }

  /** Nobody has timed these bytes, so they are booked at the speed that the disk has shown. */
  private void bookAlone() {
    if (unbookedBytes > 0) {
      long diskNanos =
          TimeUnit.SECONDS.toNanos(unbookedBytes) / disk.load().costs().sequentialBytesPerSecond();
      volume.ledger.book(new Work(requester, false, unbookedBytes, Work.UNTIMED, diskNanos));
      readers.counters.add(Counter.LONE_READ_BYTES, unbookedBytes);
      unbookedBytes = 0;
    }
  }

  /** How far the kernel has read, or is reading. */
  long readaheadEnd(long offset) throws IOException {
    return offset + files.data.cachedBytes(offset, MOST_READAHEAD_BYTES);
  }

  /**
   * Does as {@link #move}, and waits until the client can go on.
   *
   * @return false if the reader must go on without turns
   */
  boolean follow(long offset, long cachedEnd, long needed, long wanted, WaitingClient client) {
    boolean waits = Math.max(stagedEnd(), cachedEnd) < needed;
    long mostNanos = waits ? client.cover(disk.reads) : Long.MAX_VALUE;
    disk.guarded(
        () -> {
          move(offset, cachedEnd, needed, wanted);
          disk.offer(this);
        });
    return (!waits || disk.awaitOwed(progress, this::mayGoOn, mostNanos)) && readFailure == null;
  }

  /** Waits a little for the rest of the window, but not for another turn. */
  void awaitRestOfTurn() {
    disk.guarded(this::needAll);
    disk.await(progress, this::mayGoOn, REST_OF_TURN_NANOS);
  }

  /** Gives up the rest, once. {@code aloneBytes} are the last that it has read by itself. */
  void close(long aloneBytes) {
    unbookedBytes += aloneBytes;
    bookAlone();
    disk.guarded(
        () -> {
          end();
          disk.forget(this);
        });
    // From the reader's thread, as Hadoop's check of a volume takes its locks.
    IOException failure = readFailure;
    if (failure != null) {
      reads.failed(failure);
    }
  }

  @Override
  protected FileLayout layout() {
    return files.addresses();
  }

  @Override
  protected Chunk read(long offset, long endOffset) {
    return new Read(files.data, offset, endOffset);
  }

  /** Chunks end in order, so data that is staged always has its checksums staged before it. */
  @Override
  protected @Nullable Chunk prelude(long offset, long endOffset, long windowBytes, long mostBytes) {
    OpenFile meta = files.meta;
    if (meta != null && metaWantedEnd < files.layout.end(endOffset)) {
      metaWantedEnd =
          files.layout.end(
              Math.max(endOffset, Math.min(limit, offset + META_WINDOWS * windowBytes)));
    }
    if (meta == null || metaIssuedEnd >= metaWantedEnd) {
      return null;
    }
    long start = files.layout.start(offset);
    boolean headerApart = metaIssuedEnd == 0 && start > files.layout.headerEnd();
    long from = metaIssuedEnd == 0 ? 0 : Math.max(metaIssuedEnd, start);
    metaIssuedEnd =
        headerApart ? files.layout.headerEnd() : Chunk.end(from, metaWantedEnd, mostBytes);
    return new Read(meta, from, metaIssuedEnd);
  }

  private final class Read extends Transfer {
    private final OpenFile file;
    private final long offset;

    Read(OpenFile file, long offset, long endOffset) {
      super(ReadStream.this, endOffset - offset);
      this.file = file;
      this.offset = offset;
      chunksAtDisk++;
    }

    @Override
    public boolean isPrelude() {
      return file != files.data;
    }

    @Override
    public boolean isForeign() {
      return requester.isLocal();
    }

    @Override
    public void begin() throws IOException {
      reads.time(() -> file.startRead(offset, bytes()));
    }

    @Override
    public void await() throws IOException {
      reads.time(() -> file.awaitRead(offset, bytes()));
      if (!isPrelude()) {
        reads.report(bytes());
        files.locate(offset);
      }
      if (readers.memory.isTight()) {
        // The kernel evicts pages that were read once before those that were read twice, as the
        // sent ones are. A second read gives the staged ones the same standing.
        file.awaitRead(offset, bytes());
      }
    }

    @Override
    public Work asWork(long serviceNanos) {
      return new Work(requester, false, bytes(), serviceNanos, diskNanos());
    }

    @Override
    public void ended(@Nullable IOException failure) {
      disk.guarded(
          () -> {
            chunksAtDisk--;
            if (failure == null) {
              readers.counters.add(Counter.TURN_READ_BYTES, bytes());
              staged(isPrelude() ? 0 : offset + bytes());
            } else if (!hasEnded()) {
              // Hadoop now reads the range itself, and so meets and reports the disk's error.
              ReadStream.this.end();
              readFailure = failure;
              readers.counters.fault("could not stage a read", failure);
            }
            if (mayGoOn()) {
              progress.wake();
            }
          });
    }
  }
}
