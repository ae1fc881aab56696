package dev.headway.datanode.shortcircuit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.read.Silence;
import dev.headway.datanode.read.TimedReads;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.NoDescriptorException;
import dev.headway.settings.Mode;
import dev.headway.settings.Ranking;
import dev.headway.status.Counter;
import dev.headway.threads.DaemonThreads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.ShortCircuitRegistry;
import org.jspecify.annotations.Nullable;

/**
 * The blocks whose descriptors clients got while that was in nobody's way. Once it is, their slots
 * in Hadoop's shared memory are marked as invalid, and a client asks anew before its next read.
 */
public final class Grants {
  private static final long SWEEP_MILLIS = 500;

  /** A look into the page cache takes time by the block's size, so a sweep may not get round. */
  private static final long MOST_SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Controls controls;
  private final Volumes volumes;
  private final IoSizes sizes;
  private final DescriptorShare descriptors;
  private final Counters counters;
  private final LongSupplier clock;
  private final DaemonThreads threads = new DaemonThreads("headway-grants");

  /** In the order of their next look. True if a client with the agent holds the block. */
  @GuardedBy("this")
  private final Map<ExtendedBlock, Boolean> held = new LinkedHashMap<>();

  @GuardedBy("this")
  private @Nullable ScheduledExecutorService sweeper;

  @GuardedBy("this")
  private boolean stopped;

  public Grants(
      Controls controls,
      Volumes volumes,
      IoSizes sizes,
      DescriptorShare descriptors,
      Counters counters,
      LongSupplier clock) {
    this.controls = controls;
    this.volumes = volumes;
    this.sizes = sizes;
    this.descriptors = descriptors;
    this.counters = counters;
    this.clock = clock;
  }

  /** Whether a stock client that streams this block by its descriptor is in someone's way. */
  public boolean wouldHarm(
      DataNode datanode, ExtendedBlock block, LocalReplica replica, ScheduledDisk disk)
      throws IOException {
    Tuning tuning = controls.tuning();
    boolean diskIsWanted =
        !tuning.rules.isEmpty() || tuning.ranking != Ranking.OFF || disk.load().isProtecting();
    return diskIsWanted
        && replica.getBytesOnDisk() > sizes.smallReadBytes
        && !datanode.getFSDataset().isCached(block.getBlockPoolId(), block.getBlockId())
        && !isInPageCache(replica);
  }

  /** Notes that a client is getting descriptors that are not marked as scheduled. */
  public synchronized void add(DataNode datanode, ExtendedBlock block, boolean toAgent) {
    if (stopped) {
      return;
    }
    held.merge(block, toAgent, Boolean::logicalOr);
    if (sweeper == null) {
      sweeper = Executors.newSingleThreadScheduledExecutor(threads);
      sweeper.scheduleWithFixedDelay(
          () -> sweep(datanode), SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** The client reads the checksums' header on receipt, and the turns would starve that read. */
  public void stageHeader(Volume volume, Requester requester, LocalReplica replica) {
    boolean high =
        requester.tag().priority() == Priority.HIGH
            && controls.tuning().claims.mayBeHigh(requester);
    Permit permit = new Permit(volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    if (high) {
      permit.open();
    }
    try (BlockFiles files =
        BlockFiles.open(
            replica,
            true,
            sizes,
            descriptors,
            DescriptorShare.Use.ofRead(requester.tag().priority()))) {
      if (!files.isHeaderCached()) {
        permit.waitsAtMost(Silence.GAP_NANOS);
        // The read that follows shows whether it is a short one, which must be protected.
        permit.enter(high ? ServiceClass.HIGH_READ : ServiceClass.FIRST_READ, 0, 0);
        TimedReads reads = new TimedReads(volume, true);
        reads.attempt(() -> permit.stageMeta(files, 0, 0));
        reads.report(0);
      }
    } catch (FileNotFoundException leftForHadoopToReport) {
      Counters.LOG.debug("The replica is gone", leftForHadoopToReport);
    } catch (IOException e) {
      counters.fault("could not stage a read", e);
    } finally {
      permit.leave();
    }
  }

  public synchronized void stop() {
    stopped = true;
    if (sweeper != null) {
      sweeper.shutdown();
    }
  }

  private void sweep(DataNode datanode) {
    long endNanos = clock.getAsLong() + MOST_SWEEP_NANOS;
    for (int left = size(); left > 0 && clock.getAsLong() - endNanos < 0; left--) {
      ExtendedBlock block;
      boolean toAgent;
      synchronized (this) {
        block = held.keySet().iterator().next();
        toAgent = Boolean.TRUE.equals(held.remove(block));
      }
      try {
        if (review(datanode, block, toAgent)) {
          add(datanode, block, toAgent);
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        counters.fault("could not review a short-circuit read", e);
      }
    }
  }

  private synchronized int size() {
    return held.size();
  }

  /** Revokes the block's descriptors if it is time. Returns whether it needs another look. */
  private boolean review(DataNode datanode, ExtendedBlock block, boolean toAgent)
      throws IOException {
    ShortCircuitRegistry registry = datanode.getShortCircuitRegistry();
    ExtendedBlockId id = ExtendedBlockId.fromExtendedBlock(block);
    Replica replica =
        registry.getClientNames(id).isEmpty() ? null : Volumes.replica(datanode, block);
    if (replica == null) {
      return false;
    }
    Volume volume = volumes.of(replica);
    if (volume == null || volume.scheduled == null) {
      return controls.mode() != Mode.ON;
    }
    // An agent's high reads would go unseen. It loses nothing, as it gets marked descriptors next.
    if (!toAgent && !wouldHarm(datanode, block, (LocalReplica) replica, volume.scheduled)) {
      return true;
    }
    registry.processBlockInvalidation(id);
    counters.count(Counter.REVOKED_DESCRIPTORS);
    return false;
  }

  private boolean isInPageCache(LocalReplica replica) throws IOException {
    DescriptorShare.Use use = DescriptorShare.Use.ofRead(Priority.NORMAL);
    try (BlockFiles files = BlockFiles.open(replica, false, sizes, descriptors, use)) {
      return files.cachedEnd(0, replica.getBytesOnDisk()) == replica.getBytesOnDisk();
    } catch (FileNotFoundException | NoDescriptorException cannotLook) {
      // A read through the DataNode would get no turns either.
      return true;
    }
  }
}
