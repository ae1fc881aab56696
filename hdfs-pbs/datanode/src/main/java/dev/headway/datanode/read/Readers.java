package dev.headway.datanode.read;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.core.staging.StagingMemory;
import dev.headway.core.stream.FinishedBlocks;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.settings.Mode;
import java.util.function.Supplier;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.jspecify.annotations.Nullable;

/**
 * What the reads of one DataNode share: memory, threads, and the blocks that clients have finished.
 */
public final class Readers {
  final IoSizes sizes;
  final StagingMemory memory;
  final TransferThreads threads;
  final DescriptorShare descriptors;
  final Counters counters;
  final SlowLog slowLog;
  private final Supplier<Tuning> tuning;

  @GuardedBy("this")
  private final FinishedBlocks finishedBlocks = new FinishedBlocks();

  public Readers(
      IoSizes sizes,
      StagingMemory memory,
      TransferThreads threads,
      DescriptorShare descriptors,
      Counters counters,
      SlowLog slowLog,
      Supplier<Tuning> tuning) {
    this.sizes = sizes;
    this.memory = memory;
    this.threads = threads;
    this.descriptors = descriptors;
    this.counters = counters;
    this.slowLog = slowLog;
    this.tuning = tuning;
  }

  /** The steps of a read of a range within the replica; null if it is left to stock Hadoop. */
  public @Nullable Delivery plan(
      Volume volume,
      UncachedReads uncached,
      Requester requester,
      KeepAlive client,
      LocalReplica replica,
      long offset,
      long end,
      boolean checksums) {
    if (volume.mode == Mode.OBSERVE) {
      return new ObservedRead(this, volume, requester, replica, offset, end, checksums);
    }
    return volume.scheduled == null && requester.tag().priority() != Priority.HIGH
        ? null
        : new BlockRead(this, volume, uncached, requester, client, replica, offset, end, checksums);
  }

  Tuning tuning() {
    return tuning.get();
  }

  /** The run that a client carries into a new block. */
  synchronized long claimFinishedBlock(String client, long nowNanos) {
    return finishedBlocks.claim(client, nowNanos);
  }

  synchronized void finishedBlock(String client, long runBytes, long nowNanos) {
    finishedBlocks.add(client, runBytes, nowNanos);
  }
}
