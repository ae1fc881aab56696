package dev.headway.datanode.hooks;

import dev.headway.datanode.background.BlockWork;
import dev.headway.datanode.read.KeepAlive;
import dev.headway.datanode.volumes.Volumes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.jspecify.annotations.Nullable;

/**
 * What the agent calls before Hadoop reads a replica for a checksum or for its cache, which it then
 * finds in the page cache. No lock of Hadoop's is held here, and no fault of ours is thrown.
 */
public final class StagingHooks {
  /** Set while this thread is to pin a block that it has not yet opened. */
  private static final ThreadLocal<@Nullable Boolean> PINNING = new ThreadLocal<>();

  private interface Step {
    void take(BlockWork work) throws IOException;
  }

  private StagingHooks() {}

  /** Called once Hadoop has checked the token of a request for a block's checksum. */
  public static void checksumming(DataNode datanode, ExtendedBlock block) {
    stage(datanode, block, BlockWork::stageChecksums);
  }

  /** Called as a thread of Hadoop's cache begins and ends the pinning of one block. */
  public static void pinning(boolean begins) {
    PINNING.set(begins ? Boolean.TRUE : null);
  }

  /** Called before Hadoop opens a block, for whatever purpose. */
  public static void opening(DataNode datanode, ExtendedBlock block) {
    if (PINNING.get() != null) {
      PINNING.remove();
      stage(datanode, block, work -> work.read(true, (packet, endOffset) -> {}));
    }
  }

  static BlockWork workOn(Node node, LocalReplica replica) {
    return new BlockWork(
        node.readers,
        node.descriptors,
        new KeepAlive(node.keepAlives, node.clock, null),
        ErrandHooks.requester(node::admit),
        replica,
        node.volumes.serving(replica));
  }

  /** A replica may be deleted, and a thread be stopped, at any moment. Hadoop finds that out. */
  static void fail(Node node, String what, Throwable cause) {
    if (!(cause instanceof FileNotFoundException
        || cause instanceof NoSuchFileException
        || cause instanceof ClosedByInterruptException)) {
      node.counters.fault(what, cause);
    }
  }

  private static void stage(DataNode datanode, ExtendedBlock block, Step step) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return;
    }
    try {
      Replica replica = Volumes.replica(datanode, block);
      BlockWork work =
          replica instanceof LocalReplica ? workOn(node, (LocalReplica) replica) : null;
      if (work != null && work.isScheduled()) {
        step.take(work);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      fail(node, "could not stage a block for Hadoop", e);
    }
  }
}
