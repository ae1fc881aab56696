package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.core.Pass;
import dev.headway.core.ReadWindow;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowRead;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Access;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.status.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * One read request, on the thread that serves it: sees to it that each packet is in the page cache
 * before Hadoop sends it. No pass is held between packets, when the thread may wait on its socket.
 */
final class BlockRead implements Delivery {
  /** On a busy disk, what has been staged is sent after this long, ahead of the rest. */
  private static final long SEND_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Readers readers;
  private final Volume volume;
  private final RawReads raw;
  private final Requester requester;
  private final Priority priority;
  private final LocalReplica replica;
  private final boolean checksums;
  private final Access access;
  private final KeepAlive client;
  private final TimedReads reads;
  private final long blockBytes;
  private final long start;
  private final long end;
  private final boolean isShort;
  private final boolean isRepair;

  /** Made on first use, which for a cached read is after its last byte has gone. */
  private @Nullable ReadWindow window;

  /** Set while Hadoop opens the files of a read that may not need ours. */
  private @Nullable FirstLook look;

  private @Nullable BlockFiles files;
  private @Nullable Staging staging;
  private @Nullable LoneRead lone;
  private long stagedEnd;

  /** Packets that end here or before need no thought. */
  private long clearEnd;

  /** Whether the page at {@code stagedEnd} has just been found missing from the cache. */
  private boolean knownMissing;

  /** Only a reply can be begun early, so Hadoop's own reads wait from their first packet on. */
  private boolean beginsAtFirstPacket = true;

  private boolean begun;
  private boolean rawWanted;
  private boolean pathCounted;
  private boolean closed;

  /** The range from {@code offset} to {@code end} must lie within the replica. */
  BlockRead(
      Readers readers,
      Volume volume,
      RawReads raw,
      Requester requester,
      KeepAlive client,
      LocalReplica replica,
      long offset,
      long end,
      boolean checksums) {
    this.readers = readers;
    this.volume = volume;
    this.raw = raw;
    this.requester = requester;
    this.priority = requester.tag().priority();
    this.replica = replica;
    this.checksums = checksums;
    long slowNanos = priority == Priority.HIGH ? readers.tuning().slowNanos : Long.MAX_VALUE;
    this.access = new Access(volume, requester, replica.getBlockId(), slowNanos);
    this.client = client;
    access.keeps(client);
    this.reads = new TimedReads(volume, checksums);
    this.blockBytes = replica.getBytesOnDisk();
    this.start = offset;
    this.end = end;
    this.isShort = end - start <= readers.sizes.smallReadBytes;
    if (priority != Priority.HIGH && start == 0 && !isShort) {
      access.servesStream();
    }
    // Repair reads all that it asks for, so it needs no trial as small reads.
    this.isRepair = !isShort && requester.isSystem();
  }

  @Override
  public boolean readsAhead() {
    return true;
  }

  @Override
  public void open() throws IOException {
    beginsAtFirstPacket = false;
    if (isShort && isFinalized() && !LastChecksum.isMissing(replica)) {
      look = new FirstLook(readers.sizes, blockBytes, start, end, checksums);
      announce();
    } else {
      begin();
    }
  }

  @Override
  public void openedChecksums(LengthInputStream meta) throws IOException {
    if (look != null && !look.findsChecksums(meta)) {
      begin();
    }
  }

  /** Opens our files and stages the first range, which includes the checksums' header. */
  private void begin() throws IOException {
    look = null;
    if (begun || closed) {
      return;
    }
    begun = true;
    announce();
    // A long request may take its time, and the run that it continues is soon forgotten.
    window();
    long from = Sizes.pageStart(start);
    long openingNanos = System.nanoTime();
    BlockFiles opened =
        BlockFiles.open(
            replica,
            checksums,
            readers.sizes,
            readers.descriptors,
            DescriptorShare.Use.ofRead(priority));
    files = opened;
    volume.ioStats.opened(System.nanoTime() - openingNanos);
    if (LastChecksum.isMissing(replica)) {
      // With a pass, that read is not starved by the turns.
      access.enter(passKind(), blockBytes, 0);
      LastChecksum.load(replica);
    }
    long needed = isShort ? end : from + Sizes.PAGE_BYTES;
    stagedEnd = opened.cachedEnd(from, isShort ? end : from + ReadWindow.FIRST_BYTES);
    if (stagedEnd >= needed) {
      readers.counters.count(Counter.CACHED_READS);
      clearEnd = stagedEnd;
    } else if (priority == Priority.HIGH && isFinalized() && goesRaw()) {
      rawWanted = true;
      access.enter(Pass.Kind.HIGH, start, end - start);
      reads.attempt(() -> opened.stageMeta(from, end));
      return;
    } else {
      knownMissing = true;
      stage(opened, from, Math.min(end, start + 1));
    }
    access.leave();
  }

