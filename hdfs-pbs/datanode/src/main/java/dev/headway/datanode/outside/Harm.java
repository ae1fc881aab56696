package dev.headway.datanode.outside;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Judges whether outside I/O delays a disk's high reads. Neither slow reads alone nor other
 * programs' work alone is enough, and nor is one burst: they have to meet in several looks.
 */
final class Harm {
  /** Others keep a disk busy in a look if they take this part of its time. */
  private static final double BUSY = 0.2;

  private static final int REMEMBERED_LOOKS = 30;
  private static final int LEAST_SLOW_LOOKS = 3;

  /** One read in so many is the 95th percentile. */
  private static final int READS_PER_SLOW = 20;

  /** After so many looks in which others have let up, it is over. */
  static final int QUIET_LOOKS = 5;

  private static final class Look {
    final long reads;
    final long slowReads;

    Look(long reads, long slowReads) {
      this.reads = reads;
      this.slowReads = slowReads;
    }
  }

  /** Only the reads that met a busy disk. */
  private final Deque<Look> looks = new ArrayDeque<>();

  private int quietLooks = QUIET_LOOKS;

  /** {@code outsideShare} is the part of the disk's time that others took since the last look. */
  void look(double outsideShare, long highReads, long slowHighReads) {
    boolean busy = outsideShare >= BUSY;
    quietLooks = busy ? 0 : Math.min(QUIET_LOOKS, quietLooks + 1);
    looks.addLast(busy ? new Look(highReads, slowHighReads) : new Look(0, 0));
    if (looks.size() > REMEMBERED_LOOKS) {
      looks.removeFirst();
    }
  }

  boolean delaysReads() {
    return quietLooks < QUIET_LOOKS
        && looks.stream().filter(look -> look.slowReads > 0).count() >= LEAST_SLOW_LOOKS
        && looks.stream().mapToLong(look -> READS_PER_SLOW * look.slowReads - look.reads).sum()
            >= 0;
  }
}
