package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.staging.ReadPlan;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowRead;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.PageSize;
import dev.headway.status.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockIdManager;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * One read request, on the thread that serves it: sees to it that each packet is in the page cache
 * before Hadoop sends it. No permit is held between packets, when the thread may wait on its
 * socket.
 */
final class BlockRead implements Delivery {
  /** On a busy disk, what has been staged is sent after this long, ahead of the rest. */
  private static final long SEND_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** How the read gets its bytes. */
  private enum State {
    /** Nothing is opened. Only a reply can be begun early, so Hadoop's own reads begin late. */
    NEW,
    /** Hadoop is opening the files of a reply, which may be cached and so not need ours. */
    OPENING,
    /** A read past the page cache is due as soon as Hadoop has its descriptor. */
    UNCACHED,
    /** Its own thread stages it, piece by piece. */
    BY_PERMIT,
    /** It is left to the kernel's readahead, as the only stream of a quiet disk. */
    ALONE,
    /** The disk's thread stages it. */
    IN_TURNS,
    /** All of it is in memory. */
    IN_MEMORY,
    /** It has ended, or is left to stock Hadoop. */
    CLOSED
  }

  private final Readers readers;
  private final Volume volume;
  private final UncachedReads uncached;
  private final Requester requester;
  private final Priority priority;
  private final LocalReplica replica;
  private final boolean checksums;
  private final Permit permit;
  private final KeepAlive client;
  private final TimedReads reads;
  private final long blockBytes;
  private final long start;
  private final long end;
  private final boolean isShort;
  private final boolean isRepair;

  private State state = State.NEW;

  /** Made on first use, which a read that is all cached never has. */
  private @Nullable ReadPlan plan;

  private @Nullable FirstLook look;
  private @Nullable BlockFiles files;
  private @Nullable ReadStream stream;
  private long stagedEnd;

  /** Packets that end here or before need no thought. */
  private long clearEnd;

  /** How far it had been sent when it last told the scheduler, while it is alone. */
  private long aloneEnd;

  private boolean fromDisk;

  /** The range from {@code offset} to {@code end} must lie within the replica. */
  BlockRead(
      Readers readers,
      Volume volume,
      UncachedReads uncached,
      Requester requester,
      KeepAlive client,
      LocalReplica replica,
      long offset,
      long end,
      boolean checksums) {
    this.readers = readers;
    this.volume = volume;
    this.uncached = uncached;
    this.requester = requester;
    this.priority = requester.tag().priority();
    this.replica = replica;
    this.checksums = checksums;
    long slowNanos = priority == Priority.HIGH ? readers.tuning().slowNanos : Long.MAX_VALUE;
    this.permit = new Permit(volume, requester, replica.getBlockId(), slowNanos);
    this.client = client;
    permit.keeps(client);
    this.reads = new TimedReads(volume, checksums);
    this.blockBytes = replica.getBytesOnDisk();
    this.start = offset;
    this.end = end;
    this.isShort = end - start <= readers.sizes.smallReadBytes;
    // Repair reads all that it asks for, so it needs no trial as small reads.
    this.isRepair = !isShort && requester.isSystem();
  }

  @Override
  public boolean readsAhead() {
    return true;
  }

  @Override
  public void open() throws IOException {
    state = State.OPENING;
    if (isShort && isFinalized() && !LastChecksum.isMissing(replica)) {
      look =
          new FirstLook(
              readers.sizes,
              volume.hotChecksums,
              replica.getBlockId(),
              blockBytes,
              start,
              end,
              checksums);
      announce();
    } else {
      begin();
    }
  }

  @Override
  public void openedChecksums(LengthInputStream meta) throws IOException {
    if (state == State.OPENING && look != null && !look.findsChecksums(meta)) {
      begin();
    }
  }

