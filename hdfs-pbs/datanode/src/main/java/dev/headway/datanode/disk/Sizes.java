package dev.headway.datanode.disk;

import dev.headway.client.internal.Setting;
import dev.headway.datanode.admin.Tuning;
import dev.headway.settings.Ranking;
import dev.headway.settings.Settings;
import java.util.concurrent.TimeUnit;

/** The sizes that a node's reads and writes work to. */
public final class Sizes {
  public static final long PAGE_BYTES = 4096;

  /** What one pass moves as a rule. It is renewed for more, so that a high read can get in. */
  public static final long PIECE_BYTES = 1 << 20;

  /** What a writer writes out at once while it has a quiet disk to itself. */
  public static final long LONE_WRITE_BYTES = 4 << 20;

  private static final long LONGEST_SYNC_NANOS = TimeUnit.MINUTES.toNanos(1);

  // These three change with the settings, also under streams that are running.
  public volatile long turnBytes;
  public volatile long chunkBytes;
  private volatile long quietChunkBytes;

  /** Whether a quiet disk's only stream may put more on it than a chunk. */
  public volatile boolean loneStreams;

  /** How long its rank may hold up a job's sync; 0 while jobs are not ranked. */
  public volatile long jobSyncNanos;

  public final long smallReadBytes;

  /** Hadoop reads a {@code .meta} file through a buffer, so it touches this much more of it. */
  final long metaBufferBytes;

  public Sizes(Setting.Source settings, long metaBufferBytes) {
    this.turnBytes = Settings.TURN_BYTES.in(settings);
    this.chunkBytes = pageStart(Settings.CHUNK_BYTES.in(settings));
    this.quietChunkBytes = chunkBytes;
    this.smallReadBytes = Settings.SMALL_READ_BYTES.in(settings);
    this.metaBufferBytes = metaBufferBytes;
  }

  public void follow(Tuning tuning) {
    turnBytes = tuning.limits.turnBytes();
    chunkBytes = pageStart(tuning.chunkBytes);
    quietChunkBytes = pageStart(tuning.quietChunkBytes);
    loneStreams = quietChunkBytes == PIECE_BYTES;
  }

  /** Short chunks cost CPU time, and are only worth it while someone may want to get in between. */
  public long chunkBytes(boolean quiet) {
    return quiet ? quietChunkBytes : chunkBytes;
  }

  /** A pipeline's nodes may sync one after another, and the client waits for them all. */
  public void followRanking(Tuning tuning, int replicas) {
    long timeoutNanos = tuning.clientTimeout.toNanos();
    long mostNanos =
        timeoutNanos > 0 ? Math.min(timeoutNanos, LONGEST_SYNC_NANOS) : LONGEST_SYNC_NANOS;
    jobSyncNanos = tuning.ranking == Ranking.OFF ? 0 : mostNanos / (replicas + 1);
  }

  /** Where the chunk that begins at an offset ends. Chunks lie on a grid, to fit large folios. */
  public static long chunkEnd(long offset, long limit, long chunkBytes) {
    return Math.min(limit, offset - offset % chunkBytes + chunkBytes);
  }

  public static long pageStart(long offset) {
    return offset - offset % PAGE_BYTES;
  }

  public static long pageEnd(long offset) {
    return pageStart(offset + PAGE_BYTES - 1);
  }
}
