package dev.headway.datanode.disk;

import dev.headway.core.DiskCosts;
import dev.headway.core.DiskScheduler;
import dev.headway.core.Limits;
import dev.headway.core.Pass;
import dev.headway.core.Shares;
import dev.headway.core.Stream;
import dev.headway.core.TenantId;
import dev.headway.core.journal.DiskUse;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads wait as one disk's scheduler says, and runs that disk's turns.
 *
 * <p>All turns run on the gate's own thread, which never touches a socket or one of Hadoop's locks.
 * So a slow client cannot hold the disk, and a frozen disk holds up no other. Every wait is
 * bounded, and ends early on an interrupt or when the gate stops.
 */
public final class Gate {
  private static final long WAITER_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Guards the scheduler and the state of every stream on this disk. No I/O is done under it. */
  public final ReentrantLock lock = new ReentrantLock();

  public final Quiet quiet;
  public final Company company = new Company(System::nanoTime);

  public final ReadClock reads = new ReadClock();

  /** Tells the sync journal when its log may have the disk. */
  public final DiskUse use = new DiskUse(System.nanoTime());

  private final Condition changed = lock.newCondition();
  private final DiskScheduler<Transfer> scheduler;
  private final Counters counters;
  private final Ledger ledger;
  private final Openings openings = new Openings();

  /** What the waiting threads sleep on. A writer's two threads share one. */
  private final Set<Condition> waiting = new HashSet<>();

  private volatile long patienceNanos;
  private long wakeAtNanos;

  /** Held on behalf of the high reads that are slow to open their files. */
  private volatile @Nullable Pass slowOpening;

  private volatile boolean stopped;

  public Gate(Limits limits, Shares shares, DiskCosts costs, Counters counters, Ledger ledger) {
    this(limits, shares, costs, counters, ledger, new Quiet(System::nanoTime));
  }

  public Gate(
      Limits limits,
      Shares shares,
      DiskCosts costs,
      Counters counters,
      Ledger ledger,
      Quiet quiet) {
    this.quiet = quiet;
    this.scheduler = new DiskScheduler<>(limits, shares, costs, System.nanoTime());
    this.counters = counters;
    this.ledger = ledger;
    this.patienceNanos = limits.patienceNanos();
  }

  /**
   * Starts the disk's thread.
   *
   * @param sweep is given the time about once a second
   * @param cleanUp runs when the thread ends, for whatever reason
   */
  public void start(String diskName, LongConsumer sweep, Runnable cleanUp) {
    Thread thread = new Thread(() -> run(sweep, cleanUp), "headway-turns-" + diskName);
    thread.setDaemon(true);
    thread.start();
  }

  /** Ends the scheduling for good. Every waiter goes on at once, as on stock. */
  public void stop() {
    stopped = true;
    locked(
        () -> {
          changed.signal();
          waiting.forEach(Condition::signalAll);
        });
  }

  /** Runs a step under the lock. */
  public void locked(Runnable step) {
    lock.lock();
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  /** Gets a value under the lock. */
  public <T> T lockedGet(Supplier<T> step) {
    lock.lock();
    try {
      return step.get();
    } finally {
      lock.unlock();
    }
  }

  public void configure(Limits limits, Shares shares) {
    locked(
        () -> {
          patienceNanos = limits.patienceNanos();
          scheduler.configure(limits, shares, System.nanoTime());
          changed.signal();
        });
  }

  /** How long a request waits before it is promoted. */
  public long patienceNanos() {
    return patienceNanos;
  }

  public int waiters() {
    return lockedGet(waiting::size);
  }

  public boolean isFlooded() {
    return lockedGet(scheduler::isFlooded);
  }

  public DiskCosts costs() {
    return lockedGet(scheduler::costs);
  }

  /** Notes that a high read is opening its files. Takes no lock, and never waits. */
  void opening(Object read) {
    openings.begin(read, System.nanoTime());
  }

  void opened(Object read) {
    openings.end(read);
    if (slowOpening != null) {
      locked(changed::signal);
    }
  }

  /** Notes that the disk is at work on something that took no turn. */
  public void noteUse() {
    locked(
        () -> {
          use.begin();
          use.end(System.nanoTime());
        });
  }

  /** How long write-outs wait for a pause in the sync journal's records; 0 if they may go. */
  public long keptForLogNanos() {
    long nanos = use.keptForLogNanos(System.nanoTime());
    return nanos > 0 && company.isInNoHurry() ? nanos : 0;
  }

  public boolean isStopped() {
    return stopped;
  }

  /**
   * Waits for a pass, which must be given to {@link #leave} even if the wait was cut short.
   *
   * @param held a pass to return in the same step, so that no chunk slips in between
   * @param mostNanos as for {@link #awaitOwed}
   */
  Pass enter(
      Pass.Kind kind,
      TenantId tenant,
      long address,
      long bytes,
      @Nullable Pass held,
      long mostNanos) {
    lock.lock();
    try {
      Condition granted = lock.newCondition();
      Pass pass = scheduler.ask(kind, tenant, address, bytes, granted::signal, System.nanoTime());
      if (held != null) {
        scheduler.finish(held, System.nanoTime());
      } else {
        use.begin();
      }
      if (kind == Pass.Kind.HIGH || kind == Pass.Kind.SMALL) {
        use.read(System.nanoTime());
      }
      wakeIfDue();
      awaitOwed(granted, pass::isGranted, mostNanos);
      return pass;
    } finally {
      lock.unlock();
    }
  }

  void leave(Pass pass) {
    lock.lock();
    try {
      use.end(System.nanoTime());
      scheduler.finish(pass, System.nanoTime());
      wakeIfDue();
    } finally {
      lock.unlock();
    }
  }

  /** Says that a stream has new work. The caller holds the lock. */
  public void offer(Stream<Transfer> stream) {
    if (!stopped) {
      scheduler.join(stream, System.nanoTime());
      wakeIfDue();
    }
  }

  /** How many streams are in the round. The caller holds the lock. */
  public int streams() {
    return scheduler.streams();
  }

  /**
   * Waits for something that the scheduler owes; false if it did not come. Holds the lock.
   *
   * @param mostNanos the caller's own limit, which holds if it is shorter than the scheduler's
   */
  public boolean awaitOwed(Condition signal, BooleanSupplier done, long mostNanos) {
    long giveUpNanos = Math.min(mostNanos, 2 * patienceNanos);
    boolean came = await(signal, done, giveUpNanos);
    if (!came && !stopped && !Thread.currentThread().isInterrupted()) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(giveUpNanos);
      counters.fault(
          "let a request go unscheduled", new TimeoutException("no turn in " + seconds + " s"));
    }
    return came;
  }