  /** A read past the page cache is made here, as it needs Hadoop's own descriptor. */
  @Override
  public InputStream opened(InputStream in, long offset, long endOffset, DataChecksum checksum)
      throws IOException {
    if (state == State.OPENING && look != null && look.findsAll(in)) {
      state = State.IN_MEMORY;
      readers.counters.count(Counter.CACHED_READS);
    } else if (state == State.OPENING) {
      begin();
    }
    InputStream source = in;
    BlockFiles ours = files;
    if (state == State.UNCACHED && ours != null) {
      permit.yieldToLastChunk();
      source = reads.get(() -> uncached.read(in, replica, ours, offset, endOffset, checksum));
      reads.report(endOffset - offset);
      state = source == in ? State.BY_PERMIT : State.IN_MEMORY;
      fromDisk = source != in;
      if (source == in) {
        stage(ours, IoSizes.pageStart(offset), end, false);
      }
    }
    permit.leave();
    return source;
  }

  @Override
  public void beforePacket(long offset, long packetEnd) throws IOException {
    if (state == State.NEW) {
      begin();
    }
    long needed = Math.min(packetEnd, end);
    if (needed <= clearEnd || needed <= offset || files == null || state == State.IN_MEMORY) {
      return;
    }
    if (volume.isAbandoned()) {
      close();
    } else {
      stage(files, offset, needed, false);
      permit.leave();
    }
  }

  @Override
  public void finish(long sentEnd) {
    if (state != State.CLOSED && sentEnd > start) {
      long runBefore = plan == null ? 0 : plan.runAt(start);
      if (!isShort && sentEnd >= blockBytes) {
        readers.finishedBlock(
            requester.client.name(), runBefore + sentEnd - start, volume.nanoTime());
      } else {
        volume.runs.sent(
            requester,
            replica.getBlockId(),
            start,
            sentEnd - start,
            runBefore,
            fromDisk || !isShort);
      }
    }
    protectIfLeftEarly(sentEnd);
    close(sentEnd);
  }

  /** A high client that asked for a whole block, and left early, wanted only its start. */
  private void protectIfLeftEarly(long sentEnd) {
    boolean early = sentEnd < end && sentEnd - start <= 2 * readers.sizes.smallReadBytes;
    if (early && priority == Priority.HIGH && fromDisk && volume.scheduled != null) {
      volume.scheduled.protect(ServiceClass.HIGH_READ);
    }
  }

  @Override
  public void close() {
    close(aloneEnd);
  }

  private void close(long sentEnd) {
    if (state == State.CLOSED) {
      return;
    }
    long aloneBytes = state == State.ALONE ? Math.max(0, sentEnd - aloneEnd) : 0;
    state = State.CLOSED;
    clearEnd = Long.MAX_VALUE;
    try {
      permit.leave();
    } finally {
      if (stream != null) {
        stream.close(aloneBytes);
      }
      if (files != null) {
        files.close();
      }
    }
    SlowRead slow = permit.slow();
    if (slow != null) {
      readers.slowLog.add(slow, volume.disk.name(), replica.getBlockId(), start, end);
    }
  }

  /** Opens our files and stages the first range, which includes the checksums' header. */
  private void begin() throws IOException {
    boolean beforeReply = state == State.OPENING;
    state = State.BY_PERMIT;
    announce();
    // A long request may take its time, and the run that it continues is soon forgotten.
    plan();
    long from = IoSizes.pageStart(start);
    long openingNanos = volume.nanoTime();
    DescriptorShare.Use use = DescriptorShare.Use.ofRead(priority);
    BlockFiles opened =
        BlockFiles.open(replica, checksums, readers.sizes, readers.descriptors, use);
    files = opened;
    volume.ioStats.opened(volume.nanoTime() - openingNanos);
    if (LastChecksum.isMissing(replica)) {
      // With a permit, that read is not starved by the turns.
      permit.enter(permitClass(), blockBytes, 0);
      LastChecksum.load(replica);
    }
    stagedEnd = opened.cachedEnd(from, isShort ? end : from + ReadPlan.FIRST_BYTES);
    clearEnd = stagedEnd;
    if (stagedEnd >= (isShort ? end : from + PageSize.BYTES)) {
      readers.counters.count(Counter.CACHED_READS);
    } else if (beforeReply && BlockIdManager.isStripedBlockID(replica.getBlockId())) {
      // Its client asks for each of a stripe's blocks only when the one before has replied.
      if (!opened.isHeaderCached()) {
        permit.enter(permitClass(), 0, 0);
        reads.attempt(
            () -> permit.stageMeta(opened, from, Math.min(end, from + IoSizes.PIECE_BYTES)));
      }
    } else if (beforeReply && priority == Priority.HIGH && isFinalized() && goesUncached()) {
      state = State.UNCACHED;
      permit.enter(ServiceClass.HIGH_READ, start, end - start);
      reads.attempt(() -> permit.stageMeta(opened, from, end));
      return;
    } else {
      stage(opened, from, Math.min(end, start + 1), true);
    }
    permit.leave();
  }

