package dev.headway.datanode.placement;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;

/**
 * Finds the blocks that may leave an SSD, by walking its folders. The files hold all that is known
 * of them, so a restart forgets nothing and no memory is kept for each block.
 */
final class Survey {
  static final int MOST_BLOCKS = 10_000;

  private static final Comparator<Found> FIRST_TO_LEAVE =
      Comparator.<Found, Boolean>comparing(found -> !found.bulky)
          .thenComparingLong(found -> found.usedAtMillis);

  /** A block that Headway placed. */
  static final class Found {
    final String poolId;
    final long blockId;
    final boolean bulky;
    final long usedAtMillis;

    Found(String poolId, long blockId, boolean bulky, long usedAtMillis) {
      this.poolId = poolId;
      this.blockId = blockId;
      this.bulky = bulky;
      this.usedAtMillis = usedAtMillis;
    }
  }

  private Survey() {}

  /** The bulky ones, and then those that were written or read longest ago. */
  static List<Found> of(FsVolumeImpl ssd, Collection<String> poolIds) throws IOException {
    PriorityQueue<Found> kept = new PriorityQueue<>(FIRST_TO_LEAVE.reversed());
    for (String poolId : poolIds) {
      Files.walkFileTree(
          ssd.getFinalizedDir(poolId).toPath(),
          new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes times) {
              Mark mark = Block.isBlockFilename(file.toFile()) ? Mark.of(file) : Mark.NONE;
              if (mark != Mark.NONE) {
                long id = Block.filename2id(file.toFile().getName());
                long usedAtMillis =
                    Math.max(
                        times.lastModifiedTime().toMillis(), times.lastAccessTime().toMillis());
                kept.add(new Found(poolId, id, mark == Mark.BULKY, usedAtMillis));
              }
              if (kept.size() > MOST_BLOCKS) {
                kept.remove();
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (e instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
              }
              throw e;
            }
          });
    }
    List<Found> found = new ArrayList<>(kept);
    found.sort(FIRST_TO_LEAVE);
    return found;
  }
}