  /** Waits for at most the given time; false if it ran out. The caller holds the lock. */
  public boolean await(Condition signal, BooleanSupplier done, long mostNanos) {
    long endNanos = System.nanoTime() + mostNanos;
    while (!done.getAsBoolean()) {
      long leftNanos = endNanos - System.nanoTime();
      if (leftNanos <= 0 || stopped) {
        return false;
      }
      waiting.add(signal);
      try {
        // The disk's thread may be stuck in I/O, so waiters keep the scheduler's clock going too.
        if (signal.awaitNanos(Math.min(leftNanos, WAITER_POLL_NANOS)) <= 0) {
          scheduler.advance(System.nanoTime());
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      } finally {
        waiting.remove(signal);
      }
    }
    return true;
  }

  /** Wakes the disk's thread only if it would oversleep: a busy disk has thousands of events. */
  private void wakeIfDue() {
    long sleepNanos = scheduler.sleepNanos();
    if (sleepNanos < wakeAtNanos - System.nanoTime()) {
      changed.signal();
    }
  }

  private void run(LongConsumer sweep, Runnable cleanUp) {
    Deque<Started> atDisk = new ArrayDeque<>();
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
          locked(() -> scheduler.forgetIdleTenants(System.nanoTime()));
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      stop();
      counters.fault("stopped scheduling a disk", e);
    } finally {
      cleanUp.run();
    }
  }

  private @Nullable Transfer nextChunk(boolean mayWait) throws InterruptedException {
    lock.lock();
    try {
      long nowNanos = System.nanoTime();
      followOpenings(nowNanos);
      long keptNanos = keptForLogNanos();
      if (keptNanos > 0) {
        if (mayWait) {
          wakeAtNanos = nowNanos;
          changed.awaitNanos(keptNanos);
        }
        return null;
      }
      Transfer next = scheduler.nextChunk(nowNanos);
      if (next != null) {
        use.begin();
      } else if (mayWait && !stopped) {
        long mostNanos = slowOpening == null ? SWEEP_NANOS : Openings.SLOW_NANOS;
        long sleepNanos = Math.min(mostNanos, scheduler.sleepNanos());
        wakeAtNanos = nowNanos + sleepNanos;
        changed.awaitNanos(sleepNanos);
      }
      return next;
    } finally {
      lock.unlock();
    }
  }

  private void followOpenings(long nowNanos) {
    Pass held = slowOpening;
    boolean slow = openings.anySlow(nowNanos);
    if (slow && held == null) {
      slowOpening = scheduler.ask(Pass.Kind.OPENING, TenantId.SYSTEM, 0, 0, () -> {}, nowNanos);
    } else if (!slow && held != null) {
      slowOpening = null;
      scheduler.finish(held, nowNanos);
    }
  }

  private void begin(Transfer transfer, Deque<Started> atDisk) {
    Started started = new Started(transfer);
    try {
      transfer.start();
    } catch (IOException e) {
      end(started, e);
      return;
    }
    atDisk.addLast(started);
  }

  private void complete(Started started) {
    IOException failure = null;
    try {
      started.transfer.await();
    } catch (IOException e) {
      failure = e;
    }
    end(started, failure);
  }

  private void end(Started started, @Nullable IOException failure) {
    long diskNanos = lockedGet(this::finishChunk);
    if (failure == null) {
      ledger.book(started.transfer.asWork(System.nanoTime() - started.atNanos, diskNanos));
    }
    started.transfer.ended(failure);
  }

  private long finishChunk() {
    use.end(System.nanoTime());
    return scheduler.finishChunk(System.nanoTime());
  }

  /** A chunk at the disk. */
  private static final class Started {
    private final Transfer transfer;
    private final long atNanos = System.nanoTime();

    Started(Transfer transfer) {
      this.transfer = transfer;
    }
  }
}
