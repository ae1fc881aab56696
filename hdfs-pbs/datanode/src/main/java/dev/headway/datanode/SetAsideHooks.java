package dev.headway.datanode;

import dev.headway.journal.SetAside;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;

/** What the agent calls for replicas that a drain has set aside. */
public final class SetAsideHooks {
  private SetAsideHooks() {}

  /** Called when the DataNode has started on these volumes. */
  public static void started(DataNode datanode, List<StorageLocation> healthy) {
    report(datanode, ReplayHooks.foldersOf(healthy));
  }

  /**
   * Called when the DataNode is about to tell a block's recovery that it has no replica.
   *
   * @throws IOException if it has one set aside. The recovery then goes on with the other nodes'
   *     replicas, or fails if there are none. Otherwise the NameNode would drop such a block from
   *     its file before anyone could bring the replica back
   */
  public static void lacksReplica(DataNode datanode, ExtendedBlock block) throws IOException {
    for (Path volume : ReplayHooks.servedBy(datanode)) {
      if (SetAside.isOn(volume)
          && SetAside.on(volume)
              .has(block.getBlockPoolId(), block.getBlockId(), block.getGenerationStamp())) {
        throw new IOException(
            block
                + " may lack synced bytes, and is set aside in "
                + volume.resolve(SetAside.NAME)
                + ": see headway drain --help");
      }
    }
  }

  static void report(DataNode datanode, List<Path> volumes) {
    Node node = NodeHooks.node(datanode);
    if (node != null) {
      node.setAside.lookAt(volumes);
    }
  }
}
