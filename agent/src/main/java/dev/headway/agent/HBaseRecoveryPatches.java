package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.client.internal.ScopeStack;
import dev.headway.hbase.internal.RecoveryHooks;
import java.util.concurrent.ThreadPoolExecutor;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Puts the splitting of logs and the opening of regions ahead of other work at the disks. */
final class HBaseRecoveryPatches {
  private static final String REGION = "org.apache.hadoop.hbase.regionserver.HRegion";
  private static final String SPLITTER = "org.apache.hadoop.hbase.wal.WALSplitter";

  private HBaseRecoveryPatches() {}

  static Feature feature() {
    return new Feature("priority for HBase's recovery")
        .patch(method(SPLITTER, "splitWAL"), Recover.class)
        .patch(method(SPLITTER, "createWriter"), Recover.class)
        .patch(method(REGION, "initialize").arguments(1), Recover.class)
        .patch(method(REGION, "getOpenAndCloseThreadPool"), NewPool.class);
  }

  static final class Recover {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(@Advice.FieldValue("rsServices") @Nullable Object server) {
      return RecoveryHooks.enter(server);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }

  static final class NewPool {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return ThreadPoolExecutor pool) {
      RecoveryHooks.lendScope(pool);
    }
  }
}
