package dev.headway.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.jspecify.annotations.Nullable;

/** Where a crash has left a replica's two files. */
final class ReplicaFiles {
  final Path block;
  final Path meta;
  private final Path volume;
  private final ReplicaId id;

  private ReplicaFiles(Path volume, ReplicaId id, Path folder) {
    this.volume = volume;
    this.id = id;
    this.block = folder.resolve("blk_" + id.blockId);
    this.meta = folder.resolve("blk_" + id.blockId + "_" + id.generationStamp + ".meta");
  }

  /** Null if the replica is gone, or has another generation stamp. */
  static @Nullable ReplicaFiles find(Path volume, ReplicaId id, Media media) throws IOException {
    if (!exists(pool(volume, id))) {
      throw new IOException("the volume has no folder " + pool(volume, id));
    }
    ReplicaFiles rbw = new ReplicaFiles(volume, id, pool(volume, id).resolve("rbw"));
    ReplicaFiles finalized = rbw.finalized();
    if (exists(rbw.meta)) {
      return exists(rbw.block) ? rbw : null;
    }
    if (!exists(finalized.meta)) {
      return null;
    }
    if (!exists(finalized.block) && exists(rbw.block)) {
      // Finalizing takes two renames, and stopped between them.
      Files.move(rbw.block, finalized.block, StandardCopyOption.ATOMIC_MOVE);
      media.sync(finalizedFolder(volume, id));
    }
    return exists(finalized.block) ? finalized : null;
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

  /** Finalizes the replica durably, in Hadoop's order of renames. */
  void finish(Media media) throws IOException {
    ReplicaFiles finalized = finalized();
    Path folder = finalizedFolder(volume, id);
    if (!meta.equals(finalized.meta)) {
      createBelow(pool(volume, id), folder);
      Files.move(meta, finalized.meta, StandardCopyOption.ATOMIC_MOVE);
      Files.move(block, finalized.block, StandardCopyOption.ATOMIC_MOVE);
    }
    media.sync(folder);
  }

  private ReplicaFiles finalized() {
    return new ReplicaFiles(volume, id, finalizedFolder(volume, id));
  }

  private static Path pool(Path volume, ReplicaId id) {
    return volume.resolve("current").resolve(id.poolId).resolve("current");
  }

  /** The folders get the pool's owner: a DataNode could not write to those of root. */
  private static void createBelow(Path pool, Path folder) throws IOException {
    PosixFileAttributes wanted = Files.readAttributes(pool, PosixFileAttributes.class);
    Path next = pool;
    for (Path name : pool.relativize(folder)) {
      next = Files.createDirectories(next.resolve(name));
      PosixFileAttributeView view =
          Files.getFileAttributeView(next, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
      if (!view.getOwner().equals(wanted.owner())) {
        view.setGroup(wanted.group());
        view.setOwner(wanted.owner());
      }
    }
  }
}
