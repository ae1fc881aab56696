package dev.headway.datanode;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.ShortCircuit;
import dev.headway.core.Pass;
import dev.headway.settings.Settings;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataNode.ShortCircuitFdsUnsupportedException;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** Decides who gets descriptors for short-circuit reads, which would go round the scheduler. */
public final class DescriptorHooks {
  private static final String CLIENT = "short-circuit";
  private static final String REFUSAL =
      "Headway schedules this disk, so reads go through the DataNode. For short-circuit reads, give"
          + " the client Headway's agent, or list its user in "
          + Settings.ACL_SHORT_CIRCUIT.key();

  private DescriptorHooks() {}

  /**
   * Called when Hadoop has checked the token. Returns whether the client must keep to cached data.
   *
   * @throws ShortCircuitFdsUnsupportedException which sends the client through the DataNode
   */
  public static boolean requested(DataNode datanode, ExtendedBlock block, Token<?> token, int flags)
      throws ShortCircuitFdsUnsupportedException {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return false;
    }
    try {
      Replica replica = ReadHooks.replica(datanode, block);
      Volume volume = replica == null ? null : node.volumes.of(replica);
      if (replica == null || volume == null || volume.gate == null) {
        return false;
      }
      Requester requester = requester(datanode, token, flags);
      Claims claims = node.tuning().claims;
      if (claims.mayGoRound(requester)) {
        return false;
      }
      if ((flags & ShortCircuit.CACHED_ONLY) == 0 || !claims.mayBeHigh(requester)) {
        node.counters.count(Counter.REFUSED_DESCRIPTORS);
        throw new ShortCircuitFdsUnsupportedException(REFUSAL);
      }
      stageHeader(node, volume, requester, (LocalReplica) replica);
      return true;
    } catch (RuntimeException | LinkageError e) {
      node.counters.fault("could not check a short-circuit read", e);
      return false;
    }
  }

  /** Called with the block's and the {@code .meta} file's descriptors, before they are sent. */
  public static void granted(boolean cachedOnly, FileInputStream @Nullable [] files)
      throws IOException {
    if (cachedOnly && files != null) {
      ShortCircuit.markScheduled(files[1]);
    }
  }

  private static Requester requester(DataNode datanode, Token<?> token, int flags) {
    Tag tag = (flags & ShortCircuit.HIGH) == 0 ? Tag.NONE : Tag.NONE.withPriority(Priority.HIGH);
    ClientName client = ClientName.parse(ClientName.onTheWire(CLIENT, tag));
    return new Requester(client, token.getIdentifier(), Requester.localAddress(datanode));
  }

  /** The client reads the checksums' header on receipt, and the turns would starve that read. */
  private static void stageHeader(
      Node node, Volume volume, Requester requester, LocalReplica replica) {
    boolean high = requester.tag().priority() == Priority.HIGH;
    Access access = new Access(volume, requester, replica.getBlockId(), Long.MAX_VALUE);
    if (high) {
      access.open();
    }
    try (BlockFiles files =
        BlockFiles.open(
            replica, true, node, DescriptorShare.Use.ofRead(requester.tag().priority()))) {
      if (!files.isHeaderCached()) {
        access.leavesClientInSilence();
        access.enter(high ? Pass.Kind.HIGH : Pass.Kind.SMALL, 0, 0);
        TimedReads reads = new TimedReads(volume, true);
        reads.attempt(() -> files.stageMeta(0, 0));
        reads.report(0);
      }
    } catch (FileNotFoundException leftForHadoopToReport) {
      Counters.LOG.debug("The replica is gone", leftForHadoopToReport);
    } catch (IOException e) {
      node.counters.fault("could not stage a read", e);
    } finally {
      access.leave();
    }
  }
}
