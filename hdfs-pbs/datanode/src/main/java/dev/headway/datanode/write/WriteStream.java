package dev.headway.datanode.write;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.Stream;
import dev.headway.core.TenantId;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.Budget;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.Transfer;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One writer's dirty blocks, oldest first, which its turns write out. Only the last can be open.
 * Every method but {@link #stepBytes} is called with the gate's lock held.
 */
final class WriteStream extends Stream<Transfer> {
  /** With a round on top, this stays under the 30 s after which the kernel's flusher steps in. */
  private static final long OLD_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Under the 300 ms at which the DataNode before this one logs a slow pipeline. */
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final int TURNS_AHEAD = 2;
  private static final int TURNS_AHEAD_ALONE = 4;
  private static final int FLUSH_ALLOWANCES = 4;

  private final Writeback disk;
  private final Requester requester;
  private final ClientName client;
  private final TenantId tenant;
  private final Deque<DirtyBlock> blocks = new ArrayDeque<>();
  private final Condition progress;
  private boolean due;
  private boolean aging;
  private boolean inBudget;
  private boolean pressed;
  private long dirtySinceNanos;
  private volatile long stepBytes;

  WriteStream(Writeback disk, Requester requester) {
    super(requester.tenant(), Direction.WRITE, requester.tag().priority() == Priority.LOW);
    this.disk = disk;
    this.requester = requester;
    this.client = requester.client;
    this.tenant = requester.tenant();
    this.progress = disk.gate.lock.newCondition();
  }

  boolean isLeftBy(Requester other) {
    return (blocks.isEmpty() || blocks.getLast().closed)
        && client.name().equals(other.client.name())
        && tenant.equals(other.tenant())
        && client.tag().priority() == other.tag().priority()
        && client.tag().kind() == other.tag().kind();
  }

  boolean isEmpty() {
    return blocks.isEmpty();
  }

  void add(DirtyBlock block) {
    // A writer of blocks that are shorter than a long step must be paced too.
    stepBytes = disk.sizes.chunkBytes;
    blocks.addLast(block);
  }

  List<DirtyBlock> removeAll() {
    List<DirtyBlock> all = new ArrayList<>(blocks);
    blocks.clear();
    updateBudget();
    return all;
  }

  /**
   * Reports new dirty pages, and pauses a writer that is too far ahead of its disk.
   *
   * @param slackBytes how much further than its allowance it may be
   */
  boolean pace(long slackBytes) {
    updateBudget();
    boolean inBulk = hasFullTurn();
    if (inBulk) {
      disk.gate.company.writesInBulk();
    }
    stepBytes = inBulk ? pieceBytes(disk.sizes.chunkBytes) : disk.sizes.chunkBytes;
    disk.gate.offer(this);
    if (client.tag().kind() == Tag.Kind.WAL || !isTooFarAhead(slackBytes)) {
      return true;
    }
    disk.counters.count(Counter.SLOWED_WRITES);
    return disk.gate.await(progress, () -> !isTooFarAhead(slackBytes), LONGEST_PAUSE_NANOS);
  }

  /** How much may be written before the next {@link #pace}. Sooner would give the disk no work. */
  long stepBytes() {
    return stepBytes;
  }

  /**
   * Writes a ranked job's block out in its turns, ahead of a sync, which would take it in pieces on
   * credit whatever the job's rank. Before the client could time out, the rank is set aside.
   */
  void drain(DirtyBlock block) {
    long rankNanos = disk.sizes.jobSyncNanos;
    long uncleanBytes = block.writtenEnd - block.cleanEnd;
    if (rankNanos == 0 || tenant.job().isEmpty() || uncleanBytes <= Sizes.PIECE_BYTES) {
      return;
    }
    BooleanSupplier done = makeDue(block);
    pressed = !disk.gate.await(progress, done, rankNanos);
    disk.gate.await(progress, done, rankNanos);
    pressed = false;
  }

  @Override
  public boolean isPressed() {
    return pressed;
  }

  /**
   * Takes over a block that its writer has closed; false if the caller must close its files.
   *
   * @param soon whether its descriptors are wanted back, so that it should not wait to grow old
   */
  boolean close(DirtyBlock block, boolean soon) {
    if (disk.gate.isStopped()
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
    due |= soon || disk.closedBlocks > Writeback.MOST_CLOSED_BLOCKS / 2;
    disk.gate.offer(this);
    return true;
  }

  /** Makes the stream due if it has been dirty for long, as idle and closed blocks are. */
  void age(long nowNanos) {
    updateBudget();
    if (blocks.isEmpty() || (dirtyBytes() == 0 && !blocks.getFirst().closed)) {
      aging = false;
    } else if (!aging) {
      aging = true;
      dirtySinceNanos = nowNanos;
    } else if (nowNanos - dirtySinceNanos >= OLD_NANOS) {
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
    due = true;
    disk.gate.offer(this);
    return () -> block.cleanEnd >= end || !blocks.contains(block);
  }

  /** Less than a least share is left to {@link #age}: a log would otherwise seek every second. */
  @Override
  public Demand demand() {
    if (due || hasFullTurn()) {
      return Demand.FULL;
    }
    return dirtyBytes() >= Budget.LEAST_SHARE_BYTES ? Demand.SOME : Demand.NONE;
  }

  private boolean hasFullTurn() {
    return dirtyBytes() >= Math.min(disk.sizes.turnBytes, disk.budget.shareBytes() / 2);
  }

  @Override
  public @Nullable Transfer nextChunk() {
    for (DirtyBlock block : blocks) {
      Transfer chunk = nextChunk(block);
      if (chunk != null) {
        return chunk;
      }
    }
    due = false;
    aging = false;
    return null;
  }

  private @Nullable Transfer nextChunk(DirtyBlock block) {
    long written = block.writtenEnd;
    long chunkBytes = disk.sizes.chunkBytes(disk.gate.quiet.holds());
    long limit = Math.max(block.dueEnd, written - written % chunkBytes);
    if (block.issuedEnd < limit) {
      long from = block.issuedEnd;
      block.issuedEnd = Sizes.chunkEnd(from, limit, pieceBytes(chunkBytes));
      return new Write(block, block.files.data, from, block.issuedEnd, false);
    }
    OpenFile meta = block.files.meta;
    if (!block.closed || block.allIssued || meta == null) {
      return null;
    }
    long from = block.metaIssuedEnd;
    block.metaIssuedEnd = Sizes.chunkEnd(from, Math.max(1, block.metaBytes), chunkBytes);
    block.allIssued = block.metaIssuedEnd >= block.metaBytes;
    return new Write(block, meta, from, block.metaIssuedEnd, block.allIssued);
  }

  /** How much to write out at once. Each write-out has a fixed cost in CPU time. */
  long pieceBytes(long usualBytes) {
    Gate gate = disk.gate;
    boolean alone = gate.quiet.holds() && gate.company.hasNoReader() && gate.streams() <= 1;
    return alone && disk.sizes.loneStreams ? Sizes.LONE_WRITE_BYTES : usualBytes;
  }

  /** Hundreds of files that are open but nearly idle must not shrink a busy writer's share. */
  private void updateBudget() {
    boolean busy = dirtyBytes() >= Budget.LEAST_SHARE_BYTES;
    if (busy && !inBudget) {
      disk.budget.join();
    } else if (!busy && inBudget) {
      disk.budget.leave();
    }
    inBudget = busy;
  }

  private long dirtyBytes() {
    long bytes = 0;
    for (DirtyBlock block : blocks) {
      bytes += block.dirtyBytes();
    }
    return bytes;
  }

  private boolean isTooFarAhead(long slackBytes) {
    int turns = disk.gate.streams() > 1 ? TURNS_AHEAD : TURNS_AHEAD_ALONE;
    long allowance = Math.min(turns * disk.sizes.turnBytes, disk.budget.shareBytes());
    // A memstore flush that is held up blocks puts, so it is the last to be slowed.
    int factor = client.tag().kind() == Tag.Kind.FLUSH ? FLUSH_ALLOWANCES : 1;
    return dirtyBytes() > factor * allowance + slackBytes;
  }

  private final class Write implements Transfer {
    private final DirtyBlock block;
    private final OpenFile file;
    private final long offset;
    private final long endOffset;
    private final boolean last;
    private boolean deleted;
    private long startedNanos;

    Write(DirtyBlock block, OpenFile file, long offset, long endOffset, boolean last) {
      this.block = block;
      this.file = file;
      this.offset = offset;
      this.endOffset = endOffset;
      this.last = last;
    }

    @Override
    public long bytes() {
      return endOffset - offset;
    }

    @Override
    public void start() throws IOException {
      startedNanos = System.nanoTime();
      // A closed block's checksums come late and are few, so they put no lone reader into turns.
      if (file == block.files.data) {
        disk.gate.company.writes();
      }
      deleted = block.files.data.isUnlinked();
      if (!deleted) {
        file.startWriteback(offset, bytes());
      }
    }

    @Override
    public void await() throws IOException {
      if (!deleted) {
        file.awaitWriteback(offset, bytes());
        disk.counters.add(Counter.TURN_WRITE_BYTES, bytes());
        // On stock, a slow disk shows in the time of Hadoop's writes, which the kernel throttles.
        block.ioStats.wrote(System.nanoTime() - startedNanos, bytes());
      }
    }

    @Override
    public Work asWork(long serviceNanos, long diskNanos) {
      return new Work(requester, true, deleted ? 0 : bytes(), serviceNanos, diskNanos);
    }

    @Override
    public void ended(@Nullable IOException failure) {
      boolean removed = false;
      disk.gate.lock.lock();
      try {
        if (file == block.files.data) {
          block.cleanedTo(endOffset);
        }
        if (last || deleted || failure != null) {
          removed = blocks.remove(block);
          block.letGo = true;
          disk.closedBlocks -= removed && block.closed ? 1 : 0;
        }
        progress.signalAll();
      } finally {
        disk.gate.lock.unlock();
      }
      if (failure == null && last) {
        block.dropRest();
      } else if (failure == null && file == block.files.data) {
        block.dropBehind(endOffset);
      }
      if (removed) {
        block.files.close();
        if (failure != null) {
          block.ioStats.failed(System.nanoTime() - startedNanos, failure);
          // Hadoop's own descriptor has not seen the error yet, so its next sync reports it.
          disk.counters.fault("could not write a block out", failure);
        }
      }
    }
  }
}
