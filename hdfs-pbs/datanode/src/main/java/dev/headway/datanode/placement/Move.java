package dev.headway.datanode.placement;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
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
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeReference;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.util.DiskChecker.DiskOutOfSpaceException;
import org.jspecify.annotations.Nullable;

/**
 * Takes one finalized replica from the SSD to a hard disk.
 *
 * <p>Hadoop's own move will not do for data in use. It syncs nothing before it deletes the source,
 * it can replace a replica whose recovery has begun, and a reader that has just looked the old
 * replica up finds its files gone and reports the block as bad. So this one syncs its copy, changes
 * over under the dataset's lock only if nothing has touched the replica, and deletes the old files
 * later. A crash leaves a temporary file, a second whole replica or a second block file without its
 * checksums, and Hadoop clears up each when it starts.
 */
@SuppressWarnings("try") // Locks, references and permits are only held.
final class Move {
  /** In the volume's tmp folder, which Hadoop empties when it starts. */
  private static final String FOLDER = "headway-move";

  final FsVolumeImpl ssd;
  final long bytes;

  private final DataNode datanode;
  private final Internals internals;
  private final Scheduling scheduling;
  private final Changeovers changeovers;
  private final LocalReplica source;
  private final ExtendedBlock block;
  private final ExtendedBlockId id;
  private final String poolId;
  private final Path data;
  private final Path meta;

  /** Held while the old files stay, so that the SSD cannot be swapped out and in with them. */
  private @Nullable Closeable ssdReference;

  private boolean inChangeover;

  /** Notes how the replica is now. A truncation changes the very same object. */
  Move(
      Internals internals,
      Scheduling scheduling,
      Changeovers changeovers,
      String poolId,
      LocalReplica source) {
    this.datanode = internals.datanode;
    this.internals = internals;
    this.scheduling = scheduling;
    this.changeovers = changeovers;
    this.poolId = poolId;
    this.source = source;
    long stamp = source.getGenerationStamp();
    ssd = (FsVolumeImpl) source.getVolume();
    bytes = source.getNumBytes();
    block = new ExtendedBlock(poolId, source.getBlockId(), bytes, stamp);
    id = ExtendedBlockId.fromExtendedBlock(block);
    data = source.getBlockFile().toPath();
    meta = data.resolveSibling(DatanodeUtil.getMetaName(source.getBlockName(), stamp));
  }

  /**
   * Copies the replica and changes over to the copy. After true, call {@link #finish}.
   *
   * @return false if the replica changed meanwhile, a volume is being removed, or the move was no
   *     longer wanted
   * @throws DiskOutOfSpaceException if Hadoop allows no hard disk
   */
  boolean to(Choice hardDisk, BooleanSupplier wanted) throws IOException {
    boolean moved = false;
    try {
      ssdReference = ssd.obtainReference();
      try (FsVolumeReference reference = reserve(hardDisk)) {
        FsVolumeImpl disk = (FsVolumeImpl) reference.getVolume();
        try {
          moved = to(disk, () -> wanted.getAsBoolean() && isOpen(ssd) && isOpen(disk));
        } finally {
          disk.releaseReservedSpace(bytes);
        }
      }
      return moved;
    } catch (ClosedChannelException removed) {
      return false;
    } finally {
      if (!moved) {
        release();
      }
    }
  }

  /** Deletes the old files. */
  void finish() throws IOException {
    try {
      new OldFiles(internals, ssd, id, data, meta).delete();
    } finally {
      release();
    }
  }

  private void release() throws IOException {
    if (inChangeover) {
      changeovers.end(id);
    }
    if (ssdReference != null) {
      ssdReference.close();
    }
  }

  /** Under the lock, so that no new block is promised the same space. */
  private FsVolumeReference reserve(Choice hardDisk) throws IOException {
    try (Closeable lock = internals.lock(poolId)) {
      FsVolumeReference disk = hardDisk.applyTo(type -> internals.nextVolume(type, bytes));
      disk.getVolume().reserveSpaceForReplica(bytes);
      return disk;
    }
  }

