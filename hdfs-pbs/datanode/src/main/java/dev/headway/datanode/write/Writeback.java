package dev.headway.datanode.write;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.Budget;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The writers of one disk, and their blocks that are still dirty. Guarded by the gate's lock. */
public final class Writeback {
  /** Each costs two descriptors. Further closed blocks are left to the kernel's flusher. */
  static final int MOST_CLOSED_BLOCKS = 256;

  public final Gate gate;
  final Sizes sizes;
  final Budget budget;
  final Counters counters;
  int closedBlocks;

  private final List<WriteStream> streams = new ArrayList<>();

  public Writeback(Gate gate, Sizes sizes, Budget budget, Counters counters) {
    this.gate = gate;
    this.sizes = sizes;
    this.budget = budget;
    this.counters = counters;
  }

  /**
   * Adds a block to the stream that its client has just left, or else to a new one. A writer thus
   * has one place in the round, however many of its blocks are still dirty.
   */
  WriteStream add(Requester requester, DirtyBlock block) {
    return gate.lockedGet(
        () -> {
          WriteStream stream =
              streams.stream().filter(left -> left.isLeftBy(requester)).findAny().orElse(null);
          if (stream == null) {
            stream = new WriteStream(this, requester);
            streams.add(stream);
          }
          stream.add(block);
          return stream;
        });
  }

  /** Gives a turn to pages that have been dirty for long, and forgets streams that are done. */
  public void sweep(long nowNanos) {
    gate.locked(
        () -> {
          streams.forEach(stream -> stream.age(nowNanos));
          streams.removeIf(WriteStream::isEmpty);
        });
  }

  /** Asks for a turn for a block's dirty pages. The result, under the lock, says if it is over. */
  public BooleanSupplier hurry(long blockId) {
    List<BooleanSupplier> writtenOut = new ArrayList<>();
    gate.locked(() -> streams.forEach(stream -> stream.hurry(blockId, writtenOut)));
    return () -> writtenOut.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  /** Leaves every dirty page to the kernel's flusher. */
  public void abandon() {
    List<DirtyBlock> blocks = new ArrayList<>();
    gate.locked(
        () -> {
          streams.forEach(stream -> blocks.addAll(stream.removeAll()));
          streams.clear();
        });
    blocks.forEach(block -> block.files.close());
  }
}
