package dev.headway.datanode.journal.store;

import dev.headway.disk.DirectFile;
import dev.headway.disk.OpenFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Every call that makes something durable, so that a test can fail or crash at each of them. */
class Media {
  /** Writes to a log. Without {@code flush}, the drive's cache has to be power-safe. */
  void write(DirectFile log, long offset, int length, boolean flush) throws IOException {
    log.write(offset, length);
    if (flush) {
      log.sync();
    }
  }

  /** Syncs one of a replica's files, which may have been renamed since it was opened. */
  void sync(OpenFile file, Path openedAs) throws IOException {
    file.sync();
  }

  void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }
}