  /** Hadoop closes a volume that has failed or is swapped out, and then waits for its users. */
  private static boolean isOpen(FsVolumeImpl volume) {
    try (Closeable reference = volume.obtainReference()) {
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  private boolean to(FsVolumeImpl disk, BooleanSupplier wanted) throws IOException {
    Path finalized = disk.getFinalizedDir(poolId).toPath();
    Path folder = finalized.resolve("../../tmp/" + FOLDER).normalize();
    Path home = DatanodeUtil.idToBlockDir(finalized.toFile(), block.getBlockId()).toPath();
    Path dataCopy = folder.resolve(data.getFileName());
    Path metaCopy = folder.resolve(meta.getFileName());
    try {
      Files.createDirectories(folder);
      Files.createDirectories(home);
      if (!copy(data, dataCopy, disk, wanted) || !copy(meta, metaCopy, disk, wanted)) {
        return false;
      }
      if (Files.size(dataCopy) != bytes) {
        throw new IOException(data + " does not have the length of its replica");
      }
      inChangeover = changeovers.begin(id);
      if (!inChangeover || !changeOver(disk, folder, home)) {
        return false;
      }
    } catch (IOException e) {
      if (isUntouched()) {
        throw e;
      }
      return false;
    } finally {
      Files.deleteIfExists(dataCopy);
      Files.deleteIfExists(metaCopy);
    }
    try (Closeable permit = scheduling.beforeSync(disk, block.getBlockId())) {
      for (Path made = home; made != null && made.startsWith(finalized); made = made.getParent()) {
        try (FileChannel entries = FileChannel.open(made)) {
          entries.force(true);
        }
      }
    }
    return true;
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
      try (Closeable permit = scheduling.beforeSync(disk, block.getBlockId())) {
        out.force(true);
      }
      file.evict();
      return true;
    }
  }

  private boolean changeOver(FsVolumeImpl disk, Path folder, Path home) throws IOException {
    ReplicaInfo copy =
        new ReplicaBuilder(ReplicaState.TEMPORARY)
            .setBlockId(block.getBlockId())
            .setGenerationStamp(block.getGenerationStamp())
            .setFsVolume(disk)
            .setDirectoryToUse(folder.toFile())
            .build();
    copy.setNumBytes(bytes);
    try (Closeable lock = internals.lock(poolId)) {
      if (!isUntouched() || !isOpen(disk)) {
        return false;
      }
      boolean pinned = datanode.getFSDataset().getPinning(block);
      finalizeCopy(copy, folder, home);
      // Under the lock, so that the report of a later append cannot go before this one.
      datanode.notifyNamenodeReceivedBlock(block, null, disk.getStorageID(), false);
      if (pinned) {
        datanode.getFSDataset().setPinning(block);
      }
    }
    datanode.getShortCircuitRegistry().processBlockInvalidation(id);
    return true;
  }

  /**
   * Hadoop renames the checksums first. If a crash left those alone they would stay, and a later
   * replica on this disk could get its stamp from them. So the data is linked into place before.
   */
  private void finalizeCopy(ReplicaInfo copy, Path folder, Path home) throws IOException {
    Path dataCopy = folder.resolve(data.getFileName());
    Path dataAtHome = home.resolve(data.getFileName());
    try {
      Files.deleteIfExists(dataAtHome);
      Files.createLink(dataAtHome, dataCopy);
      internals.finalizeCopy(copy, block);
    } finally {
      if (isUntouched()) {
        Files.deleteIfExists(home.resolve(meta.getFileName()));
        Files.deleteIfExists(dataAtHome);
      }
    }
    // A rename onto the same file leaves both names, and an append would copy a file that has two.
    Files.deleteIfExists(dataCopy);
  }

  @SuppressWarnings("ReferenceEquality") // Replicas are equal if their block ids are.
  private boolean isUntouched() {
    return internals.replica(id) == source
        && source.getGenerationStamp() == block.getGenerationStamp()
        && source.getNumBytes() == bytes;
  }
}
