package dev.headway.datanode.read;

import dev.headway.datanode.books.Counters;
import dev.headway.status.Counter;
import dev.headway.threads.DaemonThreads;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Sends the bytes that fall due for a node's waiting reads. It has no thread while none waits. */
public final class KeepAlives {
  static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private final Counters counters;
  private final Set<KeepAlive> watched = ConcurrentHashMap.newKeySet();
  private final Queue<KeepAlive> due = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean ticking = new AtomicBoolean();
  private final Executor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          2,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new DaemonThreads("headway-keep-alive"));

  public KeepAlives(Counters counters) {
    this.counters = counters;
  }

  void watch(KeepAlive read) {
    watched.add(read);
    if (!ticking.get() && ticking.compareAndSet(false, true) && !start(this::tickWhileAnyWaits)) {
      ticking.set(false);
    }
  }

  void forget(KeepAlive read) {
    watched.remove(read);
  }

  private void tickWhileAnyWaits() {
    int writers = 1;
    do {
      LockSupport.parkNanos(TICK_NANOS);
      // A client that is not reading blocks its writer. More of them are tried until all have gone.
      writers = due.isEmpty() ? 1 : Math.min(2 * writers, due.size() + 1);
      for (KeepAlive read : watched) {
        if (read.claimIfDue()) {
          due.add(read);
        }
      }
      for (int i = 0; i < writers && !due.isEmpty(); i++) {
        start(this::sendAllDue);
      }
    } while (ticksOn());
  }

  private boolean ticksOn() {
    if (!watched.isEmpty()) {
      return true;
    }
    ticking.set(false);
    // A read that came just now has started no thread.
    return !watched.isEmpty() && ticking.compareAndSet(false, true);
  }

  private void sendAllDue() {
    for (KeepAlive read = due.poll(); read != null; read = due.poll()) {
      if (read.sendByte()) {
        counters.count(Counter.KEEP_ALIVE_BYTES);
      }
    }
  }

  private boolean start(Runnable task) {
    try {
      threads.execute(task);
      return true;
    } catch (OutOfMemoryError noThread) {
      counters.fault("could not start a thread to keep waiting clients alive", noThread);
      return false;
    }
  }
}
