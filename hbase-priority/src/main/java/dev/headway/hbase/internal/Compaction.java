package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The compaction that a thread is running. It is low until some store of the server nears {@code
 * hbase.hstore.blockingStoreFiles}, where puts would block, and normal from then on. Any store
 * counts, since the pressed one's compaction may be waiting for this thread.
 */
final class Compaction {
  /**
   * HBase's pressure is 0 at the count of files that starts a compaction, and 1 where it blocks.
   */
  static final double PRESSED = 0.5;

  /** Asking walks over all of the server's stores. */
  static final long ASK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final String LOW = Tag.NONE.withPriority(Priority.LOW).toString();
  private static final String NORMAL = Tag.NONE.toString();
  private static final ThreadLocal<@Nullable Compaction> WHILE_LOW = new ThreadLocal<>();

  private final DoubleSupplier pressure;
  private final LongSupplier clock;
  private final int depth;
  private long askAtNanos;

  private Compaction(DoubleSupplier pressure, LongSupplier clock, int depth) {
    this.pressure = pressure;
    this.clock = clock;
    this.depth = depth;
    this.askAtNanos = clock.getAsLong() + ASK_EVERY_NANOS;
  }

  /** Opens the scope, and returns the depth for {@link #exit}. */
  static int enter(DoubleSupplier pressure, LongSupplier clock) {
    if (pressure.getAsDouble() >= PRESSED) {
      return ScopeStack.push(NORMAL);
    }
    int depth = ScopeStack.push(LOW);
    WHILE_LOW.set(new Compaction(pressure, clock, depth));
    return depth;
  }

  /** Called before each block that this thread reads. */
  static void reconsider() {
    Compaction low = WHILE_LOW.get();
    if (low != null && low.clock.getAsLong() - low.askAtNanos >= 0) {
      low.askAtNanos = low.clock.getAsLong() + ASK_EVERY_NANOS;
      if (low.pressure.getAsDouble() >= PRESSED) {
        ScopeStack.replace(low.depth, NORMAL);
        WHILE_LOW.set(null);
      }
    }
  }

  static void exit(int depth) {
    WHILE_LOW.set(null);
    ScopeStack.popTo(depth);
  }
}
