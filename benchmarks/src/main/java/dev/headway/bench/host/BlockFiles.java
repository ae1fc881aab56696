package dev.headway.bench.host;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;

/** The files in a DataNode's volumes that hold some part of HDFS: blocks and their checksums. */
public record BlockFiles(List<Path> paths) {
  /** Finds the files behind an HDFS file, or behind all that is in an HDFS folder. */
  public static BlockFiles of(DistributedFileSystem hdfs, String path, List<Path> volumes)
      throws IOException {
    Set<Long> ids = new HashSet<>();
    for (var files = hdfs.listFiles(new org.apache.hadoop.fs.Path(path), true); files.hasNext(); ) {
      String file = files.next().getPath().toUri().getPath();
      for (LocatedBlock block :
          hdfs.getClient().getLocatedBlocks(file, 0, Long.MAX_VALUE).getLocatedBlocks()) {
        ids.add(block.getBlock().getBlockId());
        if (block instanceof LocatedStripedBlock group) {
          for (byte index : group.getBlockIndices()) {
            ids.add(group.getBlock().getBlockId() + index);
          }
        }
      }
    }
    List<Path> paths = new ArrayList<>();
    for (Path volume : volumes) {
      Files.walkFileTree(
          volume,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (ids.contains(Block.getBlockId(file.getFileName().toString()))) {
                paths.add(file);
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
    return new BlockFiles(List.copyOf(paths));
  }

  /** The same, for a cluster's folder. */
  public static BlockFiles of(LocalCluster cluster, String path, Disks disks) throws IOException {
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      return of(hdfs, path, disks.volumes());
    }
  }

  /** Only the blocks. */
  public BlockFiles data() {
    return new BlockFiles(paths.stream().filter(path -> !isChecksums(path)).toList());
  }

  /** Only the checksums. */
  public BlockFiles checksums() {
    return new BlockFiles(paths.stream().filter(BlockFiles::isChecksums).toList());
  }

  private static boolean isChecksums(Path path) {
    return path.toString().endsWith(Block.METADATA_EXTENSION);
  }

  /** Reads them into the page cache. */
  public void load() throws IOException {
    for (Path path : paths) {
      Files.copy(path, OutputStream.nullOutputStream());
    }
  }

  /** Locks them in the page cache until the keeper closes the locks of {@link LinuxFile#hold}. */
  public void hold(Consumer<Closeable> keeper) throws IOException {
    for (Path path : paths) {
      keeper.accept(LinuxFile.hold(path));
    }
  }

  /** Drops them from the page cache. */
  public void evict() throws IOException {
    for (Path path : paths) {
      LinuxFile.evict(path);
    }
  }

  /** Drops them from the page cache, and tells what it held. */
  public LinuxFile.Cached countAndEvict() throws IOException {
    LinuxFile.Cached total = LinuxFile.Cached.NONE;
    for (Path path : paths) {
      LinuxFile.Cached cached = LinuxFile.cached(path);
      if (cached.bytes() > 0) {
        LinuxFile.evict(path);
      }
      total = total.plus(cached);
    }
    return total;
  }

  /** How many of their bytes the page cache lacks. */
  public long uncachedBytes() throws IOException {
    long missing = 0;
    for (Path path : paths) {
      missing += Math.max(0, Files.size(path) - LinuxFile.cached(path).bytes());
    }
    return missing;
  }

  /** Deletes an HDFS folder, and waits until that has reached the disks. */
  public static void delete(LocalCluster cluster, String path, Disks disks) throws IOException {
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      BlockFiles files = of(hdfs, path, disks.volumes());
      hdfs.delete(new org.apache.hadoop.fs.Path(path), true);
      Wait.until("the DataNode to delete " + path, Duration.ofMinutes(3), files::deleted);
    }
    disks.sync();
  }

  /** Whether the DataNode has deleted them all. */
  public boolean deleted() {
    return paths.stream().noneMatch(Files::exists);
  }
}
