package dev.headway.datanode.placement;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi.ScanInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;

/** What a moved block has left on the SSD. */
@SuppressWarnings("try") // Locks and files are only held.
final class OldFiles {
  private final Internals internals;
  private final FsVolumeImpl ssd;
  private final ExtendedBlockId block;
  private final Path data;
  private final Path meta;

  OldFiles(Internals internals, FsVolumeImpl ssd, ExtendedBlockId block, Path data, Path meta) {
    this.internals = internals;
    this.ssd = ssd;
    this.block = block;
    this.data = data;
    this.meta = meta;
  }

  /**
   * Whether what the directory scanner has noted is only the trace of a move, and so must be kept
   * from Hadoop. Hadoop would judge the replica under the lock of the wrong volume, and drop it if
   * an append renamed its files just then. Old files that an earlier run has left are deleted here.
   */
  static boolean explain(Internals internals, ExtendedBlockId block, ScanInfo noted)
      throws IOException {
    LocalReplica replica = internals.replica(block);
    if (replica == null || replica.getVolume().equals(noted.getVolume())) {
      return false;
    }
    try (Closeable lock = internals.lock(block.getBlockPoolId())) {
      replica = internals.replica(block);
      if (replica == null
          || replica.getVolume().equals(noted.getVolume())
          || !replica.blockDataExists()
          || !replica.metadataExists()) {
        return false;
      }
      if (noted.getBlockFile() == null || !noted.getBlockFile().exists()) {
        return true;
      }
      Path data = noted.getBlockFile().toPath();
      long newerBy = replica.getGenerationStamp() - noted.getGenStamp();
      if (Mark.of(data) == Mark.NONE
          || newerBy < 0
          || (newerBy == 0 && replica.getBlockDataLength() < Files.size(data))) {
        return false;
      }
      Path meta =
          data.resolveSibling(
              DatanodeUtil.getMetaName(replica.getBlockName(), noted.getGenStamp()));
      new OldFiles(internals, (FsVolumeImpl) noted.getVolume(), block, data, meta).delete();
      return true;
    }
  }

  /** Spares a file that is the replica's again, because the block has come back to this path. */
  void delete() throws IOException {
    if (!Files.exists(data)) {
      return;
    }
    // While the file is open its space is not freed, which keeps that work from under the lock.
    try (FileChannel held = FileChannel.open(data);
        Closeable lock = internals.lock(block.getBlockPoolId())) {
      LocalReplica now = internals.replica(block);
      // The checksums go first. At a start Hadoop deletes a second block file that has none, but it
      // keeps checksums that have no block file, and would take a later replica's stamp from them.
      long metaBytes = meta.toFile().length();
      if (now == null || !now.getMetaFile().toPath().equals(meta)) {
        Files.deleteIfExists(meta);
      }
      if (now == null || !now.getBlockFile().toPath().equals(data)) {
        Files.deleteIfExists(data);
      }
      internals.deleted(ssd, block.getBlockPoolId(), held.size(), metaBytes);
    }
  }
}
