package dev.headway.client;

import dev.headway.client.internal.ScopeStack;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.apache.hadoop.fs.PositionedReadable;

/**
 * Gives a priority to this thread's HDFS reads, and to the files that it opens for writing.
 *
 * <pre>{@code
 * try (PriorityScope scope = PriorityScope.open(Priority.HIGH)) {
 *   in.readFully(position, buffer);
 * }
 * }</pre>
 *
 * <p>Scopes nest, and the innermost wins over the client's settings and the environment. A scope
 * also covers the HBase operations that begin in it. Threads that you start do not inherit one,
 * unless you {@link #carry(Executor) carry} it there. In a JVM without the agent a scope has no
 * effect, as {@link #hasEffect} tells.
 */
public final class PriorityScope implements AutoCloseable {
  private final Thread owner = Thread.currentThread();
  private final int depth;
  private boolean closed;

  private PriorityScope(Tag tag) {
    this(tag.toString());
  }

  private PriorityScope(String scope) {
    depth = ScopeStack.push(scope);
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
   * Opens a scope whose disk time is charged to a tenant. It leaves the priority as it is, and a
   * scope with a priority leaves the tenant.
   *
   * @throws IllegalArgumentException unless the name has from 1 to 128 characters
   */
  public static PriorityScope openForTenant(String tenant) {
    return new PriorityScope(Scopes.withoutPriority(Tag.NONE.withTenant(tenant)));
  }

  /** A task that runs in the scopes which this thread is in now, on whichever thread. */
  public static <T> Callable<T> carry(Callable<T> task) {
    return Scopes.carry(Objects.requireNonNull(task, "task is null"));
  }

  /** The same for a task without a result. */
  public static Runnable carry(Runnable task) {
    return Scopes.carry(Objects.requireNonNull(task, "task is null"));
  }

  /** An executor that runs each task in the scopes of the thread that hands it in. */
  public static Executor carry(Executor executor) {
    Objects.requireNonNull(executor, "executor is null");
    return task -> executor.execute(carry(task));
  }

  /** The same for a service. Shutting either down shuts down both. */
  public static ExecutorService carry(ExecutorService service) {
    return new CarryingService(Objects.requireNonNull(service, "service is null"));
  }

  /**
   * Whether marks leave this JVM: it has the agent, which sees this library's scopes and has
   * patched the HDFS client. This does not ask the DataNodes, which need the agent too.
   */
  public static boolean hasEffect() {
    if (!ScopeStack.isShared()) {
      return false;
    }
    try {
      ClassLoader hadoops = PositionedReadable.class.getClassLoader();
      Class.forName("org.apache.hadoop.hdfs.DFSInputStream", false, hadoops)
          .getDeclaredField(Scopes.FIELD);
      return true;
    } catch (ReflectiveOperationException | LinkageError notPatched) {
      return false;
    }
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
