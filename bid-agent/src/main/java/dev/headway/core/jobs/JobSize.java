package dev.headway.core.jobs;

import org.jspecify.annotations.Nullable;

/** How many bytes a job is expected to read and write, and who says so. */
public final class JobSize {
  /** A pebibyte. Anything more is a mistake. */
  public static final long MOST_BYTES = 1L << 50;

  public static final JobSize UNKNOWN = new JobSize(Source.UNKNOWN, 0);

  /** Where a size comes from. */
  public enum Source {
    /** The job's own word, which it is held to. */
    DECLARED,
    /** The length of its input, which says nothing of its output. */
    SPLITS,
    UNKNOWN
  }

  private final Source source;
  private final long bytes;

  private JobSize(Source source, long bytes) {
    this.source = source;
    this.bytes = bytes;
  }

  /** {@link #UNKNOWN} unless the bytes are from 1 to {@link #MOST_BYTES}. */
  public static JobSize of(Source source, long bytes) {
    boolean usable = source != Source.UNKNOWN && bytes > 0 && bytes <= MOST_BYTES;
    return usable ? new JobSize(source, bytes) : UNKNOWN;
  }

  public Source source() {
    return source;
  }

  public long bytes() {
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JobSize
        && ((JobSize) other).source == source
        && ((JobSize) other).bytes == bytes;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(bytes);
  }

  @Override
  public String toString() {
    return source + " " + bytes;
  }
}
