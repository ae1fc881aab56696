package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.placement.Arrival;
import dev.headway.datanode.placement.Choice;
import dev.headway.datanode.placement.Placement;
import dev.headway.datanode.placement.Scheduling;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.Objects;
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

/** What the agent calls for placement. After a fault, Hadoop places the block as on stock. */
public final class PlacementHooks {
  /**
   * The field that the agent adds. It is null, and nothing more is done, where placement is off.
   */
  public static final String STATE_FIELD = "headway$placement";

  private static final @Nullable Field STATE = stateField();

  private static final Object STARTING = new Object();

  /** The block whose receiver this thread is making. */
  private static final ThreadLocal<@Nullable Arrival> ARRIVING = new ThreadLocal<>();

  private PlacementHooks() {}

  /** Starts placement if it is turned on, when the DataNode has its first block pool. */
  public static void started(DataNode datanode) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return;
    }
    synchronized (STARTING) {
      try {
        if (placementOf(datanode) == null && Settings.PLACEMENT.in(node.conf::get)) {
          Scheduling scheduling =
              new Scheduling(
                  node.controls, node.volumes, node.descriptors, node.counters, node.clock);
          Placement placement =
              new Placement(datanode, node.conf::get, scheduling, node::placementIsOff);
          placement.start();
          node.measuring = (block, replica, checksum) -> measure(replica, node.counters);
          setPlacement(datanode, placement);
          Counters.LOG.info(
              "Headway places small and scattered blocks on this DataNode's [SSD] volumes.");
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        node.counters.fault("could not start placement", e);
        node.placementIsOff(
            Collections.singletonList("placement could not start: " + e.getMessage()));
      }
    }
  }

  /** Called before the DataNode registers with a NameNode, which has just told its release. */
  public static void registering(
      DataNode datanode, Object connection, InetSocketAddress address, NamespaceInfo namespace) {
    Placement placement = placementOf(datanode);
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
    Placement placement = placementOf(datanode);
    if (placement != null) {
      placement.nameNodes.disconnected(connection);
    }
  }

  /** Ends the moves. */
  public static void stopping(DataNode datanode) {
    Placement placement = placementOf(datanode);
    if (placement != null) {
      placement.stop();
    }
  }

  /** Called before Hadoop opens a block for writing. */
  public static void receiving(
      DataNode datanode, ExtendedBlock block, String clientName, boolean isPlain) {
    // An earlier block of this thread may have failed to open.
    ARRIVING.remove();
    Placement placement = placementOf(datanode);
    Node node = NodeHooks.node(datanode);
    // No name means a copy from another DataNode.
    if (placement != null && node != null && !clientName.isEmpty()) {
      // The write itself counts what is denied.
      Requester writer =
          node.tuning().claims.check(WriteHooks.asking(ClientName.parse(clientName)), denied -> {});
      ARRIVING.set(placement.arrival(block, writer, isPlain));
    }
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
    Placement placement = placementOf(datanode);
    return placement != null && placement.hidesFromScanner(poolId, noted);
  }

  /** Called before Hadoop itself moves a block between volumes. Call {@link #left} afterwards. */
  public static void hadoopMoves(DataNode datanode, ExtendedBlock block) {
    Placement placement = placementOf(datanode);
    if (placement != null) {
      placement.changeovers.enterMove(ExtendedBlockId.fromExtendedBlock(block));
    }
  }

  /** Called when Hadoop's scanner or its move has done with a block. */
  public static void left(DataNode datanode, String poolId, long blockId) {
    Placement placement = placementOf(datanode);
    if (placement != null) {
      placement.changeovers.leave(new ExtendedBlockId(blockId, poolId));
    }
  }

  private static IncomingBlock.@Nullable Measured measure(
      ReplicaInPipeline replica, Counters counters) {
    Arrival arrival = ARRIVING.get();
    if (arrival == null) {
      return null;
    }
    ARRIVING.remove();
    try {
      arrival.opened(replica);
    } catch (RuntimeException | LinkageError e) {
      counters.fault(IncomingBlock.PLACEMENT_FAULT, e);
      return null;
    }
    return new IncomingBlock.Measured() {
      @Override
      public void flushing(boolean isSync) {
        arrival.flushing(isSync);
      }

      @Override
      public void closed() {
        arrival.close();
      }
    };
  }

  private static void setPlacement(DataNode datanode, Placement placement) {
    try {
      Objects.requireNonNull(STATE).set(datanode, placement);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the field was made accessible", e);
    }
  }

  /** Null where placement is off. */
  private static @Nullable Placement placementOf(DataNode datanode) {
    try {
      return STATE == null ? null : (Placement) STATE.get(datanode);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the field was made accessible", e);
    }
  }

  private static @Nullable Field stateField() {
    for (Field field : DataNode.class.getDeclaredFields()) {
      if (field.getName().equals(STATE_FIELD)) {
        field.setAccessible(true);
        return field;
      }
    }
    return null;
  }
}
