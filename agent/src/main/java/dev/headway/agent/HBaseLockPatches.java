package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.hbase.internal.BlockLocks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hbase.util.IdLock;

/** Keeps an urgent read from waiting for a lock that a less urgent one holds at the disk. */
final class HBaseLockPatches {
  private HBaseLockPatches() {}

  static Feature feature() {
    return new Feature("priority at HBase's locks")
        .patch(constructor("org.apache.hadoop.hbase.io.hfile.HFileReaderImpl"), NewReader.class)
        .patch(
            method("org.apache.hadoop.hbase.regionserver.StoreScanner", "seekScanners")
                .arguments(4),
            Seek.class);
  }

  /** The threads for parallel seeks are few, so a bulk reader seeks in its own. */
  static final class Seek {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 3, readOnly = false) boolean inParallel) {
      inParallel = inParallel && !BlockLocks.isBulk();
    }
  }

  static final class NewReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = "offsetLock", readOnly = false) IdLock locks) {
      locks = BlockLocks.create();
    }
  }
}
