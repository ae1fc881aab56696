package dev.headway.datanode.read;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.core.StreamHistory;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Budget;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.settings.Mode;
import java.util.function.Supplier;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.jspecify.annotations.Nullable;

/** What the reads of one DataNode share: memory, threads, and where each client's stream was. */
public final class Readers {
  final Sizes sizes;
  final Budget budget;
  final TransferThreads threads;
  final DescriptorShare descriptors;
  final Counters counters;
  final SlowLog slowLog;
  private final Supplier<Tuning> tuning;

  @GuardedBy("this")
  private final StreamHistory history = new StreamHistory();

  public Readers(
      Sizes sizes,
      Budget budget,
      TransferThreads threads,
      DescriptorShare descriptors,
      Counters counters,
      SlowLog slowLog,
      Supplier<Tuning> tuning) {
    this.sizes = sizes;
    this.budget = budget;
    this.threads = threads;
    this.descriptors = descriptors;
    this.counters = counters;
    this.slowLog = slowLog;
    this.tuning = tuning;
  }

  /** The steps of a read of a range within the replica; null if it is left to stock Hadoop. */
  public @Nullable Delivery plan(
      Volume volume,
      RawReads raw,
      Requester requester,
      KeepAlive client,
      LocalReplica replica,
      long offset,
      long end,
      boolean checksums) {
    if (volume.mode == Mode.OBSERVE) {
      return new ObservedRead(this, volume, requester, replica, offset, end, checksums);
    }
    return volume.gate == null && requester.tag().priority() != Priority.HIGH
        ? null
        : new BlockRead(this, volume, raw, requester, client, replica, offset, end, checksums);
  }

  Tuning tuning() {
    return tuning.get();
  }

  /** How many bytes a request's stream has read in sequence before it. */
  synchronized long runBefore(String client, long blockId, long offset, boolean isShort) {
    return offset > 0
        ? history.claimRun(client, blockId, offset, System.nanoTime())
        : isShort ? 0 : history.claimBlockEnd(client, System.nanoTime());
  }

  synchronized void remember(
      String client, long blockId, long endOffset, long runBytes, boolean blockEnd) {
    if (blockEnd) {
      history.rememberBlockEnd(client, runBytes, System.nanoTime());
    } else {
      history.rememberRun(client, blockId, endOffset, runBytes, System.nanoTime());
    }
  }
}
