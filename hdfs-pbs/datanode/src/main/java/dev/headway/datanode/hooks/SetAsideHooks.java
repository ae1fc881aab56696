package dev.headway.datanode.hooks;

import dev.headway.datanode.journal.store.SetAside;
import dev.headway.datanode.volumes.VolumeFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.jspecify.annotations.Nullable;

/** What the agent calls for replicas that a drain has set aside. */
public final class SetAsideHooks {
  /** Only an error's text reaches another DataNode, so these words are how that knows it. */
  private static final String REFUSAL = " may lack synced bytes, and is set aside in ";

  /** The last recovery that met a replica which is set aside. Each runs on one thread. */
  private static final ThreadLocal<@Nullable RecoveringBlock> REFUSED = new ThreadLocal<>();

  private SetAsideHooks() {}

  /**
   * Called when the DataNode has started on these volumes.
   *
   * @return those that have replicas set aside, for a DataNode in which the rest of Headway is off
   */
  public static Path[] started(DataNode datanode, List<StorageLocation> healthy) {
    List<Path> volumes = VolumeFolders.foldersOf(healthy);
    report(datanode, volumes);
    return volumes.stream().filter(SetAside::isOn).toArray(Path[]::new);
  }

  /**
   * Called when the DataNode is about to tell a block's recovery that it has no replica.
   *
   * @param atStart what {@link #started} returned
   * @throws IOException if it has one set aside. The recovery then goes on with the other nodes'
   *     replicas, or fails if there are none. Otherwise the NameNode would drop such a block from
   *     its file before anyone could bring the replica back
   */
  public static void lacksReplica(DataNode datanode, @Nullable Object atStart, ExtendedBlock block)
      throws IOException {
    Node node = NodeHooks.node(datanode);
    List<Path> volumes = VolumeFolders.servedBy(datanode.getFSDataset());
    // Any other disk may hang, and would hold up every recovery.
    if (node != null) {
      volumes.retainAll(node.setAside.volumes());
    } else {
      volumes.retainAll(Arrays.asList(atStart == null ? new Path[0] : (Path[]) atStart));
    }
    refuseIfSetAside(volumes, block);
  }

  static void refuseIfSetAside(Collection<Path> volumes, ExtendedBlock block) throws IOException {
    for (Path volume : volumes) {
      if (SetAside.on(volume)
          .has(block.getBlockPoolId(), block.getBlockId(), block.getGenerationStamp())) {
        throw new IOException(
            block + REFUSAL + volume.resolve(SetAside.NAME) + ": see headway drain --help");
      }
    }
  }

  /** Called on the DataNode that leads a recovery, when a location has answered with an error. */
  public static void locationFailed(RecoveringBlock recovery, Throwable error) {
    if (String.valueOf(error.getMessage()).contains(REFUSAL)) {
      REFUSED.set(recovery);
    }
  }

  /**
   * Called when a recovery has found no replica, and is about to have the block dropped. Hadoop
   * gives up instead only if every location has failed.
   *
   * @throws IOException if a location has one set aside. The NameNode then tries again later
   */
  @SuppressWarnings("ReferenceEquality") // An earlier try at the same block does not count.
  public static void droppingBlock(RecoveringBlock recovery) throws IOException {
    boolean isSetAside = REFUSED.get() == recovery;
    REFUSED.remove();
    if (isSetAside) {
      throw new IOException(
          recovery.getBlock() + " has only replicas that are set aside: see headway drain --help");
    }
  }

  static void report(DataNode datanode, List<Path> volumes) {
    Node node = NodeHooks.node(datanode);
    if (node != null) {
      node.setAside.lookAt(volumes);
    }
  }
}
