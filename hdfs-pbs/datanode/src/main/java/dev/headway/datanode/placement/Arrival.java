package dev.headway.datanode.placement;

import dev.headway.core.placement.Packing;
import dev.headway.core.placement.Writer;
import dev.headway.datanode.placement.Choice.Choosing;
import dev.headway.status.Counter;
import java.io.IOException;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaAlreadyExistsException;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.util.DiskChecker.DiskOutOfSpaceException;
import org.jspecify.annotations.Nullable;

/** One block from one client: it is placed, measured as it comes, and judged when it closes. */
public final class Arrival {
  private final Placement placement;
  private final ExtendedBlock block;
  private final Writer writer;
  private final boolean isLog;
  private final Packing packing = new Packing();
  private final long beganNanos;
  private boolean mayPlace;
  private long takenBytes;
  private boolean placedOnSsd;
  private @Nullable LocalReplica replica;
  private long measuredEnd;

  Arrival(
      Placement placement, ExtendedBlock block, Writer writer, boolean isLog, boolean mayPlace) {
    this.placement = placement;
    this.block = block;
    this.writer = writer;
    this.isLog = isLog;
    this.mayPlace = mayPlace;
    this.beganNanos = placement.scheduling.nanoTime();
  }

  /** True at most once: our own call to Hadoop comes through the same patch. */
  @SuppressWarnings("ReferenceEquality") // The receiver passes its very argument on.
  public boolean claim(ExtendedBlock created) {
    boolean claimed = mayPlace && created == block;
    mayPlace = false;
    return claimed;
  }

  /** Tries the SSD if the block belongs there, and then the best hard disk. */
  public @Nullable ReplicaHandler create(Choosing<ReplicaHandler> creation) {
    try {
      if (isLog || placement.isScattered(writer)) {
        ReplicaHandler onSsd = createOnSsd(creation);
        placement.scheduling.add(onSsd == null ? Counter.SSD_REFUSALS : Counter.SSD_BLOCKS, 1);
        if (onSsd != null) {
          return onSsd;
        }
      }
      return placement.tiers.choosesHardDisk()
          ? attempt(creation, placement.tiers.hardDiskFor(placement.mostBytes(block)))
          : null;
    } catch (IOException | RuntimeException | LinkageError e) {
      placement.scheduling.fault("could not place a block", e);
      return null;
    }
  }

  private @Nullable ReplicaHandler createOnSsd(Choosing<ReplicaHandler> creation)
      throws IOException {
    long mostBytes = placement.mostBytes(block);
    Choice ssd = placement.tiers.ssdFor(mostBytes);
    if (ssd == null || !placement.admit(mostBytes, placement.tiers.freeDiskBytes(), beganNanos)) {
      return null;
    }
    ReplicaHandler handler = attempt(creation, ssd);
    if (handler == null) {
      placement.withdraw(mostBytes, beganNanos);
      return null;
    }
    takenBytes = mostBytes;
    placedOnSsd = true;
    return handler;
  }

  private @Nullable ReplicaHandler attempt(Choosing<ReplicaHandler> creation, Choice choice) {
    try {
      return choice.applyTo(creation);
    } catch (DiskOutOfSpaceException | ReplicaAlreadyExistsException noFault) {
      return null;
    } catch (IOException e) {
      placement.scheduling.fault("could not create a block on the volume that it chose", e);
      return null;
    }
  }

  public synchronized void opened(ReplicaInPipeline opened) {
    if (!(opened instanceof LocalReplica)) {
      return;
    }
    LocalReplica local = (LocalReplica) opened;
    replica = local;
    measuredEnd = local.getNumBytes();
    if (placedOnSsd) {
      mark(local, Mark.PLACED);
    } else if (local.getVolume().getStorageType() == StorageType.SSD) {
      // An append or a recovery, perhaps of a block that was placed earlier.
      placedOnSsd = Mark.of(local.getBlockFile().toPath()) != Mark.NONE;
    }
  }

  public synchronized void flushing(boolean isSync) {
    LocalReplica open = replica;
    if (open != null) {
      long end = open.getNumBytes();
      packing.wrote(end - measuredEnd, placement.scheduling.nanoTime());
      if (placedOnSsd && end > measuredEnd) {
        placement.scheduling.add(Counter.SSD_BYTES, end - measuredEnd);
      }
      measuredEnd = Math.max(measuredEnd, end);
      if (isSync) {
        packing.endBurst();
      }
    }
  }

  public synchronized void close() {
    LocalReplica closed = replica;
    if (closed == null) {
      return;
    }
    replica = null;
    placement.learn(writer, packing);
    if (placedOnSsd) {
      placement.settleWear(takenBytes, beganNanos, packing.bytes());
      // A log is soon deleted, so moving it would be wasted.
      if (!isLog && packing.isBulky(placement.thresholdBytes)) {
        mark(closed, Mark.BULKY);
        placement.moves.addBulky(block.getBlockPoolId(), block.getBlockId());
      }
    }
  }

  private void mark(LocalReplica local, Mark mark) {
    try {
      mark.put(local.getBlockFile().toPath());
    } catch (IOException | RuntimeException e) {
      placement.tiers.refuse(local.getVolume());
      placement.scheduling.fault("could not mark a block, and places no more on that SSD", e);
    }
  }
}
