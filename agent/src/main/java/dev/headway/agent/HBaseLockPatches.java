package dev.headway.agent;

import static dev.headway.agent.Member.constructor;

import dev.headway.hbase.internal.BlockLocks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hbase.util.IdLock;

/** Keeps an urgent read from waiting for a lock that a less urgent one holds at the disk. */
final class HBaseLockPatches {
  private HBaseLockPatches() {}

  static Feature feature() {
    return new Feature("priority at HBase's locks")
        .patch(constructor("org.apache.hadoop.hbase.io.hfile.HFileReaderImpl"), NewReader.class);
  }

  static final class NewReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = "offsetLock", readOnly = false) IdLock locks) {
      locks = BlockLocks.create();
    }
  }
}
