package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.core.Stream;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.Budget;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.Transfer;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * A bulk reader's stream: its turns fill the page cache ahead of the thread that sends. All state
 * is guarded by the gate's lock.
 */
final class Staging extends Stream<Transfer> {
  /** Checksums are staged this many windows ahead, so that most turns need no seek for them. */
  private static final int META_WINDOWS = 4;

  private static final long REST_OF_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Gate gate;
  private final BlockFiles files;
  private final TimedReads reads;
  private final KeepAlive client;
  private final Requester requester;
  private final Sizes sizes;
  private final Counters counters;
  private final Budget budget;
  private final long limit;
  private final Condition progress;

  private long sentEnd;
  private long neededEnd;
  private long wantedEnd;
  private long issuedEnd;
  private long metaIssuedEnd;
  private long metaWantedEnd;
  private boolean ended;
  private boolean inBudget;
  private volatile @Nullable IOException readFailure;
  private volatile long stagedEnd;
  private volatile int chunksAtDisk;

  /** {@code limit} is the offset past which nothing will be wanted. */
  Staging(
      Gate gate,
      BlockFiles files,
      Volume volume,
      KeepAlive client,
      Readers readers,
      Requester requester,
      long limit) {
    super(requester.tenant(), Direction.READ, requester.tag().priority() == Priority.LOW);
    this.gate = gate;
    this.files = files;
    this.reads = new TimedReads(volume, false);
    this.client = client;
    this.requester = requester;
    this.sizes = readers.sizes;
    this.counters = readers.counters;
    this.budget = readers.budget;
    this.limit = limit;
    this.progress = gate.lock.newCondition();
    gate.company.readerJoins();
  }

  long stagedEnd() {
    return stagedEnd;
  }

  /** Whether chunks are under way, whose pages a cache probe would count before they are read. */
  boolean isReading() {
    return chunksAtDisk > 0;
  }

  /**
   * Moves the window on, and waits until enough of it is staged.
   *
   * @param offset the next byte to send
   * @param cachedEnd everything from {@code offset} to here is known to be in the page cache
   * @param needed how far staging must have come before the call returns
   * @param wanted how far turns should run
   * @return false if the reader must go on without turns
   */
  boolean follow(long offset, long cachedEnd, long needed, long wanted) {
    boolean waits = Math.max(stagedEnd, cachedEnd) < needed;
    long mostNanos = waits ? client.cover(gate.reads) : Long.MAX_VALUE;
    gate.lock.lock();
    try {
      sentEnd = offset;
      neededEnd = needed;
      wantedEnd = wanted;
      stagedEnd = Math.max(stagedEnd, cachedEnd);
      issuedEnd = Math.max(issuedEnd, cachedEnd);
      if (!inBudget && issuedEnd < wanted) {
        inBudget = true;
        budget.join();
      }
      gate.offer(this);
      return gate.awaitOwed(progress, () -> ended || stagedEnd >= needed, mostNanos) && !ended;
    } finally {
      gate.lock.unlock();
    }
  }

  /** Waits a little for the rest of the window, but not for another turn. */
  void awaitRestOfTurn() {
    gate.locked(
        () -> {
          neededEnd = wantedEnd;
          gate.await(progress, () -> ended || stagedEnd >= wantedEnd, REST_OF_TURN_NANOS);
        });
  }

  /** Gives up the rest, once. The stream leaves the round when its turn comes. */
  void end() {
    gate.company.readerLeaves();
    gate.locked(
        () -> {
          ended = true;
          if (inBudget) {
            inBudget = false;
            budget.leave();
          }
        });
    // From the reader's thread, as Hadoop's check of a volume takes its locks.
    IOException failure = readFailure;
    if (failure != null) {
      reads.failed(failure);
    }
  }

  /** A window that is still over half full is not worth a seek, unless its reader is waiting. */
  @Override
  public Demand demand() {
    boolean due = issuedEnd < neededEnd || issuedEnd - sentEnd <= wantedEnd - issuedEnd;
    return !ended && issuedEnd < wantedEnd && due ? Demand.FULL : Demand.NONE;
  }

  @Override
  public boolean isFinished() {
    return ended || issuedEnd >= limit;
  }

  @Override
  public @Nullable Transfer nextChunk() {
    if (ended || issuedEnd >= wantedEnd) {
      return null;
    }
    chunksAtDisk++;
    long chunkBytes = sizes.chunkBytes(gate.quiet.holds());
    long end = Sizes.chunkEnd(issuedEnd, wantedEnd, chunkBytes);
    OpenFile meta = files.meta;
    if (meta != null && metaWantedEnd < files.layout.end(end)) {
      long ahead = META_WINDOWS * (wantedEnd - sentEnd);
      metaWantedEnd = files.layout.end(Math.max(end, Math.min(limit, issuedEnd + ahead)));
    }
    if (meta != null && metaIssuedEnd < metaWantedEnd) {
      return nextMetaChunk(meta, chunkBytes);
    }
    Transfer chunk = new Read(files.data, issuedEnd, end);
    issuedEnd = end;
    return chunk;
  }

  /** Chunks end in order, so data that is staged always has its checksums staged before it. */
  private Transfer nextMetaChunk(OpenFile meta, long chunkBytes) {
    long start = files.layout.start(issuedEnd);
    boolean headerApart = metaIssuedEnd == 0 && start > files.layout.headerEnd();
    long from = metaIssuedEnd == 0 ? 0 : Math.max(metaIssuedEnd, start);
    metaIssuedEnd =
        headerApart ? files.layout.headerEnd() : Sizes.chunkEnd(from, metaWantedEnd, chunkBytes);
    return new Read(meta, from, metaIssuedEnd);
  }

  private final class Read implements Transfer {
    private final OpenFile file;
    private final long offset;
    private final long endOffset;

    Read(OpenFile file, long offset, long endOffset) {
      this.file = file;
      this.offset = offset;
      this.endOffset = endOffset;
    }

    @Override
    public long bytes() {
      return endOffset - offset;
    }

    @Override
    public boolean isPrelude() {
      return file != files.data;
    }

    @Override
    public void start() throws IOException {
      reads.time(() -> file.startRead(offset, bytes()));
    }

    @Override
    public void await() throws IOException {
      reads.time(() -> file.awaitRead(offset, bytes()));
      if (!isPrelude()) {
        reads.report(bytes());
      }
      if (budget.isTight()) {
        // The kernel evicts pages that were read once before those that were read twice, as the
        // sent ones are. A second read gives the staged ones the same standing.
        file.awaitRead(offset, bytes());
      }
    }

    @Override
    public Work asWork(long serviceNanos, long diskNanos) {
      return new Work(requester, false, bytes(), serviceNanos, diskNanos);
    }

    @Override
    public void ended(@Nullable IOException failure) {
      gate.locked(
          () -> {
            chunksAtDisk--;
            if (failure == null) {
              counters.add(Counter.TURN_READ_BYTES, bytes());
              stagedEnd = file == files.data ? Math.max(stagedEnd, endOffset) : stagedEnd;
            } else if (!ended) {
              // Hadoop now reads the range itself, and so meets and reports the disk's error.
              ended = true;
              readFailure = failure;
              counters.fault("could not stage a read", failure);
            }
            if (ended || stagedEnd >= neededEnd) {
              progress.signal();
            }
          });
    }
  }
}