  private void announce() {
    if (priority == Priority.HIGH && isFinalized()) {
      permit.open();
    }
  }

  private boolean isFinalized() {
    return replica.getState() == ReplicaState.FINALIZED;
  }

  /** A scan is faster through the page cache, where it is read ahead and need not be copied. */
  private boolean goesUncached() {
    long blockId = replica.getBlockId();
    return uncached.takes(blockId, start, end - start, volume.scheduled != null)
        && !volume.runs.isInRun(requester, blockId, start, end - start);
  }

  private ReadPlan plan() {
    if (plan == null) {
      long runBefore = isRepair ? blockBytes : runBefore();
      boolean inTurns = isRepair || priority == Priority.LOW;
      plan = new ReadPlan(start, end, blockBytes, readers.sizes.smallReadBytes, runBefore, inTurns);
    }
    return plan;
  }

  private long runBefore() {
    if (start > 0) {
      return volume.runs.sequentialBytes(requester, replica.getBlockId(), start);
    }
    return isShort ? 0 : readers.claimFinishedBlock(requester.client.name(), volume.nanoTime());
  }

  /** {@code missing} says that the page at {@code stagedEnd} has just been found uncached. */
  private void stage(BlockFiles files, long offset, long needed, boolean missing)
      throws IOException {
    ScheduledDisk disk = volume.scheduled;
    if (state == State.ALONE && stream != null) {
      boolean alone = stream.goesAlone(Math.max(0, offset - aloneEnd));
      aloneEnd = Math.max(aloneEnd, offset);
      clearEnd = needed + IoSizes.PIECE_BYTES;
      if (alone) {
        return;
      }
    }
    if (disk != null && !isShort && offset > start && disk.load().isOverrun()) {
      plan().hurry();
    }
    boolean inTurns = disk != null && (stream != null || plan().takesTurns(offset, needed));
    if (disk == null || (isUrgent() && !inTurns)) {
      stageByPermit(files, offset, needed, missing);
    } else if (readers.threads.mayWait()) {
      try {
        if (inTurns) {
          permit.leave();
          stageAsStream(disk, files, offset, needed);
        } else {
          stageByPermit(files, offset, needed, missing);
        }
      } finally {
        readers.threads.waited();
      }
    } else {
      readers.counters.count(Counter.UNSCHEDULED_READS, "left a read alone: few transfer threads");
      close();
    }
  }

  private void stageByPermit(BlockFiles files, long offset, long needed, boolean missing)
      throws IOException {
    long wanted = windowEnd(offset, needed, readers.sizes.smallReadBytes);
    if (priority == Priority.HIGH && isShort && volume.scheduled != null) {
      wanted = Math.max(wanted, plan().neighbourEnd());
    }
    if (!missing) {
      stagedEnd = files.cachedEnd(Math.max(stagedEnd, offset), wanted);
    }
    if (stagedEnd < needed) {
      count(Counter.SMALL_READS, volume.stagesWithPriority());
      long sendAtNanos = volume.nanoTime() + SEND_AFTER_NANOS;
      do {
        boolean last = wanted - stagedEnd < IoSizes.PIECE_BYTES * 3 / 2;
        long pieceEnd = last ? wanted : stagedEnd + IoSizes.PIECE_BYTES;
        permit.enter(permitClass(), stagedEnd, pieceEnd - stagedEnd);
        reads.attempt(() -> permit.stage(files, stagedEnd, pieceEnd));
        reads.report(pieceEnd - stagedEnd);
        stagedEnd = pieceEnd;
      } while (stagedEnd < needed || (stagedEnd < wanted && volume.nanoTime() - sendAtNanos < 0));
    }
    clearEnd = stagedEnd;
  }

