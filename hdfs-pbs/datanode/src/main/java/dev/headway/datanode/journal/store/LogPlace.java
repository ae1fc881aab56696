package dev.headway.datanode.journal.store;

import java.nio.file.Path;

/** Where a log is to be, and how it is written. */
public final class LogPlace {
  final Path folder;
  final long bytes;
  final boolean powerSafe;

  /** The log of a {@code powerSafe} place is not flushed where its extents are plain. */
  public LogPlace(Path folder, long bytes, boolean powerSafe) {
    this.folder = folder;
    this.bytes = bytes - bytes % Batch.BLOCK_BYTES;
    this.powerSafe = powerSafe;
  }

  public Path folder() {
    return folder;
  }
}
