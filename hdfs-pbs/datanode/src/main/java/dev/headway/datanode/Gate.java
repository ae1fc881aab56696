package dev.headway.datanode;

import dev.headway.core.DiskScheduler;
import dev.headway.core.Limits;
import dev.headway.core.Pass;
import dev.headway.core.Stream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads wait as one disk's scheduler says, and runs that disk's turns.
 *
 * <p>All turns run on the gate's own thread, which never touches a socket or one of Hadoop's locks.
 * So a slow client cannot hold the disk, and a frozen disk holds up no other. Every wait is
 * bounded, and ends early on an interrupt or when the gate stops.
 */
final class Gate {
  private static final long BLOCKED_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long WAITER_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Guards the scheduler and the state of every stream on this disk. No I/O is done under it. */
  final ReentrantLock lock = new ReentrantLock();

  private final Condition changed = lock.newCondition();
  private final DiskScheduler<Transfer> scheduler;
  private final Counters counters;
  private final long giveUpNanos;
  private volatile boolean stopped;

  Gate(Limits limits, Counters counters) {
    this.scheduler = new DiskScheduler<>(limits, System.nanoTime());
    this.counters = counters;
    this.giveUpNanos = 2 * limits.patienceNanos();
  }

  /**
   * Starts the disk's thread.
   *
   * @param sweep is given the time about once a second
   * @param cleanUp runs when the thread ends, for whatever reason
   */
  void start(String diskName, LongConsumer sweep, Runnable cleanUp) {
    Thread thread = new Thread(() -> run(sweep, cleanUp), "headway-turns-" + diskName);
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    stopped = true;
    lock.lock();
    try {
      changed.signal();
    } finally {
      lock.unlock();
    }
  }

  boolean isStopped() {
    return stopped;
  }

  /**
   * Waits for a pass, which must be given to {@link #leave} even if the wait was cut short.
   *
   * @param held a pass to return in the same step, so that no chunk slips in between
   */
  Pass enter(Pass.Kind kind, @Nullable Pass held) {
    lock.lock();
    try {
      Condition granted = lock.newCondition();
      Pass pass = scheduler.ask(kind, granted::signal, System.nanoTime());
      if (held != null) {
        leave(held);
      }
      await(granted, pass::isGranted);
      return pass;
    } finally {
      lock.unlock();
    }
  }

  void leave(Pass pass) {
    lock.lock();
    try {
      scheduler.finish(pass, System.nanoTime());
      if (scheduler.streams() > 0) {
        changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Puts a stream into the round if it wants a turn. The caller holds the lock. */
  void offer(Stream<Transfer> stream) {
    if (!stopped && stream.wantsTurn()) {
      scheduler.join(stream, System.nanoTime());
      changed.signal();
    }
  }

  /** How many streams are in the round. The caller holds the lock. */
  int streams() {
    return scheduler.streams();
  }

  /** Waits for something that the scheduler owes; false if it did not come. Holds the lock. */
  boolean await(Condition signal, BooleanSupplier done) {
    boolean came = await(signal, done, giveUpNanos);
    if (!came && !stopped && !Thread.currentThread().isInterrupted()) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(giveUpNanos);
      counters.fault(
          "let a request go unscheduled", new TimeoutException("no turn in " + seconds + " s"));
    }
    return came;
  }

  /** Waits for at most the given time; false if it ran out. The caller holds the lock. */
  boolean await(Condition signal, BooleanSupplier done, long mostNanos) {
    long endNanos = System.nanoTime() + mostNanos;
    while (!done.getAsBoolean()) {
      long leftNanos = endNanos - System.nanoTime();
      if (leftNanos <= 0 || stopped) {
        return false;
      }
      try {
        // The disk's thread may be stuck in I/O, so waiters keep the scheduler's clock going too.
        if (signal.awaitNanos(Math.min(leftNanos, WAITER_POLL_NANOS)) <= 0) {
          scheduler.advance(System.nanoTime());
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }
    return true;
  }

  private void run(LongConsumer sweep, Runnable cleanUp) {
    Deque<Transfer> atDisk = new ArrayDeque<>();
    long sweptNanos = System.nanoTime();
    try {
      while (!stopped) {
        Transfer next = nextChunk(atDisk.isEmpty());
        if (next != null) {
          begin(next, atDisk);
        } else if (!atDisk.isEmpty()) {
          complete(atDisk.removeFirst());
        }
        if (System.nanoTime() - sweptNanos >= SWEEP_NANOS) {
          sweptNanos = System.nanoTime();
          sweep.accept(sweptNanos);
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      stopped = true;
      counters.fault("stopped scheduling a disk", e);
    } finally {
      cleanUp.run();
    }
  }

  private @Nullable Transfer nextChunk(boolean mayWait) throws InterruptedException {
    lock.lock();
    try {
      Transfer next = scheduler.nextChunk(System.nanoTime());
      if (next == null && mayWait && !stopped) {
        changed.awaitNanos(scheduler.streams() > 0 ? BLOCKED_POLL_NANOS : SWEEP_NANOS);
      }
      return next;
    } finally {
      lock.unlock();
    }
  }

  private void begin(Transfer transfer, Deque<Transfer> atDisk) {
    try {
      transfer.start();
    } catch (IOException e) {
      end(transfer, e);
      return;
    }
    atDisk.addLast(transfer);
  }

  private void complete(Transfer transfer) {
    IOException failure = null;
    try {
      transfer.await();
    } catch (IOException e) {
      failure = e;
    }
    end(transfer, failure);
  }

  private void end(Transfer transfer, @Nullable IOException failure) {
    lock.lock();
    try {
      scheduler.finishChunk(System.nanoTime());
    } finally {
      lock.unlock();
    }
    transfer.ended(failure);
  }
}
