package dev.headway.datanode.hooks;

import dev.headway.datanode.journal.JournalStart;
import dev.headway.datanode.journal.JournalTurns;
import dev.headway.datanode.journal.store.Journal;
import dev.headway.datanode.journal.store.JournaledReplica;
import dev.headway.datanode.journal.store.ReplicaId;
import dev.headway.datanode.volumes.VolumeFolders;
import dev.headway.settings.Mode;
import dev.headway.status.Counter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/** What the agent calls for the sync journal. After a fault, Hadoop syncs as on stock. */
public final class JournalHooks {

  private JournalHooks() {}

  /** Opens the journal if it is on. The logs have been replayed by now. */
  public static void starting(DataNode datanode) {
    Node node = NodeHooks.node(datanode);
    if (node != null) {
      try {
        Journal journal =
            JournalStart.open(node.conf, node.volumes, node.descriptors, node.counters, node.clock);
        node.journal = journal;
        if (journal != null) {
          node.journaling =
              (block, replica, checksum) -> open(node, journal, block, replica, checksum);
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        node.counters.fault("could not start the sync journal, so syncs are ordinary ones", e);
      }
    }
  }

  /** Drains the journal. */
  public static void stopping(DataNode datanode) {
    Journal journal = journalOf(datanode);
    if (journal != null) {
      journal.close();
    }
  }

  /** Called when volumes have failed or been swapped out. */
  public static void removed(DataNode datanode, Collection<StorageLocation> volumes) {
    Journal journal = journalOf(datanode);
    if (journal != null) {
      VolumeFolders.foldersOf(volumes).forEach(journal::volumeRemoved);
    }
  }

  /**
   * Called before an append, a recovery, a truncation or a move, outside Hadoop's locks.
   *
   * @return what to run afterwards
   * @throws IOException if the block's synced data cannot be written to its disk
   */
  public static @Nullable Runnable changing(DataNode datanode, ExtendedBlock block)
      throws IOException {
    Journal journal = journalOf(datanode);
    if (journal == null) {
      return null;
    }
    String pool = block.getBlockPoolId();
    long blockId = block.getBlockId();
    try {
      journal.changing(pool, blockId);
    } catch (IOException | RuntimeException e) {
      journal.changed(pool, blockId);
      throw e;
    }
    return () -> journal.changed(pool, blockId);
  }

  static @Nullable Journal journalOf(DataNode datanode) {
    Node node = NodeHooks.node(datanode);
    return node == null ? null : node.journal;
  }

  /** Null if the block's syncs are all ordinary ones. */
  private static IncomingBlock.@Nullable Journaled open(
      Node node,
      Journal journal,
      ExtendedBlock block,
      ReplicaInPipeline replica,
      DataChecksum checksum) {

    // A temporary replica is deleted at the next start, synced or not.
    if (replica.getState() != ReplicaState.RBW || node.volumes.of(replica) == null) {
      return null;
    }
    LocalReplica local = (LocalReplica) replica;
    try {
      JournaledReplica journaled =
          new JournaledReplica(
              journal,
              new ReplicaId(
                  local.getStorageUuid(),
                  block.getBlockPoolId(),
                  local.getBlockId(),
                  local.getGenerationStamp()),
              VolumeFolders.folderOf(local.getVolume().getStorageLocation()),
              local.getBlockFile().toPath(),
              local.getMetaFile().toPath(),
              checksum,
              new JournalTurns(node.volumes, local));
      journaled.reopenedAt(local.getBytesOnDisk());
      return new Write(node, journaled);
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault(IncomingBlock.JOURNAL_FAULT, e);
      return null;
    }
  }

  private static final class Write implements IncomingBlock.Journaled {
    private final Node node;
    private final JournaledReplica replica;
    private final Thread writer = Thread.currentThread();

    Write(Node node, JournaledReplica replica) {
      this.node = node;
      this.replica = replica;
    }

    @Override
    public boolean takesSync(OutputStream checksums) {
      if (!isOn()) {
        return false;
      }
      try {
        // After a failure the bytes are still in the buffer, and Hadoop's own flush meets it too.
        checksums.flush();
        return replica.sync();
      } catch (IOException | RuntimeException | LinkageError e) {
        fault(e);
        return false;
      }
    }

    @Override
    public void synced() {
      if (isOn()) {
        node.counters.count(Counter.JOURNAL_ORDINARY_SYNCS);
        try {
          replica.synced();
        } catch (IOException | RuntimeException | LinkageError e) {
          fault(e);
        }
      }
    }

    /**
     * Hadoop's responder closes the block just before it finalizes the replica, and the writer's
     * own thread in any case, at the very end.
     */
    @Override
    public void closed(boolean isWhole) {
      if (Thread.currentThread().equals(writer)) {
        replica.close();
      } else if (isWhole && isOn()) {
        try {
          replica.finalizing();
        } catch (IOException | RuntimeException | LinkageError e) {
          fault(e);
        }
      }
    }

    private boolean isOn() {
      return node.controls.mode() == Mode.ON;
    }

    /** Hadoop interrupts a writer to stop it, which is no fault. */
    private void fault(Throwable cause) {
      if (!Thread.currentThread().isInterrupted()) {
        node.counters.fault(IncomingBlock.JOURNAL_FAULT, cause);
      }
    }
  }
}
