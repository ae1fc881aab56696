package dev.headway.datanode.write;

import dev.headway.core.staging.Leads;
import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.ScheduledDisk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The writers of one disk, and their blocks that are still dirty. The disk's lock guards it. */
public final class Writeback {
  /** Each costs two descriptors. Further closed blocks are left to the kernel's flusher. */
  static final int MOST_CLOSED_BLOCKS = 256;

  public final ScheduledDisk scheduled;
  final IoSizes sizes;
  final Leads leads;
  final Counters counters;

  /** How long the kernel's flusher leaves a file dirty. */
  final long expiryNanos;

  /** How long its rank may hold up a job's sync; 0 while jobs are not ranked. */
  final LongSupplier jobSyncNanos;

  int closedBlocks;

  private final List<WriteStream> streams = new ArrayList<>();

  public Writeback(
      ScheduledDisk scheduled,
      IoSizes sizes,
      StagingMemory memory,
      long expiryNanos,
      Counters counters,
      LongSupplier jobSyncNanos) {
    this.scheduled = scheduled;
    this.sizes = sizes;
    this.leads = scheduled.look(scheduler -> new Leads(scheduler, memory));
    this.expiryNanos = expiryNanos;
    this.jobSyncNanos = jobSyncNanos;
    this.counters = counters;
  }

  /**
   * Adds a block to the stream that its client has just left, or else to a new one. A writer thus
   * has one place in the round, however many of its blocks are still dirty.
   */
  WriteStream add(Requester requester, DirtyBlock block) {
    scheduled.expect(requester.tenant());
    return scheduled.look(
        scheduler -> {
          WriteStream stream =
              streams.stream().filter(left -> left.isLeftBy(requester)).findAny().orElse(null);
          if (stream == null) {
            stream = new WriteStream(this, scheduler, requester);
            streams.add(stream);
          }
          stream.add(block);
          return stream;
        });
  }

  /** Gives a turn to pages that have been dirty for long, and forgets streams that are done. */
  public void sweep() {
    scheduled.guarded(
        () -> {
          streams.forEach(stream -> stream.age(scheduled.nanoTime()));
          streams.removeIf(WriteStream::isEmpty);
        });
  }

  /** Asks for a turn for a block's dirty pages. The result, under the lock, says if it is over. */
  public BooleanSupplier hurry(long blockId) {
    List<BooleanSupplier> writtenOut = new ArrayList<>();
    scheduled.guarded(() -> streams.forEach(stream -> stream.hurry(blockId, writtenOut)));
    return () -> writtenOut.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  /** Leaves every dirty page to the kernel's flusher. */
  public void abandon() {
    List<DirtyBlock> blocks = new ArrayList<>();
    scheduled.guarded(
        () -> {
          streams.forEach(stream -> blocks.addAll(stream.removeAll()));
          streams.clear();
        });
    blocks.forEach(block -> block.files.close());
  }
}