  private void announce() {
    if (priority == Priority.HIGH && isFinalized()) {
      access.open();
    }
  }

  private boolean isFinalized() {
    return replica.getState() == ReplicaState.FINALIZED;
  }

  private ReadWindow window() {
    if (window == null) {
      long runBefore =
          isRepair
              ? blockBytes
              : readers.runBefore(requester.client.name(), replica.getBlockId(), start, isShort);
      boolean inTurns = isRepair || priority == Priority.LOW;
      window =
          new ReadWindow(start, end, blockBytes, readers.sizes.smallReadBytes, runBefore, inTurns);
    }
    return window;
  }

  private boolean goesRaw() {
    return raw.takes(replica.getBlockId(), start, end - start, volume.gate != null);
  }

  /** A raw read is made here, as it needs Hadoop's own descriptor. */
  @Override
  public InputStream opened(InputStream in, long offset, long endOffset, DataChecksum checksum)
      throws IOException {
    if (look != null && look.findsAll(in)) {
      look = null;
      readers.counters.count(Counter.CACHED_READS);
    } else if (!beginsAtFirstPacket) {
      begin();
    }
    InputStream source = in;
    if (rawWanted && files != null) {
      access.yieldToLastChunk();
      BlockFiles ours = files;
      source = reads.get(() -> raw.read(in, replica, ours, offset, endOffset, checksum));
      reads.report(endOffset - offset);
      if (source != in) {
        clearEnd = Long.MAX_VALUE;
      } else {
        stage(files, Sizes.pageStart(offset), end);
      }
    }
    access.leave();
    return source;
  }

  @Override
  public void beforePacket(long offset, long packetEnd) throws IOException {
    if (beginsAtFirstPacket) {
      beginsAtFirstPacket = false;
      begin();
    }
    long needed = Math.min(packetEnd, end);
    if (needed > clearEnd && needed > offset && files != null) {
      if (volume.isAbandoned()) {
        close();
        return;
      }
      if (lone != null && lone.goesOn(offset)) {
        clearEnd = needed + Sizes.PIECE_BYTES;
      } else {
        stage(files, offset, needed);
        access.leave();
      }
    }
  }

  @Override
  public void finish(long sentEnd) {
    if (!closed && sentEnd > start) {
      if (lone != null) {
        lone.book(sentEnd);
      }
      boolean blockEnd = !isShort && sentEnd >= blockBytes;
      readers.remember(
          requester.client.name(),
          replica.getBlockId(),
          sentEnd,
          window().runAt(sentEnd),
          blockEnd);
    }
    close();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    look = null;
    clearEnd = Long.MAX_VALUE;
    try {
      access.leave();
    } finally {
      if (staging != null) {
        staging.end();
      }
      if (lone != null) {
        lone.end();
      }
      if (files != null) {
        files.close();
      }
    }
    SlowRead slow = access.slow();
    if (slow != null) {
      readers.slowLog.add(slow, volume.disk.name(), replica.getBlockId(), start, end);
    }
  }

  private void stage(BlockFiles files, long offset, long needed) throws IOException {
    Gate gate = volume.gate;
    if (gate == null || priority == Priority.HIGH) {
      stageWithPasses(files, offset, needed, Sizes.PIECE_BYTES);
    } else if (readers.threads.mayWait()) {
      try {
        stageBehindOthers(gate, files, offset, needed);
      } finally {
        readers.threads.waited();
      }
    } else {
      readers.counters.count(Counter.UNSCHEDULED_READS, "left a read alone: few transfer threads");
      close();
    }
    knownMissing = false;
  }

  private void stageBehindOthers(Gate gate, BlockFiles files, long offset, long needed)
      throws IOException {
    if (isRepair && lone == null && gate.isFlooded()) {
      // Passes are few then, so each is as long as a small read may be.
      stageWithPasses(
          files, offset, needed, Math.max(Sizes.PIECE_BYTES, readers.sizes.smallReadBytes));
    } else if (staging != null || window().takesTurns(offset, needed)) {
      access.leave();
      stream(gate, files, offset, needed);
    } else {
      stageWithPasses(files, offset, needed, Sizes.PIECE_BYTES);
    }
  }

