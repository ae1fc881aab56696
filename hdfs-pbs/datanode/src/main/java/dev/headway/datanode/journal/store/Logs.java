package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import dev.headway.threads.StepLock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A journal's logs, and the choice between them. It has the journal's one lock, and callers run
 * within {@link #locked}.
 */
final class Logs implements Steering.Logs {
  /** From here a clean-up begins, and from there it no longer waits for turns. */
  private static final double FULL = 0.5;

  private static final double NEARLY_OVER = 0.75;

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** The journal's one lock. No I/O is done under it. */
  private final StepLock lock = new StepLock();

  private final Condition needsCleanUp = lock.newCondition();
  private final LongSupplier clock;
  final Steering steering;
  final Host host;

  /** How long a sync waits for a log before it goes to the block file instead. */
  final long patienceNanos;

  final List<Log> all = new ArrayList<>();
  private volatile double fullness;

  Logs(Steering steering, Host host, long patienceNanos, LongSupplier clock) {
    this.clock = clock;
    this.steering = new GuardedSteering(steering, host);
    this.host = host;
    this.patienceNanos = patienceNanos;
  }

  /** Runs a step under the lock, which the caller need not hold. */
  void locked(Runnable step) {
    lock.run(step);
  }

  /** Gets a value under the lock, which the caller need not hold. */
  <T> T lockedGet(Supplier<T> step) {
    return lock.get(step);
  }

  /** Lets go of the lock for a call to a drive. */
  long unlocked(Io io) throws IOException {
    lock.unlock();
    try {
      return io.run();
    } finally {
      lock.lock();
    }
  }

  /** What a log's thread sleeps on. */
  Condition newCondition() {
    return lock.newCondition();
  }

  /** Needs no lock. */
  long nowNanos() {
    return clock.getAsLong();
  }

  /** Has the cleaning thread look whether a clean-up is needed. */
  void wakeCleaner() {
    needsCleanUp.signal();
  }

  /** Takes the lock, and waits for at least the pause and then until a clean-up is needed. */
  void awaitNeed(long pauseNanos, BooleanSupplier isNeeded) throws InterruptedException {
    lock.lock();
    try {
      long leftNanos = pauseNanos;
      while (leftNanos > 0 || !isNeeded.getAsBoolean()) {
        long rest = needsCleanUp.awaitNanos(leftNanos > 0 ? leftNanos : POLL_NANOS);
        leftNanos = Math.min(leftNanos, rest);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Queues a record where the steering wants it. A tail is too small to be worth steering. */
  Commit submit(SyncRecord record) {
    Commit commit = new Commit(record, false);
    if (record.isTail) {
      offer(Steering.SSD, commit);
      return commit;
    }
    long nowNanos = nowNanos();
    int chosen = steering.choose(record.bytes(), this, nowNanos);
    if (chosen != Steering.SSD && hasRoom(chosen, record.bytes())) {
      commit.resendNanos = steering.resendNanos(chosen, record.bytes());
      offer(chosen, commit);
    } else {
      offer(Steering.SSD, commit);
    }
    for (int log = 0; log < all.size(); log++) {
      if (steering.wakes(log, nowNanos)) {
        all.get(log).wake();
      }
    }
    return commit;
  }

  /** Queues a clean-up's copy of a tail, for which even a full log has room. */
  Commit renew(SyncRecord tail) {
    Commit commit = new Commit(tail, true);
    offer(Steering.SSD, commit);
    return commit;
  }

  /** Queues a record on this log, or refuses it. */
  void offer(int log, Commit commit) {
    if (all.get(log).hasRoom(commit.record.bytes(), commit.mayUseReserve)) {
      all.get(log).add(commit);
    } else {
      commit.finish(false);
    }
  }

  void end() {
    all.forEach(Log::end);
  }

  /** The journal goes on without a hard disk's log, but not without the SSD's. */
  boolean haveEnded() {
    return all.get(Steering.SSD).hasEnded();
  }

  void noteFullness() {
    double most = 0;
    for (Log log : all) {
      most = Math.max(most, log.hasEnded() ? 0 : log.ring.fullness());
    }
    if (most >= FULL && fullness < FULL) {
      needsCleanUp.signal();
    }
    fullness = most;
  }

  boolean areFilling() {
    return fullness >= FULL;
  }

  /** Needs no lock. */
  boolean areNearlyFull() {
    return fullness >= NEARLY_OVER;
  }

  @Override
  public int count() {
    return all.size();
  }

  @Override
  public int queued(int log) {
    return all.get(log).queued();
  }

  @Override
  public long waitingBytes(int log) {
    return all.get(log).waitingBytes();
  }

  @Override
  public boolean hasRoom(int log, int bytes) {
    return all.get(log).hasRoom(bytes, false);
  }

  /** A call to the drive, which returns the nanoseconds that it took. */
  interface Io {
    long run() throws IOException;
  }
}
