package dev.headway.datanode.placement;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.hadoop.hdfs.ExtendedBlockId;

/**
 * The blocks that a move has in two places, from its changeover until its old files are gone. Two
 * of Hadoop's tasks must not overlap that time, and the dataset's lock keeps neither out.
 *
 * <p>The directory scanner would take the old files for a duplicate, and if the replica has had a
 * new generation stamp since, it would set that stamp to 0. A move of Hadoop's own would replace
 * the replica that it began with, and so leave our copy for a later scan to find.
 */
public final class Changeovers {
  private static final long OUR_PATIENCE_NANOS = SECONDS.toNanos(1);

  /** Far below the five minutes for which the Mover waits for an answer. */
  private static final long THEIR_PATIENCE_NANOS = SECONDS.toNanos(30);

  @GuardedBy("this")
  private final Set<ExtendedBlockId> ours = new HashSet<>();

  /** A block is here once for each of Hadoop's tasks that is at work on it. */
  @GuardedBy("this")
  private final List<ExtendedBlockId> theirs = new ArrayList<>();

  private final LongSupplier clock;

  Changeovers(LongSupplier clock) {
    this.clock = clock;
  }

  /** False if Hadoop stays at work on the block. After true, call {@link #end}. */
  synchronized boolean begin(ExtendedBlockId block) {
    return awaitAbsence(theirs, block, OUR_PATIENCE_NANOS) && ours.add(block);
  }

  synchronized void end(ExtendedBlockId block) {
    ours.remove(block);
    notifyAll();
  }

  /** False if the scanner has to pass the block over. After true, call {@link #leave}. */
  synchronized boolean enterScan(ExtendedBlockId block) {
    return !ours.contains(block) && theirs.add(block);
  }

  /** Lets a changeover end before Hadoop moves the block. Call {@link #leave} afterwards. */
  public synchronized void enterMove(ExtendedBlockId block) {
    awaitAbsence(ours, block, THEIR_PATIENCE_NANOS);
    theirs.add(block);
  }

  public synchronized void leave(ExtendedBlockId block) {
    theirs.remove(block);
    notifyAll();
  }

  @GuardedBy("this")
  private boolean awaitAbsence(
      Collection<ExtendedBlockId> blocks, ExtendedBlockId block, long mostNanos) {
    long endNanos = clock.getAsLong() + mostNanos;
    try {
      while (blocks.contains(block) && endNanos - clock.getAsLong() > 0) {
        NANOSECONDS.timedWait(this, endNanos - clock.getAsLong());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !blocks.contains(block);
  }
}
