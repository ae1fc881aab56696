package dev.headway.datanode.disk;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.Load;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Limits;
import dev.headway.core.dispatch.Openings;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.health.WorkMeter;
import dev.headway.core.journal.DiskUse;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.Run;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.threads.StepLock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads wait as one disk's scheduler says.
 *
 * <p>One lock guards the scheduler and the state of every stream on the disk, and no I/O is done
 * under it. Every wait is bounded, and ends early on an interrupt or when the scheduling stops. A
 * fault in the scheduler stops it, on whichever thread, and so leaves the disk to stock Hadoop.
 */
public final class ScheduledDisk {
  /** What threads wait on, until a step under the disk's lock wakes them. */
  public final class Wakeup {
    private final Condition condition = lock.newCondition();

    /** Call it inside {@link #guarded}, or from the scheduler. */
    public void wake() {
      condition.signalAll();
    }
  }

  public final ReadClock reads = new ReadClock();
  public final WorkMeter work = new WorkMeter();

  /** Held by the one walk of folders that may be at the disk while there is urgent work. */
  final ReentrantLock walking = new ReentrantLock(true);

  private final StepLock lock = new StepLock();
  private final Condition chunkDue = lock.newCondition();
  private final Condition timerMoved = lock.newCondition();
  private final DiskScheduler scheduler;
  private final LongSupplier clock;
  private final Counters counters;
  private final Openings openings = new Openings();

  /** How many threads wait on each. A writer's two threads share one. */
  private final Map<Wakeup, Integer> waiting = new HashMap<>();

  private long timerAtNanos;
  private volatile Limits limits;
  private volatile Shares shares;

  /** Held on behalf of the high reads that are slow to open their files. */
  private volatile @Nullable Request slowOpening;

  private volatile boolean stopped;

  /** Its turns and timers need {@link DiskThreads}. */
  public ScheduledDisk(
      Limits limits, Shares shares, DiskCosts costs, Counters counters, LongSupplier clock) {
    this.scheduler = new DiskScheduler(limits, shares, costs, clock.getAsLong());
    this.limits = limits;
    this.shares = shares;
    this.counters = counters;
    this.clock = clock;
  }

  /** Ends the scheduling for good. Every waiter goes on at once, as on stock. */
  public void stop() {
    stopped = true;
    guarded(
        () -> {
          chunkDue.signal();
          timerMoved.signal();
          waiting.keySet().forEach(Wakeup::wake);
        });
  }

  /** Stops it for a fault, which is counted. */
  void fail(Throwable cause) {
    stop();
    counters.fault("stopped scheduling a disk", cause);
  }

  public boolean isStopped() {
    return stopped;
  }

  public long nanoTime() {
    return clock.getAsLong();
  }

  public Limits limits() {
    return limits;
  }

  /** Tells the sync journal when its log may have the disk. Asking it takes no lock. */
  public DiskUse use() {
    return scheduler.use();
  }

  public Wakeup newWakeup() {
    return new Wakeup();
  }

  /** Runs a step on the state of the disk's streams. */
  public void guarded(Runnable step) {
    lock.run(step);
  }

  /** The same for a step that gives a value. It may ask the scheduler, and must not change it. */
  public <T> T look(Function<DiskScheduler, T> question) {
    return lock.get(() -> question.apply(scheduler));
  }

  /** How busy the disk is. */
  public Load load() {
    change(() -> scheduler.advance(nanoTime()));
    return look(DiskScheduler::load);
  }

  /** How many threads wait for the disk. */
  public int waiters() {
    return look(any -> waiting.values().stream().mapToInt(threads -> threads).sum());
  }

  /** Changes the limits and shares. */
  public void configure(Limits newLimits, Shares newShares) {
    limits = newLimits;
    shares = newShares;
    change(() -> scheduler.configure(newLimits, newShares, nanoTime()));
  }

  public void rankJobs(Ranks order) {
    change(() -> scheduler.rankJobs(order, nanoTime()));
  }

  /** Has a tenant matched against the rules now, so that the scheduler need not do that. */
  public void expect(TenantId tenant) {
    shares.of(tenant);
  }

  /** Notes that a high read is opening its files. Takes no lock, and never waits. */
  void opening(Object read) {
    openings.begin(read, nanoTime());
  }

  void opened(Object read) {
    openings.end(read);
    if (slowOpening != null) {
      change(this::followOpenings);
    }
  }

  /**
   * Waits for leave to use the disk. The result goes to {@link #leave}, even if it never came.
   *
   * @param held a request to end in the same step, so that no chunk slips in between
   * @param mostNanos as for {@link #awaitOwed}
   */
  Request enter(
      ServiceClass service,
      TenantId tenant,
      long bytes,
      @Nullable Run run,
      @Nullable Request held,
      long mostNanos) {
    return enter(service, tenant, bytes, run, held, mostNanos, any -> {}, () -> {});
  }

  /**
   * The same, with two further steps.
   *
   * @param describe says more of the request, before it is asked for
   * @param asked runs after that, and before any wait
   */
  Request enter(
      ServiceClass service,
      TenantId tenant,
      long bytes,
      @Nullable Run run,
      @Nullable Request held,
      long mostNanos,
      Consumer<Request> describe,
      Runnable asked) {
    if (service.is(ServiceClass.Trait.CHARGED)) {
      expect(tenant);
    }
    Wakeup started = newWakeup();
    Request request = new Request(service, tenant, bytes, run, started::wake);
    describe.accept(request);
    change(
        () -> {
          scheduler.ask(request, nanoTime());
          if (held != null) {
            scheduler.finish(held, nanoTime());
          }
        });
    asked.run();
    if (!request.isStarted()) {
      awaitOwed(started, request::isStarted, mostNanos);
    }
    return request;
  }