  private void stageWithPasses(BlockFiles files, long offset, long needed, long pieceBytes)
      throws IOException {
    long wanted = windowEnd(offset, needed, readers.sizes.smallReadBytes);
    if (priority == Priority.HIGH && isShort && volume.gate != null) {
      wanted = Math.max(wanted, window().neighbourEnd());
    }
    if (!knownMissing) {
      stagedEnd = files.cachedEnd(Math.max(stagedEnd, offset), wanted);
    }
    if (stagedEnd < needed) {
      countPath();
      long sendAtNanos = System.nanoTime() + SEND_AFTER_NANOS;
      do {
        boolean last = wanted - stagedEnd < pieceBytes * 3 / 2;
        long pieceEnd = last ? wanted : stagedEnd + pieceBytes;
        access.enter(passKind(), stagedEnd, pieceEnd - stagedEnd);
        reads.attempt(() -> files.stage(stagedEnd, pieceEnd, access.isInRun()));
        reads.report(pieceEnd - stagedEnd);
        stagedEnd = pieceEnd;
      } while (stagedEnd < needed || (stagedEnd < wanted && System.nanoTime() - sendAtNanos < 0));
    }
    clearEnd = stagedEnd;
  }

  /** Only its first miss lets a request go alone: another stream may just be between blocks. */
  private void stream(Gate gate, BlockFiles files, long offset, long needed) throws IOException {
    if (lone != null) {
      lone.end();
      lone = null;
      // The kernel marks the first page of each window that it reads, and a reader that meets the
      // mark sets off the next window. If a turn has fetched that one's first page, no mark is set.
      stagedEnd = Math.min(end, LoneRead.readaheadEnd(files, offset));
      stageInTurns(gate, files, offset, Math.min(end, Math.max(needed, stagedEnd + 1)));
      return;
    }
    if (staging == null && !isShort && files.cachedEnd(offset, needed) < needed) {
      lone = LoneRead.begin(readers, volume, gate, requester, Math.max(offset, stagedEnd));
    }
    if (lone == null) {
      stageInTurns(gate, files, offset, needed);
    }
  }

  private void stageInTurns(Gate gate, BlockFiles files, long offset, long needed)
      throws IOException {
    Staging stream = staging;
    if (stream == null) {
      stream =
          new Staging(gate, files, volume, client, readers, requester, isShort ? blockBytes : end);
      staging = stream;
    }
    long mostBytes = Math.min(readers.sizes.turnBytes, readers.budget.shareBytes());
    long wanted = windowEnd(offset, needed, mostBytes);
    long cachedEnd = Math.max(offset, Math.max(stagedEnd, stream.stagedEnd()));
    if (!stream.isReading() && (cachedEnd < needed || cachedEnd - offset <= wanted - cachedEnd)) {
      cachedEnd = files.cachedEnd(cachedEnd, wanted);
    }
    long askedNanos = System.nanoTime();
    if (!stream.follow(offset, cachedEnd, needed, wanted)) {
      close();
      return;
    }
    if (cachedEnd < needed) {
      volume.ledger.waited(requester, System.nanoTime() - askedNanos);
    }
    if (isShort && cachedEnd < needed) {
      // The request ends with this range, and its turn with it: what it reads ahead must come now.
      stream.awaitRestOfTurn();
    }
    stagedEnd = stream.stagedEnd();
    clearEnd = isShort ? stagedEnd : Math.min(stagedEnd, needed + Sizes.PIECE_BYTES);
  }

  private long windowEnd(long offset, long needed, long mostBytes) {
    long wanted = window().end(offset, needed, mostBytes);
    return isShort ? wanted : Math.min(end, Sizes.pageEnd(wanted));
  }

  private Pass.Kind passKind() {
    return priority == Priority.HIGH ? Pass.Kind.HIGH : Pass.Kind.SMALL;
  }

  private void countPath() {
    if (priority != Priority.HIGH) {
      readers.counters.count(Counter.SMALL_READS);
    } else if (!pathCounted) {
      pathCounted = true;
      readers.counters.count(volume.isKernelPath() ? Counter.KERNEL_READS : Counter.PLAIN_READS);
    }
  }
}
