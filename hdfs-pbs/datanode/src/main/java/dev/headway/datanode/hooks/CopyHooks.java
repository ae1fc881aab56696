package dev.headway.datanode.hooks;

import dev.headway.datanode.background.BlockCopy;
import dev.headway.datanode.background.BlockWork;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/**
 * What the agent calls as the disk balancer or the Mover takes a replica to another volume of its
 * node. No lock of Hadoop's is held here. After a fault of ours, Hadoop copies as on stock.
 */
public final class CopyHooks {
  private static final String FAULT = "could not copy a block in turns";

  /** The copy that this thread is about to make. */
  private static final ThreadLocal<@Nullable BlockCopy> COPY = new ThreadLocal<>();

  private CopyHooks() {}

  /** Called before Hadoop copies the replica's checksums, and then its block. */
  public static void moving(FsVolumeSpi target, ReplicaInfo replica) {
    Node node = VolumeNodes.of(target);
    if (node == null || !(replica instanceof LocalReplica)) {
      return;
    }
    try {
      LocalReplica source = (LocalReplica) replica;
      BlockWork reading = StagingHooks.workOn(node, source);
      BlockCopy copy =
          new BlockCopy(
              node.descriptors,
              ErrandHooks.requester(node::admit),
              source,
              reading,
              target,
              node.volumes.serving(target));
      if (copy.isScheduled()) {
        reading.stageChecksums();
        COPY.set(copy);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      StagingHooks.fail(node, FAULT, e);
    }
  }

  /** Copies the block of the replica that is {@link #moving}; false if Hadoop has to. */
  public static boolean copy(LocalReplica source, URI destination) {
    BlockCopy copy = COPY.get();
    Node node = copy == null ? null : VolumeNodes.of(source.getVolume());
    if (copy == null || node == null) {
      return false;
    }
    try {
      return copy.to(new File(destination));
    } catch (IOException | RuntimeException | LinkageError e) {
      StagingHooks.fail(node, FAULT, e);
      return false;
    }
  }

  public static void moved() {
    COPY.remove();
  }
}
