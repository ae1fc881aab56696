package dev.headway.datanode.disk;

import dev.headway.datanode.books.Ledger;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A scheduled disk's two threads. One does the I/O of all turns, and never touches a socket or one
 * of Hadoop's locks: so a slow client cannot hold the disk, and a frozen disk holds up no other.
 * The other keeps the scheduler's time, which must go on while the first is stuck.
 */
public final class DiskThreads {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private interface Step {
    void take() throws InterruptedException;
  }

  private final ScheduledDisk disk;
  private final Ledger ledger;
  private final Runnable sweep;
  private final Deque<Transfer> atDisk = new ArrayDeque<>();
  private long sweepAtNanos;

  private DiskThreads(ScheduledDisk disk, Ledger ledger, Runnable sweep) {
    this.disk = disk;
    this.ledger = ledger;
    this.sweep = sweep;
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
    DiskThreads threads = new DiskThreads(disk, ledger, sweep);
    threads.repeat("headway-turns-" + diskName, threads::transfer, cleanUp);
    threads.repeat("headway-timer-" + diskName, threads::keepTime, () -> {});
  }

  private void repeat(String name, Step step, Runnable cleanUp) {
    Runnable loop =
        () -> {
          try {
            while (!disk.isStopped()) {
              step.take();
            }
          } catch (InterruptedException | RuntimeException | Error e) {
            disk.fail(e);
          } finally {
            cleanUp.run();
          }
        };
    Thread thread = new Thread(loop, name);
    thread.setDaemon(true);
    thread.start();
  }

  private void keepTime() throws InterruptedException {
    if (disk.nanoTime() - sweepAtNanos >= 0) {
      sweepAtNanos = disk.nanoTime() + SWEEP_NANOS;
      sweep.run();
    }
    disk.tick(sweepAtNanos - disk.nanoTime());
  }

  /** Begins every chunk that may go, and then waits for the oldest. */
  private void transfer() throws InterruptedException {
    Transfer next = disk.nextChunk(atDisk.isEmpty());
    Transfer chunk = next == null ? atDisk.poll() : next;
    if (chunk == null) {
      return;
    }
    try {
      if (chunk == next) {
        chunk.beganNanos = disk.nanoTime();
        chunk.begin();
        atDisk.add(chunk);
      } else {
        chunk.await();
        end(chunk, null);
      }
    } catch (IOException e) {
      end(chunk, e);
    }
  }

  private void end(Transfer chunk, @Nullable IOException failure) {
    disk.leave(chunk);
    if (failure == null) {
      ledger.book(chunk.asWork(disk.nanoTime() - chunk.beganNanos));
    }
    chunk.ended(failure);
  }
}
