package dev.headway.yarn.local;

import dev.headway.client.internal.Notices;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Netty's threads from waiting for a turn, as each serves many jobs' connections. A transfer
 * that is not staged moves nothing, which Netty takes for a full socket. The channel is then left
 * alone, and flushed again when the range has come. Spark has a Netty of its own under another
 * name, so channels are reached by reflection.
 */
public final class EventLoop {
  private static final ThreadLocal<EventLoop> OF_THREAD = ThreadLocal.withInitial(EventLoop::new);

  private boolean writing;
  private @Nullable CompletableFuture<?> awaited;

  private EventLoop() {}

  /** Says that this thread begins to write a message to a channel. */
  public static void beginWrite() {
    EventLoop loop = OF_THREAD.get();
    loop.writing = true;
    loop.awaited = null;
  }

  public static void endWrite() {
    OF_THREAD.get().writing = false;
  }

  /**
   * Called when a channel's write is incomplete.
   *
   * @param type Netty's {@code AbstractNioByteChannel}
   * @return whether the channel waits for a turn, so that Netty must not watch its socket
   */
  public static boolean parks(Class<?> type, Object channel) throws ReflectiveOperationException {
    EventLoop loop = OF_THREAD.get();
    CompletableFuture<?> turn = loop.awaited;
    if (turn == null) {
      return false;
    }
    loop.awaited = null;
    Method flush = type.getMethod("flush");
    Executor ownLoop = (Executor) type.getMethod("eventLoop").invoke(channel);
    Method unwatch = type.getDeclaredMethod("clearOpWrite");
    unwatch.setAccessible(true);
    unwatch.invoke(channel);
    // As a task of the loop's, since Netty ignores a flush within a flush.
    turn.whenCompleteAsync((result, failure) -> flush(flush, channel), ownLoop);
    return true;
  }

  /** Whether this thread is in a write that can be parked. */
  static boolean isWriting() {
    return OF_THREAD.get().writing;
  }

  /** Has the present write go on when this is done. */
  static void await(CompletableFuture<?> turn) {
    OF_THREAD.get().awaited = turn;
  }

  private static void flush(Method flush, Object channel) {
    try {
      flush.invoke(channel);
    } catch (ReflectiveOperationException e) {
      Notices.suppressed(e);
    }
  }
}
