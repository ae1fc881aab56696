package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.Openings;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.status.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class ScheduledDiskTest {
  private static final TenantId TENANT = new TenantId("anyone", "");

  private final Counters counters = new Counters();
  private final AtomicBoolean cleanedUp = new AtomicBoolean();
  private ScheduledDisk disk = newDisk(Duration.ZERO, System::nanoTime);

  private ScheduledDisk newDisk(Duration clientTimeout, LongSupplier clock) {
    return new ScheduledDisk(
        TestBlock.limits(clientTimeout), Shares.EQUAL, DiskCosts.TYPICAL, counters, clock);
  }

  @AfterEach
  void stop() {
    disk.stop();
  }

  @Test
  void aFaultOnTheDisksThreadStopsTheSchedulingAndReleasesItsWaiters() {
    startThreads();
    CompletableFuture<Boolean> waiter = inThread(() -> waitOn(disk.newWakeup()));

    disk.offer(new BrokenStream(false));

    assertThat(waiter.join()).isFalse();
    await().untilTrue(cleanedUp);
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void soDoesAFaultOnARequestsThread() {
    enter(ServiceClass.HIGH_READ);
    CompletableFuture<Request> held = inThread(() -> enter(ServiceClass.SMALL_READ));
    await().until(() -> disk.waiters() == 1);

    disk.offer(new BrokenStream(true));

    assertThat(held.join().isStarted()).isFalse();
    assertThat(disk.isStopped()).isTrue();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void stoppingWakesEveryWaiterAndIsNoFault() {
    List<CompletableFuture<Boolean>> waiters =
        IntStream.range(0, 20).mapToObj(i -> inThread(() -> waitOn(disk.newWakeup()))).toList();
    await().until(() -> disk.waiters() == 20);

    disk.stop();

    assertThat(waiters).allMatch(waiter -> !waiter.join());
    assertThat(disk.waiters()).isZero();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void stoppingWakesAWritersSecondThreadAfterItsFirstHasLeft() {
    ScheduledDisk.Wakeup shared = disk.newWakeup();
    CompletableFuture<Boolean> second = inThread(() -> waitOn(shared));
    await().until(() -> disk.waiters() == 1);
    assertThat(disk.await(shared, () -> false, 1)).isFalse();

    disk.stop();

    assertThat(second.join()).isFalse();
  }

  @Test
  void anInterruptEndsAWaitAndStaysSetForHadoop() {
    enter(ServiceClass.HIGH_READ);
    Thread.currentThread().interrupt();
    Request small = enter(ServiceClass.SMALL_READ);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(small.isStarted()).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void aWaitThatIsNeverAnsweredEndsAndIsCounted() {
    disk = newDisk(Duration.ofMillis(100), System::nanoTime);
    assertThat(waitOn(disk.newWakeup())).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void aSmallReadGetsItsFloorEvenIfAHighReadIsStuck() {
    startThreads();
    enter(ServiceClass.HIGH_READ);
    assertThat(enter(ServiceClass.SMALL_READ).isStarted()).isTrue();
  }

  @Test
  void onlyAnOpenThatIsSlowHoldsOthersBack() throws InterruptedException {
    AtomicLong clock = new AtomicLong();
    disk = newDisk(Duration.ZERO, clock::get);
    disk.opening(this);
    clock.set(Openings.SLOW_NANOS - 1);
    disk.nextChunk(false);
    assertThat(disk.load().requests()).isZero();

    clock.set(Openings.SLOW_NANOS);
    disk.nextChunk(false);
    CompletableFuture<Request> held = inThread(() -> enter(ServiceClass.SMALL_READ));
    await().until(() -> disk.waiters() == 1);

    disk.opened(this);
    assertThat(held.join().isStarted()).isTrue();
  }

  @Test
  void readsGoOnWhileAnotherTenantIsBeingMatchedAgainstTheRules() {
    TenantId costly = new TenantId("costly", "");
    AtomicBoolean matching = new AtomicBoolean();
    CompletableFuture<Share> match = new CompletableFuture<>();
    Shares rules =
        new Shares(
            tenant -> {
              matching.compareAndSet(false, tenant.equals(costly));
              return tenant.equals(costly) ? match.join() : Share.DEFAULT;
            },
            false);
    disk.configure(disk.limits(), rules);
    CompletableFuture<Request> waiting =
        inThread(() -> disk.enter(ServiceClass.SMALL_READ, costly, 0, null, null, Long.MAX_VALUE));
    await().untilTrue(matching);

    try {
      assertThat(inThread(() -> enter(ServiceClass.SMALL_READ)))
          .succeedsWithin(Duration.ofSeconds(10))
          .matches(Request::isStarted);
      assertThat(waiting).isNotDone();
    } finally {
      match.complete(Share.DEFAULT);
    }
    assertThat(waiting.join().isStarted()).isTrue();
  }

  @Test
  void anotherProcesssFileThatNeverAnswersLosesItsChunkAndTheTurnsGoOn() {
    AtomicLong skipped = new AtomicLong();
    disk = newDisk(Duration.ZERO, () -> System.nanoTime() + skipped.get());
    startThreads();
    OneChunk locked = new OneChunk();
    OneChunk next = new OneChunk();
    next.answer.complete(null);
    disk.offer(locked);
    locked.entered.join();
    disk.offer(next);

    skipped.set(Duration.ofSeconds(5).toNanos());

    assertThat(locked.failed.join()).isTrue();
    assertThat(next.failed.join()).isFalse();
    locked.answer.complete(null);
    await().until(() -> !locked.entered.join().isAlive());
    assertThat(cleanedUp).isFalse();
    assertThat(disk.isStopped()).isFalse();
  }

  private static final class OneChunk extends Stream {
    final CompletableFuture<Thread> entered = new CompletableFuture<>();
    final CompletableFuture<Void> answer = new CompletableFuture<>();
    final CompletableFuture<Boolean> failed = new CompletableFuture<>();
    private boolean given;

    OneChunk() {
      super(ServiceClass.STREAM, TENANT, Direction.READ);
    }

    @Override
    public Demand demand() {
      return given ? Demand.NONE : Demand.FULL;
    }

    @Override
    public Chunk nextChunk(long mostBytes) {
      if (given) {
        return null;
      }
      given = true;
      return new Transfer(this, 4096) {
        @Override
        public boolean isForeign() {
          return true;
        }

        @Override
        public void begin() {}

        @Override
        public void await() {
          entered.complete(Thread.currentThread());
          answer.join();
        }

        @Override
        public Work asWork(long serviceNanos) {
          return new Work(Requester.SYSTEM, false, bytes(), serviceNanos, 0);
        }

        @Override
        public void ended(IOException failure) {
          failed.complete(failure != null);
        }
      };
    }
  }

  private void startThreads() {
    DiskThreads.start(
        disk,
        "test",
        new Ledger(1, System::nanoTime, work -> {}),
        () -> {},
        () -> cleanedUp.set(true));
  }

  private Request enter(ServiceClass service) {
    return disk.enter(service, TENANT, 0, null, null, Long.MAX_VALUE);
  }

  private boolean waitOn(ScheduledDisk.Wakeup wakeup) {
    return disk.awaitOwed(wakeup, () -> false, Long.MAX_VALUE);
  }

  private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, step -> new Thread(step).start());
  }

  private static final class BrokenStream extends Stream {
    private final boolean atOnce;

    BrokenStream(boolean atOnce) {
      super(ServiceClass.STREAM, TENANT, Direction.READ);
      this.atOnce = atOnce;
    }

    @Override
    public Demand demand() {
      if (atOnce) {
        throw new IllegalStateException("injected");
      }
      return Demand.FULL;
    }

    @Override
    public Chunk nextChunk(long mostBytes) {
      throw new IllegalStateException("injected");
    }
  }
}
