package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;
import dev.headway.settings.RuledShares;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Marks what a RegionServer does while a region serves nobody: splitting a dead server's log, and
 * opening the region. Its short reads are high, and its streams have a tenant with a large floor.
 */
public final class RecoveryHooks {
  private static final String TAG =
      Tag.NONE.withPriority(Priority.HIGH).withTenant(RuledShares.RECOVERY).toString();

  private RecoveryHooks() {}

  /**
   * Returns the depth for {@link ScopeStack#popTo}.
   *
   * @param server null in a tool, such as a snapshot scan, which keeps its own priority
   */
  public static int enter(@Nullable Object server) {
    return server == null ? ScopeStack.depth() : ScopeStack.push(TAG);
  }

  /** A region opens its stores, and they their files, in pools that last only as long. */
  public static void lendScope(ThreadPoolExecutor pool) {
    if (TAG.equals(Scopes.present())) {
      ThreadFactory stock = pool.getThreadFactory();
      pool.setThreadFactory(
          work ->
              stock.newThread(
                  () -> {
                    ScopeStack.push(TAG);
                    work.run();
                  }));
    }
  }
}
