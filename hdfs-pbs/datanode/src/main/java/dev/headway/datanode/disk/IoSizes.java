package dev.headway.datanode.disk;

import dev.headway.client.internal.Setting;
import dev.headway.disk.PageSize;
import dev.headway.settings.Settings;

/** The fixed sizes that a node's reads and writes work to. Immutable. */
public final class IoSizes {
  /** What one permit moves as a rule. It is renewed for more, so that a high read can get in. */
  public static final long PIECE_BYTES = 1 << 20;

  public final long smallReadBytes;

  /** Hadoop reads a {@code .meta} file through a buffer, so it touches this much more of it. */
  final long metaBufferBytes;

  /** Whether to find out where files lie. */
  final boolean locates;

  public IoSizes(Setting.Source settings, long metaBufferBytes) {
    this.smallReadBytes = Settings.SMALL_READ_BYTES.in(settings);
    this.locates = Settings.ADDRESSES.in(settings);
    this.metaBufferBytes = metaBufferBytes;
  }

  public static long pageStart(long offset) {
    return offset - offset % PageSize.BYTES;
  }

  public static long pageEnd(long offset) {
    return pageStart(offset + PageSize.BYTES - 1);
  }
}
