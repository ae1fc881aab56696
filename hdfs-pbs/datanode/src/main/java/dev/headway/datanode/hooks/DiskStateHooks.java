package dev.headway.datanode.hooks;

import dev.headway.client.Priority;
import dev.headway.client.internal.replicas.DiskState;
import dev.headway.client.internal.replicas.Offer;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.slow.StateReply;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.status.Counter;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.jspecify.annotations.Nullable;

/**
 * Answers a read's {@link Offer}: tells it the state of its disk, and declines it if that is bad.
 */
public final class DiskStateHooks {
  /** The request that this thread is serving, if it has an offer. */
  private static final ThreadLocal<@Nullable Request> REQUEST = new ThreadLocal<>();

  private DiskStateHooks() {}

  public static void requested(String clientName) {
    Offer offer = Offer.in(clientName);
    REQUEST.set(offer == null ? null : new Request(offer));
  }

  /**
   * Called when Hadoop has checked the token, and before it opens the block. Throws only to decline
   * the read, which is for {@link #answered}.
   */
  public static void opening(
      DataNode datanode, ExtendedBlock block, long offset, long length, boolean checksums) {
    Request request = REQUEST.get();
    Node node = request == null ? null : NodeHooks.node(datanode);
    if (request == null || node == null || !node.tuning().judgesDisks) {
      return;
    }
    DiskState state;
    try {
      Replica replica = Volumes.replica(datanode, block);
      Volume volume = replica == null ? null : node.volumes.of(replica);
      if (replica == null || volume == null || volume.scheduled == null) {
        return;
      }
      state = StateReply.stateOf(volume.scheduled.reads.condition());
      request.state = state;
      // On a stalled disk, even to open the files may take for ever.
      if (!request.offer.leaves(state)
          || (!state.isStalled()
              && !needsDisk(node, (LocalReplica) replica, offset, length, checksums))) {
        return;
      }
    } catch (FileNotFoundException leftForHadoopToReport) {
      return;
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault("could not tell a client the state of a disk", e);
      return;
    }
    node.counters.count(Counter.DECLINED_READS);
    throw new Declined(state, offset);
  }

  /** Whether this thread's client would go to another replica after a silence. */
  static boolean mayLeave() {
    Request request = REQUEST.get();
    return request != null && request.offer.mayLeave();
  }

  /** The stream to which Hadoop should write a successful reply. */
  public static DataOutputStream replying(DataOutputStream out) {
    Request request = REQUEST.get();
    DiskState state = request == null ? null : request.state;
    return state == null ? out : new DataOutputStream(new StateReply(out, state));
  }

  /** Ends a request. Returns what is left to throw. */
  public static @Nullable Throwable answered(@Nullable Throwable thrown, OutputStream socket)
      throws IOException {
    REQUEST.set(null);
    if (!(thrown instanceof Declined)) {
      return thrown;
    }
    StateReply.decline(socket, ((Declined) thrown).state, ((Declined) thrown).offset);
    return null;
  }

  /** A long read goes by its start. A range that the replica lacks is for Hadoop to deal with. */
  private static boolean needsDisk(
      Node node, LocalReplica replica, long offset, long length, boolean checksums)
      throws IOException {
    long bytes = Math.min(Math.min(length, IoSizes.PIECE_BYTES), replica.getBytesOnDisk() - offset);
    if (offset < 0 || bytes <= 0) {
      return false;
    }
    DescriptorShare.Use use = DescriptorShare.Use.ofRead(Priority.HIGH);
    try (BlockFiles files =
        BlockFiles.open(replica, checksums, node.sizes, node.descriptors, use)) {
      return files.cachedEnd(IoSizes.pageStart(offset), offset + bytes) < offset + bytes;
    }
  }

  private static final class Request {
    final Offer offer;
    @Nullable DiskState state;

    Request(Offer offer) {
      this.offer = offer;
    }
  }

  /** Unchecked, so that Hadoop takes it for no fault of the block or the network. */
  private static final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient DiskState state;
    final long offset;

    Declined(DiskState state, long offset) {
      super(null, null, false, false);
      this.state = state;
      this.offset = offset;
    }
  }
}
