package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.core.DiskCosts;
import dev.headway.core.Limits;
import dev.headway.core.Pass;
import dev.headway.core.Shares;
import dev.headway.core.Stream;
import dev.headway.core.TenantId;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.status.Counter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class GateTest {
  private final Counters counters = new Counters();
  private Gate gate =
      new Gate(
          new Limits(1 << 20, 0.1, Duration.ZERO),
          Shares.EQUAL,
          DiskCosts.TYPICAL,
          counters,
          new Ledger(1, System::nanoTime));

  @AfterEach
  void stop() {
    gate.stop();
  }

  @Test
  void anExceptionInTheSchedulerStopsTheGateAndReleasesItsWaiters() {
    AtomicBoolean cleanedUp = new AtomicBoolean();
    gate.start("test", now -> {}, () -> cleanedUp.set(true));
    CompletableFuture<Boolean> waiter = CompletableFuture.supplyAsync(this::waitForNothing);

    gate.lock.lock();
    gate.offer(new BrokenStream());
    gate.lock.unlock();

    assertThat(waiter.join()).isFalse();
    await().untilTrue(cleanedUp);
    assertThat(gate.isStopped()).isTrue();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void stoppingWakesEveryWaiterItselfAndIsNoFault() {
    List<Condition> signals = new ArrayList<>();
    List<CompletableFuture<Boolean>> waiters = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Condition signal = gate.lock.newCondition();
      signals.add(signal);
      waiters.add(
          CompletableFuture.supplyAsync(
              () -> gate.lockedGet(() -> gate.awaitOwed(signal, () -> false, Long.MAX_VALUE)),
              work -> new Thread(work).start()));
    }
    await().until(() -> gate.waiters() == 20);

    gate.locked(
        () -> {
          gate.stop();
          // Without a signal they would sleep on to their next poll.
          assertThat(signals).noneMatch(gate.lock::hasWaiters);
        });

    assertThat(waiters).allMatch(waiter -> !waiter.join());
    assertThat(gate.waiters()).isZero();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void anInterruptEndsAWaitAndStaysSetForHadoop() {
    gate.enter(Pass.Kind.HIGH, TenantId.SYSTEM, 0, 0, null, Long.MAX_VALUE);
    Thread.currentThread().interrupt();
    Pass small = gate.enter(Pass.Kind.SMALL, TenantId.SYSTEM, 0, 0, null, Long.MAX_VALUE);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(small.isGranted()).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void aWaitThatIsNeverAnsweredEndsAndIsCounted() {
    gate =
        new Gate(
            new Limits(1 << 20, 0.1, Duration.ofMillis(100)),
            Shares.EQUAL,
            DiskCosts.TYPICAL,
            counters,
            new Ledger(1, System::nanoTime));
    assertThat(waitForNothing()).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void aSmallReadGetsItsFloorEvenIfAHighReadAndTheDisksThreadAreStuck() {
    gate.enter(Pass.Kind.HIGH, TenantId.SYSTEM, 0, 0, null, Long.MAX_VALUE);
    assertThat(gate.enter(Pass.Kind.SMALL, TenantId.SYSTEM, 0, 0, null, Long.MAX_VALUE).isGranted())
        .isTrue();
  }

  @Test
  void onlyAnOpenThatIsSlowCounts() {
    Openings openings = new Openings();
    openings.begin(this, 0);
    assertThat(openings.anySlow(Openings.SLOW_NANOS - 1)).isFalse();
    assertThat(openings.anySlow(Openings.SLOW_NANOS)).isTrue();
    openings.end(this);
    assertThat(openings.anySlow(Openings.SLOW_NANOS)).isFalse();
  }

  private boolean waitForNothing() {
    gate.lock.lock();
    try {
      return gate.awaitOwed(gate.lock.newCondition(), () -> false, Long.MAX_VALUE);
    } finally {
      gate.lock.unlock();
    }
  }

  private static final class BrokenStream extends Stream<Transfer> {
    BrokenStream() {
      super(TenantId.SYSTEM, Direction.READ, false);
    }

    @Override
    public Demand demand() {
      return Demand.FULL;
    }

    @Override
    public Transfer nextChunk() {
      throw new IllegalStateException("injected");
    }
  }
}