  private void stageAsStream(ScheduledDisk disk, BlockFiles files, long offset, long wantedNow)
      throws IOException {
    long needed = wantedNow;
    ReadStream own = stream;
    if (state == State.ALONE && own != null) {
      // The kernel marks the first page of each window that it reads, and a reader that meets the
      // mark sets off the next window. If a turn has fetched that one's first page, no mark is set.
      stagedEnd = Math.min(end, own.readaheadEnd(offset));
      needed = Math.min(end, Math.max(needed, stagedEnd + 1));
    }
    long turnBytes = disk.look(DiskScheduler::turnBytes);
    long wanted = windowEnd(offset, needed, Math.min(turnBytes, readers.memory.shareBytes()));
    long cachedEnd = Math.max(offset, Math.max(stagedEnd, own == null ? 0 : own.stagedEnd()));
    if ((own == null || !own.isReading())
        && (cachedEnd < needed || cachedEnd - offset <= wanted - cachedEnd)) {
      cachedEnd = files.cachedEnd(cachedEnd, wanted);
    }
    if (own == null && cachedEnd >= needed && cachedEnd - offset > wanted - cachedEnd) {
      // So far it is all cached. Until half of that is sent, it is no business of the scheduler's.
      stagedEnd = cachedEnd;
      clearEnd = cachedEnd >= end ? end : Math.max(needed, cachedEnd - (wanted - offset) / 2);
      return;
    }
    if (own == null) {
      own = new ReadStream(disk, volume, readers, files, requester, isShort ? blockBytes : end);
      stream = own;
      count(null, false);
      // Only its first miss lets a request go alone: another stream may just be between blocks.
      if (!isShort && own.goesAlone(0)) {
        state = State.ALONE;
        aloneEnd = Math.max(offset, cachedEnd);
        clearEnd = Math.max(needed, aloneEnd);
        return;
      }
    }
    state = State.IN_TURNS;
    long askedNanos = volume.nanoTime();
    if (!own.follow(offset, cachedEnd, needed, wanted, client)) {
      close();
      return;
    }
    if (cachedEnd < needed) {
      volume.ledger.waited(requester, volume.nanoTime() - askedNanos);
    }
    if (isShort && cachedEnd < needed) {
      // The request ends with this range, and its turn with it: what it reads ahead must come now.
      own.awaitRestOfTurn();
    }
    stagedEnd = own.stagedEnd();
    clearEnd = isShort ? stagedEnd : Math.min(stagedEnd, needed + IoSizes.PIECE_BYTES);
  }

  private long windowEnd(long offset, long needed, long mostBytes) {
    long wanted = plan().end(offset, needed, mostBytes);
    return isShort ? wanted : Math.min(end, IoSizes.pageEnd(wanted));
  }

  /** A long series of high preads is a stream, and keeps to its tenant's share as one does. */
  private boolean isUrgent() {
    return priority == Priority.HIGH && (volume.scheduled == null || !plan().isPartOfLongSeries());
  }

  /** Only a read that may be all that its client wants is protected from the streams. */
  private ServiceClass permitClass() {
    if (isUrgent()) {
      return isShort || start > 0 ? ServiceClass.HIGH_READ : ServiceClass.HIGH_OPENING;
    }
    if (isShort) {
      return priority == Priority.LOW ? ServiceClass.LOW_WORK : ServiceClass.SMALL_READ;
    }
    if (stagedEnd - IoSizes.pageStart(start) >= ReadPlan.FIRST_BYTES) {
      return ServiceClass.LONGER_READ;
    }
    return start == 0 || priority == Priority.LOW
        ? ServiceClass.FIRST_READ
        : ServiceClass.SMALL_READ;
  }

  /** Notes a visit to the disk. A high read counts once, by its path, and any other as given. */
  private void count(@Nullable Counter unlessHigh, boolean realtime) {
    if (priority == Priority.HIGH && !fromDisk) {
      readers.counters.count(realtime ? Counter.KERNEL_READS : Counter.PLAIN_READS);
    } else if (priority != Priority.HIGH && unlessHigh != null) {
      readers.counters.count(unlessHigh);
    }
    fromDisk = true;
  }
}
