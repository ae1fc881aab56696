package dev.headway.client;

import dev.headway.client.internal.ScopeStack;
import java.time.Duration;

/**
 * Gives a priority to this thread's HDFS reads, and to the files that it opens for writing.
 *
 * <pre>{@code
 * try (PriorityScope scope = PriorityScope.open(Priority.HIGH)) {
 *   in.readFully(position, buffer);
 * }
 * }</pre>
 *
 * <p>Scopes nest, and the innermost wins over the client's settings and the environment. Threads
 * that you start do not inherit one. In a JVM without the agent a scope has no effect.
 */
public final class PriorityScope implements AutoCloseable {
  private final Thread owner = Thread.currentThread();
  private final int depth;
  private boolean closed;

  private PriorityScope(Tag tag) {
    depth = ScopeStack.push(tag.toString());
  }

  /** Opens a scope on this thread. */
  public static PriorityScope open(Priority priority) {
    return new PriorityScope(Tag.NONE.withPriority(priority));
  }

  /**
   * Opens a scope whose reads may each take this long at the drive. Only high reads carry it.
   *
   * @throws IllegalArgumentException unless the deadline is from 1 ms to 60 s
   */
  public static PriorityScope open(Priority priority, Duration deadline) {
    return new PriorityScope(Tag.NONE.withPriority(priority).withDeadline(deadline));
  }

  /**
   * Opens a scope whose new files are write-ahead logs: their syncs go at once, they are never
   * slowed, and a DataNode with placement on puts them on its SSD. Reads in it are normal.
   */
  public static PriorityScope openForLog() {
    return new PriorityScope(Tag.NONE.withKind(Tag.Kind.WAL));
  }

  /**
   * Ends this scope and any left open inside it. Closing it again does nothing.
   *
   * @throws IllegalStateException on a thread other than the one that opened it
   */
  @Override
  public void close() {
    if (Thread.currentThread() != owner) {
      throw new IllegalStateException(
          "a priority scope belongs to one thread: close it on " + owner.getName());
    }
    if (!closed) {
      closed = true;
      ScopeStack.popTo(depth);
    }
  }
}
