package dev.headway.disk;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;

/**
 * A descriptor or pointer that is freed only when it is closed and no call is using it, so that no
 * call can reach whatever gets its number next. Closing never waits.
 */
final class Handle {
  private static final int CLOSED = Integer.MIN_VALUE;

  private final long value;
  private final String name;
  private final LongConsumer free;

  /** The number of users, plus {@link #CLOSED}. */
  private final AtomicInteger state = new AtomicInteger();

  private volatile boolean recalled;

  Handle(long value, String name, LongConsumer free) {
    this.value = value;
    this.name = name;
    this.free = free;
  }

  /** Returns the value, which stays valid until the matching {@link #release}. */
  long acquire() throws IOException {
    if (state.getAndUpdate(users -> users < 0 ? users : users + 1) < 0) {
      throw recalled ? new NoDescriptorException() : new IOException(name + " is closed");
    }
    return value;
  }

  /** Runs a native function on a descriptor, which stays open meanwhile. */
  long call(IntToLongFunction function) throws IOException {
    int fd = (int) acquire();
    try {
      return function.applyAsLong(fd);
    } finally {
      release();
    }
  }

  void release() {
    if (state.decrementAndGet() == CLOSED) {
      free.accept(value);
    }
  }

  /** Closes it under its users, whose later calls are told why. */
  void recall() {
    recalled = true;
    close();
  }

  void close() {
    if (state.getAndUpdate(users -> users | CLOSED) == 0) {
      free.accept(value);
    }
  }
}
