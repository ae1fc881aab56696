package dev.headway.datanode.write;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.staging.StagedWrite;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Transfer;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One writer's dirty blocks, oldest first, which its turns write out. Only the last can be open.
 * Every method but {@link #stepBytes} is called with the disk's lock held.
 */
final class WriteStream extends StagedWrite {
  /** A writer reports this often, unless it has much dirty and its chunks are long. */
  private static final long STEP_BYTES = 256 << 10;

  private final Writeback disk;
  private final Requester requester;
  private final ClientName client;
  private final Deque<DirtyBlock> blocks = new ArrayDeque<>();
  private final DiskScheduler scheduler;
  private final ScheduledDisk.Wakeup progress;
  private volatile long stepBytes;

  WriteStream(Writeback disk, DiskScheduler scheduler, Requester requester) {
    super(serviceOf(requester), requester.tenant(), leadOf(requester.tag().kind()), disk.leads);
    this.disk = disk;
    this.scheduler = scheduler;
    this.requester = requester;
    this.client = requester.client;
    this.progress = disk.scheduled.newWakeup();
  }

  /** A high writer's syncs are high. Nobody waits for the rest of its pages. */
  private static ServiceClass serviceOf(Requester writer) {
    return writer.tag().priority() == Priority.LOW ? ServiceClass.LOW_WORK : ServiceClass.STREAM;
  }

  private static Lead leadOf(Tag.Kind kind) {
    return kind == Tag.Kind.WAL ? Lead.LOG : kind == Tag.Kind.FLUSH ? Lead.FLUSH : Lead.USUAL;
  }

  boolean isLeftBy(Requester other) {
    return (blocks.isEmpty() || blocks.getLast().closed)
        && client.name().equals(other.client.name())
        && tenant().equals(other.tenant())
        && client.tag().priority() == other.tag().priority()
        && client.tag().kind() == other.tag().kind();
  }

  boolean isEmpty() {
    return blocks.isEmpty();
  }

  void add(DirtyBlock block) {
    // A writer of blocks that are shorter than a long step must be paced too.
    stepBytes = STEP_BYTES;
    blocks.addLast(block);
  }

  List<DirtyBlock> removeAll() {
    List<DirtyBlock> all = new ArrayList<>(blocks);
    blocks.clear();
    countMemory();
    return all;
  }

  /**
   * Reports new dirty pages, and pauses a writer that is too far ahead of its disk.
   *
   * @param slackBytes how much further than its allowance it may be
   */
  boolean pace(long slackBytes) {
    countMemory();
    disk.scheduled.offer(this);
    long longStepBytes = Math.min(scheduler.chunkBytes(), disk.leads.mostBytes() / 4);
    stepBytes = isInHurry() ? Math.max(STEP_BYTES, longStepBytes) : STEP_BYTES;
    if (!isTooFarAhead(slackBytes)) {
      return true;
    }
    disk.counters.count(Counter.SLOWED_WRITES);
    return disk.scheduled.await(progress, () -> !isTooFarAhead(slackBytes), LONGEST_PAUSE_NANOS);
  }

  /** How much may be written before the next {@link #pace}. Sooner would give the disk no work. */
  long stepBytes() {
    return stepBytes;
  }

  /**
   * Writes a ranked job's block out in its turns, ahead of a sync, which would take it in pieces on
   * credit whatever the job's rank. It gives up long before the client could time out. The next
   * blocks go out as they fill, or the job would leave its turns to those behind it meanwhile.
   */
  void drain(DirtyBlock block) {
    long rankNanos = disk.jobSyncNanos.getAsLong();
    long uncleanBytes = block.writtenEnd - block.cleanEnd;
    if (rankNanos == 0 || tenant().job().isEmpty() || uncleanBytes <= IoSizes.PIECE_BYTES) {
      return;
    }
    expectSyncs();
    disk.scheduled.await(progress, makeDue(block), rankNanos);
  }

  /**
   * Takes over a block that its writer has closed; false if the caller must close its files.
   *
   * @param soon whether its descriptors are wanted back, so that it should not wait to grow old
   */
  boolean close(DirtyBlock block, boolean soon) {
    if (disk.scheduled.isStopped()
        || block.files.areRecalled()
        || disk.closedBlocks >= Writeback.MOST_CLOSED_BLOCKS) {
      blocks.remove(block);
    }
    if (!blocks.contains(block)) {
      return false;
    }
    block.closed = true;
    block.dueEnd = block.writtenEnd;
    disk.closedBlocks++;
    if (soon || (disk.closedBlocks > Writeback.MOST_CLOSED_BLOCKS / 2 && isInAnybodysWay())) {
      makeDue();
    }
    disk.scheduled.offer(this);
    return true;
  }

  /** Makes the stream due if it has been dirty for long, as idle and closed blocks are. */
  void age(long nowNanos) {
    countMemory();
    boolean hasAny = !blocks.isEmpty() && (dirtyBytes() > 0 || blocks.getFirst().closed);
    if (isOld(hasAny, nowNanos, disk.expiryNanos)) {
      makeDue(blocks.getLast());
    }
  }

  /** Makes a block's dirty pages due, and adds a test of whether they have been written out. */
  void hurry(long blockId, List<BooleanSupplier> writtenOut) {
    for (DirtyBlock block : blocks) {
      if (block.blockId == blockId) {
        writtenOut.add(makeDue(block));
      }
    }
  }

  /** Asks for a turn for a block's dirty pages. The result says whether they are written out. */
  private BooleanSupplier makeDue(DirtyBlock block) {
    long end = block.writtenEnd;
    block.dueEnd = end;
    makeDue();
    disk.scheduled.offer(this);
    return () -> block.cleanEnd >= end || !blocks.contains(block);
  }

  @Override
  protected @Nullable Transfer write(long chunkBytes) {
    for (DirtyBlock block : blocks) {
      Transfer chunk = nextChunk(block, chunkBytes);
      if (chunk != null) {
        return chunk;
      }
    }
    return null;
  }

  private @Nullable Transfer nextChunk(DirtyBlock block, long chunkBytes) {
    long written = block.writtenEnd;
    long limit =
        Math.max(block.dueEnd, written - written % Math.min(chunkBytes, IoSizes.PIECE_BYTES));
    if (block.issuedEnd < limit) {
      long from = block.issuedEnd;
      block.issuedEnd = Chunk.end(from, limit, chunkBytes);
      return new Write(block, block.files.data, from, block.issuedEnd, false);
    }
    if (!block.closed || block.allIssued) {
      return null;
    }
    // The last chunk lets go of the block. With no checksums, it has nothing to write.
    OpenFile meta = block.files.meta == null ? block.files.data : block.files.meta;
    long from = block.metaIssuedEnd;
    block.metaIssuedEnd = Chunk.end(from, Math.max(1, block.metaBytes), chunkBytes);
    block.allIssued = block.metaIssuedEnd >= block.metaBytes;
    return new Write(block, meta, from, block.metaIssuedEnd, block.allIssued);
  }

  @Override
  public long address() {
    DirtyBlock first = blocks.peekFirst();
    return first == null ? super.address() : first.files.addresses().addressOf(first.issuedEnd);
  }

  @Override
  protected long dirtyBytes() {
    long bytes = 0;
    for (DirtyBlock block : blocks) {
      bytes += block.dirtyBytes();
    }
    return bytes;
  }

  private final class Write extends Transfer {
    private final DirtyBlock block;
    private final OpenFile file;
    private final long offset;
    private final long endOffset;
    private final boolean last;
    private boolean deleted;
    private long startedNanos;

    Write(DirtyBlock block, OpenFile file, long offset, long endOffset, boolean last) {
      super(WriteStream.this, endOffset - offset);
      this.block = block;
      this.file = file;
      this.offset = offset;
      this.endOffset = endOffset;
      this.last = last;
    }

    /** A closed block's checksums come late and are few, so they put no lone reader into turns. */
    @Override
    public boolean isPrelude() {
      return last || file != block.files.data;
    }

    @Override
    public boolean isForeign() {
      return requester.isLocal();
    }

    @Override
    public void begin() throws IOException {
      startedNanos = disk.scheduled.nanoTime();
      deleted = block.files.data.isUnlinked();
      if (!deleted) {
        file.startWriteback(offset, bytes());
      }
    }

    @Override
    public void await() throws IOException {
      if (!deleted) {
        file.awaitWriteback(offset, bytes());
        block.files.locate(isPrelude() ? 0 : offset);
        disk.counters.add(Counter.TURN_WRITE_BYTES, bytes());
        // On stock, a slow disk shows in the time of Hadoop's writes, which the kernel throttles.
        block.ioStats.wrote(disk.scheduled.nanoTime() - startedNanos, bytes());
      }
    }

    @Override
    public Work asWork(long serviceNanos) {
      return new Work(requester, true, deleted ? 0 : bytes(), serviceNanos, diskNanos());
    }

    @Override
    public void ended(@Nullable IOException failure) {
      boolean removed = disk.scheduled.look(any -> settle(failure != null));
      if (failure == null && last) {
        block.dropRest();
      } else if (failure == null && !isPrelude()) {
        block.dropBehind(endOffset);
      }
      if (removed) {
        block.files.close();
        if (failure != null) {
          block.ioStats.failed(disk.scheduled.nanoTime() - startedNanos, failure);
          // Hadoop's own descriptor has not seen the error yet, so its next sync reports it.
          disk.counters.fault("could not write a block out", failure);
        }
      }
    }

    /** Returns whether the stream has now let go of the block. */
    private boolean settle(boolean failed) {
      if (!isPrelude()) {
        block.cleanedTo(endOffset);
      }
      progress.wake();
      if (!last && !deleted && !failed) {
        return false;
      }
      boolean removed = blocks.remove(block);
      block.letGo = true;
      disk.closedBlocks -= removed && block.closed ? 1 : 0;
      return removed;
    }
  }
}
