package dev.headway.bench.interference;

import dev.headway.bench.host.LinuxFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Sends tasks' spill and shuffle files to the disk, and drops them from the page cache. A real job
 * is larger than memory. A benchmark's is not, and its shuffle would never touch the disk.
 */
final class Spills {
  private final Path localFolder;

  /** By inode, as a spill is renamed when it becomes a map's output. */
  private final Map<Object, Long> droppedBytes = new HashMap<>();

  Spills(Path localFolder) {
    this.localFolder = localFolder;
  }

  /** Handles the files that are new or have grown. A reader keeps what it has read ahead since. */
  void drop() throws IOException {
    LiveFiles.visit(
        localFolder,
        (file, attributes) -> {
          if (file.getFileName().toString().matches(".*\\.(out|merged)")
              && !Objects.equals(
                  droppedBytes.put(attributes.fileKey(), attributes.size()), attributes.size())) {
            try (FileChannel channel = FileChannel.open(file)) {
              channel.force(false);
            }
            LinuxFile.evict(file);
          }
        });
  }
}
