package dev.headway.datanode.placement;

import dev.headway.datanode.Scheduling;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeReference;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the agent calls for placement. After a fault, Hadoop places the block as on stock. */
public final class PlacementHooks {
  /**
   * The field that the agent adds. It is null, and nothing more is done, where placement is off.
   */
  public static final String STATE_FIELD = "headway$placement";

  static final String FAULT = "could not place a block";

  private static final Object STARTING = new Object();

  /** The block whose receiver this thread is making. */
  private static final ThreadLocal<@Nullable Arrival> ARRIVING = new ThreadLocal<>();

  /** The volume on which this thread is creating that block. */
  private static final ThreadLocal<@Nullable FsVolumeSpi> CHOSEN = new ThreadLocal<>();

  private PlacementHooks() {}

  /** Starts placement if it is turned on, when the DataNode has its first block pool. */
  public static void started(DataNode datanode) {
    Scheduling scheduling = Scheduling.of(datanode);
    if (scheduling == null) {
      return;
    }
    synchronized (STARTING) {
      try {
        if (Internals.placementOf(datanode) == null
            && Settings.PLACEMENT.in(scheduling.settings())) {
          Placement placement = new Placement(datanode, scheduling);
          placement.moves.start();
          Internals.setPlacement(datanode, placement);
          LoggerFactory.getLogger("dev.headway.datanode")
              .info("Headway places small and scattered blocks on this DataNode's [SSD] volumes.");
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        scheduling.fault("could not start placement", e);
      }
    }
  }

  /** Ends the moves. */
  public static void stopping(DataNode datanode) {
    Placement placement = Internals.placementOf(datanode);
    if (placement != null) {
      placement.moves.stop();
    }
  }

  /** Called before Hadoop opens a block for writing. Returns whether to call {@link #opened}. */
  public static boolean receiving(
      DataNode datanode, ExtendedBlock block, String clientName, boolean isPlain) {
    Placement placement = Internals.placementOf(datanode);
    if (placement == null) {
      return false;
    }
    ARRIVING.set(placement.arrival(block, clientName, isPlain));
    return true;
  }

  /** Creates a new block's replica; null leaves that, and any error, to Hadoop. */
  public static @Nullable ReplicaHandler create(
      FsDatasetSpi<?> dataset, StorageType asked, ExtendedBlock block) {
    Arrival arrival = ARRIVING.get();
    if (arrival == null || asked != StorageType.DISK || !arrival.claim(block)) {
      return null;
    }
    return arrival.create(
        volume -> {
          CHOSEN.set(volume);
          try {
            return dataset.createRbw(volume.getStorageType(), volume.getStorageID(), block, false);
          } finally {
            CHOSEN.remove();
          }
        });
  }

  /**
   * The volume for the block that this thread is creating; null leaves it to Hadoop's policy. That
   * is not asked otherwise, since a list of one would reset its round robin for all other blocks.
   */
  public static @Nullable FsVolumeReference chosen() {
    FsVolumeSpi chosen = CHOSEN.get();
    try {
      return chosen == null ? null : chosen.obtainReference();
    } catch (ClosedChannelException removedMeanwhile) {
      return null;
    }
  }

  /** Called when Hadoop has opened the block. The result is for the calls below. */
  public static @Nullable Object opened(ReplicaInPipeline replica) {
    Arrival arrival = ARRIVING.get();
    if (arrival != null) {
      ARRIVING.remove();
      arrival.opened(replica);
    }
    return arrival;
  }

  /** Called when a packet's data is in the file. */
  public static void flushing(Object arrival, boolean isSync) {
    ((Arrival) arrival).flushing(isSync);
  }

  /** Called, perhaps twice, when Hadoop has closed the block. */
  public static void closed(Object arrival) {
    ((Arrival) arrival).close();
  }
}