  /** Ends a request or a chunk. */
  void leave(Request request) {
    change(() -> scheduler.finish(request, nanoTime()));
  }

  /** Says that a stream has new work. */
  public void offer(Stream stream) {
    change(() -> scheduler.join(stream, nanoTime()));
  }

  /** Books what a reader has read by itself, and says whether it may go on so. */
  public boolean goesAlone(Stream reader, long bytes) {
    return change(() -> scheduler.goesAlone(reader, bytes, nanoTime()), false);
  }

  /** As {@link DiskScheduler#protect}. */
  public void protect(ServiceClass service) {
    change(() -> scheduler.protect(service, nanoTime()));
  }

  /** Says that the disk is slow or frozen, which the scheduler would put down to other programs. */
  public void blameDisk() {
    change(scheduler::forgetOutsideDelay);
  }

  /** Says that a stream is over. */
  public void forget(Stream stream) {
    change(() -> scheduler.forget(stream));
  }

  /** How long work that nobody waits for should leave the disk to the sync journal's log. */
  public long keptForLogNanos() {
    change(() -> scheduler.advance(nanoTime()));
    return stopped ? 0 : look(DiskScheduler::keptForLogNanos);
  }

  /**
   * Waits for something that the scheduler owes; false if it did not come.
   *
   * @param mostNanos the caller's own limit, which holds if it is shorter than the scheduler's
   */
  public boolean awaitOwed(Wakeup wakeup, BooleanSupplier done, long mostNanos) {
    long giveUpNanos = Math.min(mostNanos, 2 * limits.patienceNanos());
    boolean came = await(wakeup, done, giveUpNanos);
    if (!came && !stopped && !Thread.currentThread().isInterrupted()) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(giveUpNanos);
      counters.fault(
          "let a request go unscheduled", new TimeoutException("no turn in " + seconds + " s"));
    }
    return came;
  }

  /** Waits for at most the given time; false if it ran out. The test is made under the lock. */
  public boolean await(Wakeup wakeup, BooleanSupplier done, long mostNanos) {
    lock.lock();
    waiting.merge(wakeup, 1, Integer::sum);
    try {
      for (long leftNanos = mostNanos; !done.getAsBoolean(); ) {
        if (leftNanos <= 0 || stopped) {
          return false;
        }
        leftNanos = wakeup.condition.awaitNanos(leftNanos);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      waiting.compute(
          wakeup, (same, threads) -> threads == null || threads == 1 ? null : threads - 1);
      lock.unlock();
    }
  }

  /** For the disk's thread: a chunk to begin. If there is none, it may wait until there may be. */
  @Nullable Transfer nextChunk(boolean mayWait) throws InterruptedException {
    lock.lock();
    try {
      Optional<Chunk> next =
          change(
              () -> {
                followOpenings();
                return Optional.ofNullable(scheduler.nextChunk(nanoTime()));
              },
              Optional.empty());
      if (!next.isPresent() && mayWait && !stopped) {
        chunkDue.await();
      }
      return (Transfer) next.orElse(null);
    } finally {
      lock.unlock();
    }
  }

  /** For the timer's thread: lets time pass, and sleeps until it next matters or for this long. */
  void tick(long mostNanos) throws InterruptedException {
    lock.lock();
    try {
      change(() -> scheduler.advance(nanoTime()));
      long sleepNanos = Math.min(mostNanos, scheduler.sleepNanos());
      timerAtNanos = nanoTime() + sleepNanos;
      if (!stopped) {
        timerMoved.awaitNanos(sleepNanos);
      }
    } finally {
      lock.unlock();
    }
  }

  /** An opening that ends meanwhile either sees the request, or is seen by the next look. */
  private void followOpenings() {
    for (Request held = slowOpening;
        openings.anySlow(nanoTime()) != (held != null);
        held = slowOpening) {
      if (held == null) {
        Request request =
            new Request(ServiceClass.HIGH_OPENING, Requester.SYSTEM.tenant(), 0, null, () -> {});
        slowOpening = request;
        scheduler.ask(request, nanoTime());
      } else {
        slowOpening = null;
        scheduler.finish(held, nanoTime());
      }
    }
  }

  private void change(Runnable step) {
    change(
        () -> {
          step.run();
          return true;
        },
        false);
  }

  /** Takes a step in the scheduler, and wakes the threads that it has given something to do. */
  private <T> T change(Supplier<T> step, T otherwise) {
    lock.lock();
    try {
      if (stopped) {
        return otherwise;
      }
      T result = step.get();
      if (scheduler.hasChunk()) {
        chunkDue.signal();
      }
      // Only if it would oversleep: a busy disk has thousands of events.
      if (scheduler.sleepNanos() < timerAtNanos - nanoTime()) {
        timerMoved.signal();
      }
      return result;
    } catch (RuntimeException | Error e) {
      fail(e);
      return otherwise;
    } finally {
      lock.unlock();
    }
  }
}
