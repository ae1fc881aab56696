package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.hooks.ShortCircuit;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.shortcircuit.Refusals;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.ShortCircuitRegistry.RegisteredShm;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets descriptors for short-circuit reads, which would go round the scheduler.
 *
 * <p>A refusal has the status of a bad token. It is the only one after which a stock client frees
 * its slot of shared memory, logs no warning, and goes on asking for the node's other blocks.
 */
public final class DescriptorHooks {
  /** The field in which Hadoop keeps the name of the client that has a segment of shared memory. */
  public static final String CLIENT_FIELD = "clientName";

  private static final String CLIENT = "short-circuit";
  private static final String REFUSAL =
      ": the token is good, but Headway has this read take turns with others, so it goes through"
          + " the DataNode. For short-circuit reads, give the client Headway's agent, or list its"
          + " user in "
          + Settings.ACL_SHORT_CIRCUIT.key();

  /** Who sent the request that this thread serves. Clients with no shared memory count as one. */
  private static final ThreadLocal<String> ASKER = ThreadLocal.withInitial(() -> "");

  private DescriptorHooks() {}

  /** Called with the segment of shared memory in which the request has its slot. */
  public static void registered(@Nullable Object segment) throws ReflectiveOperationException {
    Field name = RegisteredShm.class.getDeclaredField(CLIENT_FIELD);
    name.setAccessible(true);
    ASKER.set(String.valueOf(name.get(segment)));
  }

  /**
   * Called when Hadoop has checked the token. Returns whether the client must keep to cached data.
   * Throws only a refusal, which is for {@link #answered}.
   */
  public static boolean requested(
      DataNode datanode, ExtendedBlock block, Token<?> token, int flags) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return false;
    }
    try {
      Requester requester = requester(datanode, token, flags);
      Replica replica = Volumes.replica(datanode, block);
      if (replica == null) {
        return false;
      }
      Volume volume = node.volumes.of(replica);
      if (node.tuning().claims.mayGoRound(requester)) {
        if (volume != null) {
          node.marks.wentRound(requester);
        }
        return false;
      }
      boolean hasAgent = (flags & ShortCircuit.CACHED_ONLY) != 0;
      if (volume == null || volume.scheduled == null) {
        if (node.controls.mode() != Mode.ON) {
          node.grants.add(datanode, block, hasAgent);
        }
        return false;
      }
      if (hasAgent) {
        node.grants.stageHeader(volume, requester, (LocalReplica) replica);
        return true;
      }
      if (!refusesStockClient(node, datanode, block, (LocalReplica) replica, volume.scheduled)) {
        return false;
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault("could not check a short-circuit read", e);
      return false;
    }
    node.counters.count(Counter.REFUSED_DESCRIPTORS);
    throw new Refused();
  }

  /**
   * Ends a request, and sends its refusal now that Hadoop has let go of the slot. Returns what is
   * left to throw.
   */
  public static @Nullable RuntimeException answered(
      @Nullable RuntimeException thrown, OutputStream socket) throws IOException {
    ASKER.remove();
    if (!(thrown instanceof Refused)) {
      return thrown;
    }
    BlockOpResponseProto.newBuilder()
        .setStatus(DataTransferProtos.Status.ERROR_ACCESS_TOKEN)
        .setMessage(REFUSAL)
        .build()
        .writeDelimitedTo(socket);
    socket.flush();
    return null;
  }

  /** Called with the block's and the {@code .meta} file's descriptors, before they are sent. */
  public static void granted(boolean cachedOnly, FileInputStream @Nullable [] files)
      throws IOException {
    if (cachedOnly && files != null) {
      ShortCircuit.markScheduled(files[1]);
    }
  }

  private static boolean refusesStockClient(
      Node node, DataNode datanode, ExtendedBlock block, LocalReplica replica, ScheduledDisk disk)
      throws IOException {
    if (node.grants.wouldHarm(datanode, block, replica, disk)) {
      Refusals.Verdict verdict = node.refusals.judge(ASKER.get(), block.getBlockId());
      // A client with short reads keeps its descriptors: it would only get them again.
      if (verdict != Refusals.Verdict.ASKED_AGAIN) {
        return verdict == Refusals.Verdict.REFUSE;
      }
    }
    node.grants.add(datanode, block, false);
    return false;
  }

  private static Requester requester(DataNode datanode, Token<?> token, int flags) {
    Tag tag = (flags & ShortCircuit.HIGH) == 0 ? Tag.NONE : Tag.NONE.withPriority(Priority.HIGH);
    ClientName client = ClientName.parse(ClientName.onTheWire(CLIENT, tag));
    return new Requester(client, token.getIdentifier(), Requester.localAddress(datanode));
  }

  /** Unchecked, so that it passes Hadoop's own ways to refuse. */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refused() {
      super(null, null, false, false);
    }
  }
}
