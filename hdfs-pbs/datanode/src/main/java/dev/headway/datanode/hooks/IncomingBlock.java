package dev.headway.datanode.hooks;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.write.Reception;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * One block that Hadoop is receiving, and the one place that orders the three parts which follow
 * it.
 *
 * <p>Before a flush come placement, the journal and the scheduler. Placement has to see each sync
 * that the client asked for, and the scheduler only those that the journal leaves to the disk.
 * After a step they come the other way round, so that the disk is given back first. A fault in one
 * part does not keep a step from the others.
 *
 * <p>Placement and the journal are known only as interfaces, which their own hooks supply. The
 * agent follows calls to tell whether a release of Hadoop has all that a feature uses, and one that
 * lacks what they need can still be scheduled.
 */
final class IncomingBlock {
  /** Placement's part, which measures how the block is written. */
  interface Measured {
    void flushing(boolean isSync);

    void closed();
  }

  /** The journal's part. */
  interface Journaled {
    /** Whether the journal has made an {@code hsync} durable, so that Hadoop need only flush. */
    boolean takesSync(OutputStream checksums);

    /** Called when Hadoop's own sync has succeeded. */
    void synced();

    /** {@code isWhole} if the last packet has come, and the files were closed without an error. */
    void closed(boolean isWhole);
  }

  /** Gives a block that Hadoop has opened its part; null if it has none. */
  interface Opener<P> {
    @Nullable P open(ExtendedBlock block, ReplicaInPipeline replica, DataChecksum checksum);
  }

  private interface Sync {
    Runnable before(Reception reception) throws IOException;
  }

  static final String PLACEMENT_FAULT = "could not measure a block";
  static final String JOURNAL_FAULT = "could not put a sync into the journal";

  private static final Runnable NOTHING = () -> {};

  private final Counters counters;
  private final @Nullable Measured measured;
  private final @Nullable Journaled journaled;
  private final @Nullable Reception scheduled;

  IncomingBlock(
      Counters counters,
      @Nullable Measured measured,
      @Nullable Journaled journaled,
      @Nullable Reception scheduled) {
    this.counters = counters;
    this.measured = measured;
    this.journaled = journaled;
    this.scheduled = scheduled;
  }

  boolean isInTurns() {
    return scheduled != null && scheduled.isInTurns();
  }

  void afterPacket() {
    tell(scheduled, Reception.FAULT, Reception::afterPacket);
  }

  /** Null if Hadoop need only flush. Otherwise it has to sync, and then call {@link #afterSync}. */
  @Nullable Runnable beforeFlush(boolean isSync, @Nullable OutputStream checksums) {
    tell(measured, PLACEMENT_FAULT, part -> part.flushing(isSync));
    return isSync && !isJournaled(checksums) ? awaitDisk(Reception::beforeSync) : null;
  }

  void afterSync(Runnable sync, boolean succeeded) {
    tell(sync, Reception.FAULT, Runnable::run);
    if (succeeded) {
      tell(journaled, JOURNAL_FAULT, Journaled::synced);
    }
  }

  /** A sync on closing is always an ordinary one. The result is for {@link #afterClose}. */
  @Nullable Runnable beforeClose(boolean isSync) {
    return isSync ? awaitDisk(Reception::beforeSync) : null;
  }

  /** Hadoop closes a block twice, from two threads. */
  void afterClose(@Nullable Runnable sync, boolean isWhole) {
    tell(sync, Reception.FAULT, Runnable::run);
    tell(scheduled, Reception.FAULT, Reception::close);
    tell(journaled, JOURNAL_FAULT, part -> part.closed(isWhole));
    tell(measured, PLACEMENT_FAULT, Measured::closed);
  }

  /** Returns when the block's move to its folder may be synced. The result ends that. */
  Runnable beforeFolderSync() {
    Runnable sync = awaitDisk(Reception::beforeFolderSync);
    return () -> tell(sync, Reception.FAULT, Runnable::run);
  }

  private boolean isJournaled(@Nullable OutputStream checksums) {
    try {
      return journaled != null && checksums != null && journaled.takesSync(checksums);
    } catch (RuntimeException | Error e) {
      counters.fault(JOURNAL_FAULT, e);
      return false;
    }
  }

  private Runnable awaitDisk(Sync sync) {
    try {
      return scheduled == null ? NOTHING : sync.before(scheduled);
    } catch (IOException | RuntimeException | Error e) {
      counters.fault(Reception.FAULT, e);
      return NOTHING;
    }
  }

  private <P> void tell(@Nullable P part, String fault, Consumer<P> step) {
    try {
      if (part != null) {
        step.accept(part);
      }
    } catch (RuntimeException | Error e) {
      counters.fault(fault, e);
    }
  }
}
