package dev.headway.datanode.disk;

import dev.headway.core.health.WorkMeter;
import dev.headway.datanode.books.Ledger;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A scheduled disk's two threads. One does the I/O of all turns, and never touches a socket or one
 * of Hadoop's locks: so a slow client cannot hold the disk, and a frozen disk holds up no other.
 * The other keeps the scheduler's time, which must go on while the first is stuck.
 */
public final class DiskThreads {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Longer than a chunk takes on a disk that others overrun. */
  private static final long FOREIGN_NANOS = TimeUnit.SECONDS.toNanos(3);

  private interface Step {
    /** False if the thread is to end. */
    boolean take() throws InterruptedException;
  }

  private final ScheduledDisk disk;
  private final String diskName;
  private final Ledger ledger;
  private final Runnable sweep;
  private final Runnable cleanUp;
  private final Deque<Transfer> atDisk = new ArrayDeque<>();

  /** The foreign chunk that the turns' thread is in. Whoever takes it out of here ends it. */
  private final AtomicReference<@Nullable Transfer> inForeign = new AtomicReference<>();

  private volatile long inForeignSinceNanos;
  private long sweepAtNanos;

  private DiskThreads(
      ScheduledDisk disk, String diskName, Ledger ledger, Runnable sweep, Runnable cleanUp) {
    this.disk = disk;
    this.diskName = diskName;
    this.ledger = ledger;
    this.sweep = sweep;
    this.cleanUp = cleanUp;
    this.sweepAtNanos = disk.nanoTime();
  }

  /**
   * Starts both. They end when the scheduling stops.
   *
   * @param sweep runs once a second
   * @param cleanUp runs after the last turn's I/O, however the scheduling stopped
   */
  public static void start(
      ScheduledDisk disk, String diskName, Ledger ledger, Runnable sweep, Runnable cleanUp) {
    DiskThreads threads = new DiskThreads(disk, diskName, ledger, sweep, cleanUp);
    threads.startTurns(() -> {});
    threads.repeat("headway-timer-" + diskName, () -> {}, threads::keepTime, () -> {});
  }

  private void startTurns(Runnable first) {
    repeat("headway-turns-" + diskName, first, this::transfer, cleanUp);
  }

  private void repeat(String name, Runnable first, Step step, Runnable last) {
    Runnable loop =
        () -> {
          try {
            first.run();
            while (!disk.isStopped()) {
              if (!step.take()) {
                return;
              }
            }
          } catch (InterruptedException | RuntimeException | Error e) {
            disk.fail(e);
          }
          last.run();
        };
    Thread thread = new Thread(loop, name);
    thread.setDaemon(true);
    thread.start();
  }

  private boolean keepTime() throws InterruptedException {
    if (disk.nanoTime() - sweepAtNanos >= 0) {
      sweepAtNanos = disk.nanoTime() + SWEEP_NANOS;
      sweep.run();
      rescueTurns();
    }
    disk.tick(sweepAtNanos - disk.nanoTime());
    return true;
  }

  /** A file that its owner keeps locked costs that owner the time, and the disk a new thread. */
  private void rescueTurns() {
    Transfer stuck = inForeign.get();
    if (stuck != null
        && disk.nanoTime() - inForeignSinceNanos > FOREIGN_NANOS
        && inForeign.compareAndSet(stuck, null)) {
      startTurns(() -> end(stuck, new IOException("another process's file does not answer")));
    }
  }

  /** Begins every chunk that may go, and then waits for the oldest. */
  private boolean transfer() throws InterruptedException {
    Transfer next = disk.nextChunk(atDisk.isEmpty());
    Transfer chunk = next == null ? atDisk.poll() : next;
    if (chunk == null) {
      return true;
    }
    if (chunk.isForeign()) {
      inForeignSinceNanos = disk.nanoTime();
      inForeign.set(chunk);
    }
    IOException failure = null;
    try {
      if (chunk == next) {
        chunk.beganNanos = disk.nanoTime();
        disk.work.begin(WorkMeter.Kind.ORDINARY);
        chunk.begin();
      } else {
        chunk.await();
      }
    } catch (IOException e) {
      failure = e;
    }
    if (chunk.isForeign() && !inForeign.compareAndSet(chunk, null)) {
      return false;
    }
    if (chunk == next && failure == null) {
      atDisk.add(chunk);
    } else {
      end(chunk, failure);
    }
    return true;
  }

  private void end(Transfer chunk, @Nullable IOException failure) {
    Object stream = chunk.isPrelude() ? null : chunk.owner;
    disk.work.end(
        WorkMeter.Kind.ORDINARY, stream, chunk.bytes(), chunk.beganNanos, disk.nanoTime());
    disk.leave(chunk);
    if (failure == null) {
      ledger.book(chunk.asWork(disk.nanoTime() - chunk.beganNanos));
    }
    chunk.ended(failure);
  }
}
