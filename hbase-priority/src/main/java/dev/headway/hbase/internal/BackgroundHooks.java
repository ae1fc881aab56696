package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.regionserver.Store;
import org.jspecify.annotations.Nullable;

/** Marks HBase's own work. Each {@code enter} returns the depth for {@link ScopeStack#popTo}. */
public final class BackgroundHooks {
  private static final String LOW = Tag.NONE.withPriority(Priority.LOW).toString();
  private static final String FLUSH = Tag.NONE.withKind(Tag.Kind.FLUSH).toString();
  private static final String WAL =
      Tag.NONE.withPriority(Priority.HIGH).withKind(Tag.Kind.WAL).toString();

  private BackgroundHooks() {}

  /** Returns the depth for {@link #exitCompaction}. */
  public static int enterCompaction(Store store, @Nullable RegionServerServices server) {
    // A tool's region has no server.
    return Compaction.enter(
        server == null ? store::getCompactionPressure : server::getCompactionPressure,
        System::nanoTime);
  }

  public static void exitCompaction(int depth) {
    Compaction.exit(depth);
  }

  public static int enterFlush() {
    return ScopeStack.push(FLUSH);
  }

  /** Around the opening of a log file, which keeps the tag for all its blocks. */
  public static int enterWalCreation() {
    return ScopeStack.push(WAL);
  }

  /** The prefetch, at low priority. HBase hands the same task in again when settings change. */
  public static Runnable lowPrefetch(Runnable prefetch) {
    return prefetch instanceof LowTask ? prefetch : new LowTask(prefetch);
  }

  private static final class LowTask implements Runnable {
    private final Runnable task;

    LowTask(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      int depth = ScopeStack.push(LOW);
      try {
        task.run();
      } finally {
        ScopeStack.popTo(depth);
      }
    }
  }
}
