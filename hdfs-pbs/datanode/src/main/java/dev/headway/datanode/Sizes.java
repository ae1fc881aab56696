package dev.headway.datanode;

import dev.headway.settings.Setting;
import dev.headway.settings.Settings;

/** The sizes that a node's reads and writes work to. */
final class Sizes {
  static final long PAGE_BYTES = 4096;

  /** The most that one pass moves. It is renewed for more, so that a high read can get in. */
  static final long PIECE_BYTES = 1 << 20;

  final long turnBytes;
  final long chunkBytes;
  final long smallReadBytes;

  /** Hadoop reads a {@code .meta} file through a buffer, so it touches this much more of it. */
  final long metaBufferBytes;

  Sizes(Setting.Source settings, long metaBufferBytes) {
    this.turnBytes = Settings.TURN_BYTES.in(settings);
    this.chunkBytes = pageStart(Settings.CHUNK_BYTES.in(settings));
    this.smallReadBytes = Settings.SMALL_READ_BYTES.in(settings);
    this.metaBufferBytes = metaBufferBytes;
  }

  /** Where the chunk that begins at an offset ends. Chunks lie on a grid, to fit large folios. */
  long chunkEnd(long offset, long limit) {
    return Math.min(limit, offset - offset % chunkBytes + chunkBytes);
  }

  static long pageStart(long offset) {
    return offset - offset % PAGE_BYTES;
  }

  static long pageEnd(long offset) {
    return pageStart(offset + PAGE_BYTES - 1);
  }
}
