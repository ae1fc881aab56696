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
import java.util.function.Function;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** What the agent calls along a write. Nothing throws: after a fault, Hadoop writes as on stock. */
public final class WriteHooks {

  /** The token's identifier and the peer's address of the write that this thread is serving. */
  private static final ThreadLocal<@Nullable Function<ClientName, Requester>> REQUEST =
      new ThreadLocal<>();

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
    AckHooks.answered();
  }

  /**
   * Called when Hadoop has opened a block for writing.
   *
   * @return the write, for the other calls; null if it is left alone
   */
  public static @Nullable Object opened(
      DataNode datanode, String clientName, ReplicaInPipeline replica, boolean dropBehind) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return null;
    }
    try {
      node.descriptors.noteRequest();
      ClientName client = NodeHooks.client(node, clientName);
      Function<ClientName, Requester> request = REQUEST.get();
      Requester requester = request == null ? Requester.SYSTEM : node.admit(request.apply(client));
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
        return new State(node.counters, write);
      }
      return volume.mode == Mode.OBSERVE
          ? new State(node.counters, new ObservedWrite(volume.ledger, requester, local))
          : null;
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault(Reception.FAULT, e);
      return null;
    }
  }

  /** Called after each packet; may pause a writer that is too far ahead. */
  public static void received(@Nullable Object write, boolean wasLast) {
    State state = (State) write;
    if (state != null && !wasLast) {
      state.guard(state.write::afterPacket);
    }
  }

  /** Whether the block's pages are still written out in turns. */
  public static boolean isInTurns(@Nullable Object write) {
    return write != null && ((State) write).write.isInTurns();
  }

  /** Waits until a sync may go to the disk. The result is for {@link #synced}. */
  public static @Nullable Runnable syncing(@Nullable Object write, boolean isSync) {
    State state = isSync ? (State) write : null;
    if (state == null) {
      return null;
    }
    try {
      Runnable end = state.write.beforeSync();
      return () -> state.guard(end);
    } catch (IOException | RuntimeException | LinkageError e) {
      state.counters.fault(Reception.FAULT, e);
      return null;
    }
  }

  /** Ends a sync, whether or not it succeeded. */
  public static void synced(@Nullable Runnable sync) {
    if (sync != null) {
      sync.run();
    }
  }

  /** Called when Hadoop has closed the block, with the sync that was part of that, if any. */
  public static void closed(@Nullable Object write, @Nullable Runnable sync) {
    synced(sync);
    State state = (State) write;
    if (state != null) {
      state.guard(state.write::close);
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

  private static final class State {
    private final Counters counters;
    private final Reception write;

    State(Counters counters, Reception write) {
      this.counters = counters;
      this.write = write;
    }

    void guard(Runnable step) {
      try {
        step.run();
      } catch (RuntimeException | LinkageError e) {
        counters.fault(Reception.FAULT, e);
      }
    }
  }
}
