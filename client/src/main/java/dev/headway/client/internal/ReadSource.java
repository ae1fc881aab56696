package dev.headway.client.internal;

import org.jspecify.annotations.Nullable;

/** The HDFS block and DataNode that a thread last turned to, for those who ask to be told. */
public final class ReadSource {
  private static final ThreadLocal<@Nullable ReadSource> WATCHED = new ThreadLocal<>();

  private @Nullable Object block;
  private @Nullable Object dataNode;

  private ReadSource() {}

  /** Forgets what this thread has read so far, and notes its next reads in the result. */
  public static ReadSource watch() {
    ReadSource source = WATCHED.get();
    if (source == null) {
      source = new ReadSource();
      WATCHED.set(source);
    }
    source.block = null;
    source.dataNode = null;
    return source;
  }

  /** Called by the HDFS client as it opens a block. They become text only if they are wanted. */
  public static void opening(Object block, Object dataNode) {
    ReadSource source = WATCHED.get();
    if (source != null) {
      source.block = block;
      source.dataNode = dataNode;
    }
  }

  @Override
  public String toString() {
    return block == null
        ? "a stream that was open already, or a hedged read"
        : block + " on the DataNode " + String.valueOf(dataNode).replaceFirst("^/", "");
  }
}
