package dev.headway.datanode.read;

import java.io.IOException;
import org.apache.hadoop.hdfs.server.datanode.FinalizedReplica;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;

/** Hadoop reads a block's last checksum when it first opens it, wherever the request lies. */
final class LastChecksum {
  /** As in Hadoop's BlockSender, whatever the file's own bytes per checksum. */
  private static final int CHUNK_BYTES = 512;

  private LastChecksum() {}

  static boolean isMissing(LocalReplica replica) {
    return replica instanceof FinalizedReplica
        && replica.getBytesOnDisk() % CHUNK_BYTES != 0
        && ((FinalizedReplica) replica).getLastPartialChunkChecksum() == null;
  }

  /** Only for a replica whose checksum {@link #isMissing}. Hadoop times this read itself. */
  static void load(LocalReplica replica) throws IOException {
    ((FinalizedReplica) replica).loadLastPartialChunkChecksum();
  }
}
