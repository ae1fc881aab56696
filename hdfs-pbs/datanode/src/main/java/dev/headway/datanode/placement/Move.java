package dev.headway.datanode.placement;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.datanode.Scheduling;
import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaBuilder;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.jspecify.annotations.Nullable;

/**
 * Takes one finalized replica from the SSD to a hard disk.
 *
 * <p>Hadoop's own move will not do for data in use. It syncs nothing before it deletes the source,
 * it can replace a replica whose recovery has begun, and a reader that has just looked the old
 * replica up finds its files gone and reports the block as bad. So this one syncs its copy, changes
 * over under the dataset's lock only if nothing has touched the replica, and deletes the old files
 * later. A crash leaves a temporary file or two whole replicas, and Hadoop clears up either.
 */
@SuppressWarnings("try") // Locks, references and passes are only held.
final class Move {
  /** In the volume's tmp folder, which Hadoop empties when it starts. */
  private static final String FOLDER = "headway-move";

  final FsVolumeImpl ssd;
  final long bytes;

  private final DataNode datanode;
  private final Internals internals;
  private final Scheduling scheduling;
  private final LocalReplica source;
  private final ExtendedBlock block;
  private final String poolId;
  private final Path data;
  private final Path meta;

  /** Notes how the replica is now. A truncation changes the very same object. */
  Move(
      DataNode datanode,
      Internals internals,
      Scheduling scheduling,
      String poolId,
      LocalReplica source) {
    this.datanode = datanode;
    this.internals = internals;
    this.scheduling = scheduling;
    this.poolId = poolId;
    this.source = source;
    long stamp = source.getGenerationStamp();
    ssd = (FsVolumeImpl) source.getVolume();
    bytes = source.getNumBytes();
    block = new ExtendedBlock(poolId, source.getBlockId(), bytes, stamp);
    data = source.getBlockFile().toPath();
    meta = data.resolveSibling(DatanodeUtil.getMetaName(source.getBlockName(), stamp));
  }

  /** The replica that a DataNode serves for a block, if it is in local files. */
  @SuppressWarnings("deprecation") // Nothing else gives the object itself.
  static @Nullable LocalReplica replica(DataNode datanode, String poolId, long blockId) {
    Object replica = datanode.getFSDataset().getReplica(poolId, blockId);
    return replica instanceof LocalReplica ? (LocalReplica) replica : null;
  }

  /**
   * Copies the replica and changes over to the copy. After true, {@link #deleteSource} is safe.
   *
   * @return false if the replica changed meanwhile, or the move was no longer wanted
   */
  boolean to(FsVolumeImpl disk, BooleanSupplier wanted) throws IOException {
    Path finalized = disk.getFinalizedDir(poolId).toPath();
    Path folder = finalized.resolve("../../tmp/" + FOLDER).normalize();
    Path home = DatanodeUtil.idToBlockDir(finalized.toFile(), block.getBlockId()).toPath();
    Path dataCopy = folder.resolve(data.getFileName());
    Path metaCopy = folder.resolve(meta.getFileName());
    try (Closeable from = ssd.obtainReference();
        Closeable to = disk.obtainReference()) {
      disk.reserveSpaceForReplica(bytes);
      try {
        Files.createDirectories(folder);
        Files.createDirectories(home);
        if (!copy(data, dataCopy, disk, wanted) || !copy(meta, metaCopy, disk, wanted)) {
          return false;
        }
        if (Files.size(dataCopy) != bytes) {
          throw new IOException(data + " does not have the length of its replica");
        }
        if (!changeOver(disk, folder)) {
          return false;
        }
      } catch (IOException e) {
        if (isUntouched()) {
          throw e;
        }
        return false;
      } finally {
        disk.releaseReservedSpace(bytes);
        Files.deleteIfExists(dataCopy);
        Files.deleteIfExists(metaCopy);
      }
      try (Closeable pass = scheduling.beforeSync(disk, block.getBlockId())) {
        for (Path made = home;
            made != null && made.startsWith(finalized);
            made = made.getParent()) {
          try (FileChannel entries = FileChannel.open(made)) {
            entries.force(true);
          }
        }
      }
      return true;
    }
  }

  /** Deletes the old files, unless they are needed after all. */
  void deleteSource() throws IOException {
    if (!Files.exists(data)) {
      return;
    }
    // While the file is open its space is not freed, which keeps that work from under the lock.
    try (Closeable from = ssd.obtainReference();
        FileChannel held = FileChannel.open(data);
        Closeable lock = internals.lock(poolId)) {
      LocalReplica now = replica(datanode, poolId, block.getBlockId());
      // The Mover may have brought the block back, to the same path.
      if (now == null || !now.getVolume().equals(ssd)) {
        long metaBytes = meta.toFile().length();
        Files.delete(data);
        Files.deleteIfExists(meta);
        internals.deleted(ssd, poolId, bytes, metaBytes);
      }
    }
  }

  private boolean copy(Path from, Path to, FsVolumeImpl disk, BooleanSupplier wanted)
      throws IOException {
    AtomicBoolean recalled = new AtomicBoolean();
    try (Closeable lease = scheduling.leaseDescriptors(3, () -> recalled.set(true));
        FileChannel in = FileChannel.open(from);
        FileChannel out = FileChannel.open(to, CREATE_NEW, WRITE);
        OpenFile file = OpenFile.open(to)) {
      long size = in.size();
      for (long offset = 0; offset < size; ) {
        if (recalled.get() || !wanted.getAsBoolean()) {
          return false;
        }
        long copied = in.transferTo(offset, Math.min(scheduling.turnBytes(), size - offset), out);
        if (copied <= 0) {
          throw new IOException(from + " ends early");
        }
        scheduling.writeOut(disk, file, offset, copied);
        offset += copied;
      }
      try (Closeable pass = scheduling.beforeSync(disk, block.getBlockId())) {
        out.force(true);
      }
      file.evict();
      return true;
    }
  }

  private boolean changeOver(FsVolumeImpl disk, Path folder) throws IOException {
    ReplicaInfo copy =
        new ReplicaBuilder(ReplicaState.TEMPORARY)
            .setBlockId(block.getBlockId())
            .setGenerationStamp(block.getGenerationStamp())
            .setFsVolume(disk)
            .setDirectoryToUse(folder.toFile())
            .build();
    copy.setNumBytes(bytes);
    try (Closeable lock = internals.lock(poolId)) {
      if (!isUntouched()) {
        return false;
      }
      boolean pinned = datanode.getFSDataset().getPinning(block);
      internals.finalizeCopy(copy, block);
      // Under the lock, so that the report of a later append cannot go before this one.
      datanode.notifyNamenodeReceivedBlock(block, null, disk.getStorageID(), false);
      if (pinned) {
        datanode.getFSDataset().setPinning(block);
      }
    }
    datanode
        .getShortCircuitRegistry()
        .processBlockInvalidation(ExtendedBlockId.fromExtendedBlock(block));
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // Replicas are equal if their block ids are.
  private boolean isUntouched() {
    return replica(datanode, poolId, block.getBlockId()) == source
        && source.getGenerationStamp() == block.getGenerationStamp()
        && source.getNumBytes() == bytes;
  }
}
