package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.jspecify.annotations.Nullable;

/** Where a crash has left a replica's two files. */
final class ReplicaFiles {
  final Path folder;
  final Path block;
  final Path meta;
  private final Path volume;
  private final ReplicaId id;

  private ReplicaFiles(Path volume, ReplicaId id, Path folder) {
    this.volume = volume;
    this.id = id;
    this.folder = folder;
    this.block = folder.resolve("blk_" + id.blockId);
    this.meta = folder.resolve("blk_" + id.blockId + "_" + id.generationStamp + ".meta");
  }

  /** Null if the replica or its whole block pool is gone, or it has another generation stamp. */
  static @Nullable ReplicaFiles find(Path volume, ReplicaId id, Media media) throws IOException {
    ReplicaFiles files = byMeta(volume, id);
    if (files == null) {
      return null;
    }
    if (!exists(files.block) && exists(files.rbw().block)) {
      // Finalizing takes two renames, and stopped between them.
      Files.move(files.rbw().block, files.block, StandardCopyOption.ATOMIC_MOVE);
      media.sync(files.folder);
    }
    return exists(files.block) ? files : null;
  }

  /** The place that has the {@code .meta} file, or null. The block file may be elsewhere. */
  static @Nullable ReplicaFiles byMeta(Path volume, ReplicaId id) throws IOException {
    ReplicaFiles rbw = rbw(volume, id);
    return exists(rbw.meta) ? rbw : exists(rbw.finalized().meta) ? rbw.finalized() : null;
  }

  static Path pool(Path volume, ReplicaId id) {
    return volume.resolve("current").resolve(id.poolId).resolve("current");
  }

  static Path finalizedFolder(Path volume, ReplicaId id) {
    return DatanodeUtil.idToBlockDir(pool(volume, id).resolve("finalized").toFile(), id.blockId)
        .toPath();
  }

  /** Unlike {@code Files.exists}, it does not take a failing disk for a deleted file. */
  static boolean exists(Path file) throws IOException {
    try {
      Files.readAttributes(file, BasicFileAttributes.class);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  static ReplicaFiles rbw(Path volume, ReplicaId id) {
    return new ReplicaFiles(volume, id, pool(volume, id).resolve("rbw"));
  }

  ReplicaFiles rbw() {
    return rbw(volume, id);
  }

  ReplicaFiles finalized() {
    return new ReplicaFiles(volume, id, finalizedFolder(volume, id));
  }

  /** The same place in another volume. */
  ReplicaFiles under(Path other) {
    return new ReplicaFiles(other, id, other.resolve(volume.relativize(folder)));
  }

  /** Finalizes the replica durably, in Hadoop's order of renames. */
  void finish(Media media) throws IOException {
    ReplicaFiles finalized = finalized();
    if (!meta.equals(finalized.meta)) {
      Folders.createBelow(pool(volume, id), finalized.folder);
      Files.move(meta, finalized.meta, StandardCopyOption.ATOMIC_MOVE);
      Files.move(block, finalized.block, StandardCopyOption.ATOMIC_MOVE);
    }
    media.sync(finalized.folder);
  }
}
