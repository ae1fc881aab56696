package dev.headway.datanode;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The descriptors with which short reads have just found a disk's blocks in the page cache. Opening
 * them is most of what such a read costs us. Takes no lock.
 *
 * <p>They only ever answer that question again, and each sweep closes them. So a file that is
 * replaced meanwhile can cost a read its pass, but never a byte.
 */
final class HotBlocks {
  static final int MOST_BLOCKS = 64;

  private final AtomicReferenceArray<@Nullable Kept> slots =
      new AtomicReferenceArray<>(MOST_BLOCKS);
  private volatile boolean ended;

  /**
   * Whether a range is known to need no disk. False says nothing.
   *
   * @param replica Hadoop makes a new one whenever it changes or moves a finalized block
   */
  boolean isCached(Object replica, boolean checksums, long offset, long endOffset) {
    Kept kept = slots.get(slotOf(replica));
    try {
      return kept != null
          && kept.replica == replica
          && (kept.files.meta != null) == checksums
          && kept.files.cachedEnd(offset, endOffset) >= endOffset;
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  /** Takes the files over from the caller. */
  void keep(Object replica, BlockFiles files) {
    replace(slotOf(replica), new Kept(replica, files));
    if (ended) {
      sweep();
    }
  }

  /** Closes them all, so that a deleted block gives its space back. */
  void sweep() {
    for (int slot = 0; slot < MOST_BLOCKS; slot++) {
      replace(slot, null);
    }
  }

  /** Keeps nothing from now on. */
  void end() {
    ended = true;
    sweep();
  }

  private void replace(int slot, @Nullable Kept kept) {
    Kept former = slots.getAndSet(slot, kept);
    if (former != null) {
      former.files.close();
    }
  }

  private static int slotOf(Object replica) {
    return Math.floorMod(System.identityHashCode(replica), MOST_BLOCKS);
  }

  private static final class Kept {
    private final Object replica;
    private final BlockFiles files;

    Kept(Object replica, BlockFiles files) {
      this.replica = replica;
      this.files = files;
    }
  }
}
