package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.write.BlockWrite;
import dev.headway.datanode.write.ObservedWrite;
import dev.headway.datanode.write.Reception;
import dev.headway.settings.Mode;
import dev.headway.status.Counter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.datatransfer.PacketHeader;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/** What the agent calls along a write. Nothing throws: after a fault, Hadoop writes as on stock. */
public final class WriteHooks {

  /** The token's identifier and the peer's address of the write that this thread is serving. */
  private static final ThreadLocal<@Nullable Function<ClientName, Requester>> REQUEST =
      new ThreadLocal<>();

  /** The block that this thread has just closed, and may go on to finalize. */
  private static final ThreadLocal<@Nullable IncomingBlock> CLOSED = new ThreadLocal<>();

  private WriteHooks() {}

  /** Notes what only the request knows about a writer. */
  public static void requested(Token<?> token, String address) {
    byte[] tokenId = token.getIdentifier();
    REQUEST.set(client -> new Requester(client, tokenId, address));
  }

  /** The writer that this thread is serving, with all that it claims. */
  static Requester asking(ClientName client) {
    Function<ClientName, Requester> request = REQUEST.get();
    return request == null ? Requester.SYSTEM : request.apply(client);
  }

  /** Ends what {@link #requested} began. */
  public static void answered() {
    REQUEST.remove();
    CLOSED.remove();
    AckHooks.answered();
  }

  /**
   * Called when Hadoop has opened a block for writing.
   *
   * @return the write, for the other calls; null if it is left alone
   */
  public static @Nullable Object opened(
      DataNode datanode,
      String clientName,
      ExtendedBlock block,
      ReplicaInPipeline replica,
      DataChecksum checksum,
      boolean dropBehind) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return null;
    }
    Reception scheduled = schedule(node, datanode, clientName, replica, dropBehind);
    IncomingBlock.Journaled journaled = node.journaling.open(block, replica, checksum);
    IncomingBlock.Measured measured = node.measuring.open(block, replica, checksum);
    return scheduled == null && journaled == null && measured == null
        ? null
        : new IncomingBlock(node.counters, measured, journaled, scheduled);
  }

  /** Called after each packet; may pause a writer that is too far ahead. */
  public static void received(@Nullable Object write, boolean wasLast) {
    if (write != null && !wasLast) {
      ((IncomingBlock) write).afterPacket();
    }
  }

  /** Whether the block's pages are still written out in turns. */
  public static boolean isInTurns(@Nullable Object write) {
    return write != null && ((IncomingBlock) write).isInTurns();
  }

  /**
   * Called before Hadoop flushes or syncs, and returns when a sync may go to the disk.
   *
   * @return null if Hadoop need only flush; otherwise what to give {@link #synced}
   */
  public static @Nullable Runnable flushing(
      Object write, boolean isSync, @Nullable OutputStream checksums) {
    return ((IncomingBlock) write).beforeFlush(isSync, checksums);
  }

  /** Ends a sync, whether or not it succeeded. */
  public static void synced(Object write, Runnable sync, boolean succeeded) {
    ((IncomingBlock) write).afterSync(sync, succeeded);
  }

  /**
   * Called before Hadoop closes the block, which may sync it. The result is for {@link #closed}.
   */
  public static @Nullable Runnable closing(@Nullable Object write, boolean isSync) {
    return write == null ? null : ((IncomingBlock) write).beforeClose(isSync);
  }

  /** Called when Hadoop has closed the block, with the header of the last packet that came. */
  public static void closed(
      @Nullable Object write,
      @Nullable Runnable sync,
      @Nullable PacketHeader last,
      boolean succeeded) {
    if (write != null) {
      ((IncomingBlock) write)
          .afterClose(sync, succeeded && last != null && last.isLastPacketInBlock());
    }
    CLOSED.set((IncomingBlock) write);
  }

  /** Called before Hadoop moves a closed block to its folder. The result, if any, ends that. */
  public static @Nullable Runnable finalizing(boolean syncsFolders) {
    IncomingBlock block = CLOSED.get();
    CLOSED.remove();
    return block != null && syncsFolders ? block.beforeFolderSync() : null;
  }

  private static @Nullable Reception schedule(
      Node node,
      DataNode datanode,
      String clientName,
      ReplicaInPipeline replica,
      boolean dropBehind) {
    try {
      node.descriptors.noteRequest();
      ClientName client = NodeHooks.client(node, clientName);
      Function<ClientName, Requester> request = REQUEST.get();
      Requester requester =
          request == null ? ErrandHooks.requester(node::admit) : node.admit(request.apply(client));
      count(node.counters, requester.tag());
      ServedVolume served = node.volumes.serving(replica);
      if (served == null) {
        return null;
      }
      Volume volume = served.volume;
      LocalReplica local = (LocalReplica) replica;
      if (served.writeback != null) {
        BlockWrite write =
            new BlockWrite(
                node.descriptors, volume, served.writeback, requester, local, dropBehind);
        if (request != null && datanode.getPeerMetrics() != null) {
          AckHooks.opened(write);
        }
        return write;
      }
      return volume.mode == Mode.OBSERVE ? new ObservedWrite(volume, requester, local) : null;
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault(Reception.FAULT, e);
      return null;
    }
  }

  private static void count(Counters counters, Tag tag) {
    counters.count(Counter.writes(tag.priority()));
    if (tag.kind() == Tag.Kind.WAL) {
      counters.count(Counter.WAL_WRITES);
    } else if (tag.kind() == Tag.Kind.FLUSH) {
      counters.count(Counter.FLUSH_WRITES);
    }
  }
}
