package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;

/** Marks HBase's own work. Each {@code enter} returns the depth for {@link ScopeStack#popTo}. */
public final class BackgroundHooks {
  private static final String LOW = Tag.NONE.withPriority(Priority.LOW).toString();
  private static final String FLUSH = Tag.NONE.withKind(Tag.Kind.FLUSH).toString();
  private static final String WAL =
      Tag.NONE.withPriority(Priority.HIGH).withKind(Tag.Kind.WAL).toString();

  private BackgroundHooks() {}

  public static int enterCompaction() {
    return ScopeStack.push(LOW);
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
