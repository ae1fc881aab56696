package dev.headway.datanode.hooks;

import dev.headway.datanode.write.BlockWrite;
import org.jspecify.annotations.Nullable;

/**
 * What the agent calls as a DataNode acknowledges packets.
 *
 * <p>Hadoop's slow-node detection times how long the last node of a pipeline takes to accept each
 * packet. So where that is on, the last node slows a writer by holding its acks back. It goes on
 * receiving, and the client stops when its window of packets is full.
 */
public final class AckHooks {
  /** The write that this thread has opened, if it is one whose acks may be held back. */
  private static final ThreadLocal<@Nullable BlockWrite> OPENED = new ThreadLocal<>();

  private AckHooks() {}

  static void opened(BlockWrite write) {
    OPENED.set(write);
  }

  static void answered() {
    OPENED.remove();
  }

  /** Called on the receiving thread. The result is for {@link #acking}. */
  public static @Nullable Object responding(boolean isLastNode) {
    BlockWrite write = isLastNode ? OPENED.get() : null;
    if (write != null) {
      write.paceByAcks();
    }
    return write;
  }

  /** Called before each ack; may hold it back for a writer that is too far ahead. */
  public static void acking(@Nullable Object write) {
    if (write != null) {
      ((BlockWrite) write).beforeAck();
    }
  }
}
