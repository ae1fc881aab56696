package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.Notices;
import java.io.IOException;
import org.apache.hadoop.hbase.util.IdLock;

/**
 * The locks on an HFile's blocks, with a set for each priority. HBase holds one while it fetches a
 * block for the cache, only so that others do not fetch it too. With one set, a high Get would wait
 * out the turn of a low scan that wants the same block. The price is that the block is read twice.
 */
public final class BlockLocks extends IdLock {
  private static final int SETS = Priority.values().length;

  private BlockLocks() {}

  public static IdLock create() {
    return new BlockLocks();
  }

  @Override
  public Entry getLockEntry(long offset) throws IOException {
    return super.getLockEntry(offset * SETS + urgency().ordinal());
  }

  /** Whether this thread's read may wait for a turn, and so should hold nothing that Gets share. */
  public static boolean isBulk() {
    return urgency() == Priority.LOW;
  }

  private static Priority urgency() {
    try {
      Reader reader = (Reader) ReadHooks.scannerPriority();
      if (reader != null) {
        return reader.hasReadMuch() ? Priority.LOW : reader.presentPriority();
      }
      String scope = Scopes.present();
      return scope == null ? Priority.NORMAL : Tag.parse(scope).priority();
    } catch (RuntimeException | LinkageError fault) {
      Notices.suppressed(fault);
      return Priority.NORMAL;
    }
  }
}
