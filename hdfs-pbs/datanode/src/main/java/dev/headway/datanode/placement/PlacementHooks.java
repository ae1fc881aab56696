package dev.headway.datanode.placement;

import dev.headway.datanode.Scheduling;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collections;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi.ScanInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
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
        scheduling.placementIsOff(
            Collections.singletonList("placement could not start: " + e.getMessage()));
      }
    }
  }

  /** Called before the DataNode registers with a NameNode, which has just told its release. */
  public static void registering(
      DataNode datanode, Object connection, InetSocketAddress address, NamespaceInfo namespace) {
    Placement placement = Internals.placementOf(datanode);
    if (placement != null) {
      placement.nameNodes.registering(
          connection,
          namespace.getBlockPoolID(),
          address.getHostString() + ":" + address.getPort(),
          namespace.getSoftwareVersion());
    }
  }

  /** Called when the DataNode no longer serves a NameNode. */
  public static void disconnected(DataNode datanode, Object connection) {
    Placement placement = Internals.placementOf(datanode);
    if (placement != null) {
      placement.nameNodes.disconnected(connection);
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
    return arrival.create(type -> dataset.createRbw(type, null, block, false));
  }

  /** The policy for a DataNode's list of volumes. For all but our blocks it is the given one. */
  public static VolumeChoosingPolicy<FsVolumeImpl> policy(
      VolumeChoosingPolicy<FsVolumeImpl> configured) {
    return Choice.before(configured);
  }

  /**
   * Whether Hadoop must pass over a difference that its directory scanner has noted. After false,
   * call {@link #left}.
   */
  public static boolean hidesFromScanner(DataNode datanode, String poolId, ScanInfo noted) {
    Placement placement = Internals.placementOf(datanode);
    if (placement == null) {
      return false;
    }
    ExtendedBlockId block = new ExtendedBlockId(noted.getBlockId(), poolId);
    if (!placement.changeovers.enterScan(block)) {
      return true;
    }
    try {
      if (!OldFiles.explain(placement.internals, block, noted)) {
        return false;
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      placement.scheduling.fault("left the old files of a moved block for the next scan", e);
    }
    placement.changeovers.leave(block);
    return true;
  }

  /** Called before Hadoop itself moves a block between volumes. Call {@link #left} afterwards. */
  public static void hadoopMoves(DataNode datanode, ExtendedBlock block) {
    Placement placement = Internals.placementOf(datanode);
    if (placement != null) {
      placement.changeovers.enterMove(ExtendedBlockId.fromExtendedBlock(block));
    }
  }

  /** Called when Hadoop's scanner or its move has done with a block. */
  public static void left(DataNode datanode, String poolId, long blockId) {
    Placement placement = Internals.placementOf(datanode);
    if (placement != null) {
      placement.changeovers.leave(new ExtendedBlockId(blockId, poolId));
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
