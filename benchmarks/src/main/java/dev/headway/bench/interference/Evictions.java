package dev.headway.bench.interference;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.LinuxFile;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;

/** Drops files from the page cache, while other processes make and delete some. */
final class Evictions {
  private Evictions() {}

  static void ofAll(Path folder) throws IOException {
    evict(folder, false, (file, attributes) -> true);
  }

  /**
   * A step that syncs and drops the tasks' spill and shuffle files that are new or have grown. A
   * real job is larger than memory. A benchmark's is not, and its shuffle would never touch the
   * disk.
   */
  static Closeable ofSpills(List<Path> volumes) {
    // By inode, as a spill is renamed when it becomes a map's output.
    Map<Object, Long> sizes = new HashMap<>();
    return () -> {
      for (Path volume : volumes) {
        evict(
            Yarn.localFolder(volume),
            true,
            (file, now) ->
                file.getFileName().toString().matches(".*\\.(out|merged)")
                    && !Objects.equals(sizes.put(now.fileKey(), now.size()), now.size()));
      }
    };
  }

  private static void evict(
      Path folder, boolean sync, BiPredicate<Path, BasicFileAttributes> wanted) throws IOException {
    for (File entry : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      Path path = entry.toPath();
      try {
        var attributes = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (attributes.isDirectory()) {
          evict(path, sync, wanted);
        } else if (attributes.isRegularFile() && wanted.test(path, attributes)) {
          if (sync) {
            try (FileChannel channel = FileChannel.open(path)) {
              channel.force(false);
            }
          }
          LinuxFile.evict(path);
        }
      } catch (IOException e) {
        if (Files.exists(path)) {
          throw e;
        }
      }
    }
  }
}
