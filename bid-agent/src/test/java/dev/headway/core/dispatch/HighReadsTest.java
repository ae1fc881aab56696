package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.ServiceClass.HIGH_READ;
import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.Attainment;
import dev.headway.core.device.Objective;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objectives and deadlines. */
class HighReadsTest {
  private static final Objective LOOSE = new Objective(99, 150 * MS);
  private static final long NO_DEADLINE = Long.MAX_VALUE;
  private static final TenantId WEB = FakeStream.tenant("web");

  private final TestScheduler scheduler =
      new TestScheduler(
          LIMITS.aimingAt(new Objectives(List.of(LOOSE), any -> Optional.of(LOOSE))),
          Shares.EQUAL,
          0);
  private final Locality locality = new Locality();
  private final List<Request> started = new ArrayList<>();
  private long now;
  private long address;

  @Test
  void readsGatherBesideAStreamAndGoTogetherInTime() {
    stream();
    Request first = ask(LOOSE, NO_DEADLINE);
    long alone = scheduler.sleepNanos();
    now += 10 * MS;
    Request second = ask(LOOSE, NO_DEADLINE);

    assertThat(started).isEmpty();
    assertThat(now + scheduler.sleepNanos()).isLessThan(alone).isBetween(60 * MS, 120 * MS);
    sleep();
    assertThat(started).containsExactly(first, second);
    assertThat(first.gatheredNanos()).isEqualTo(now);
  }

  @Test
  void noReadIsHeldOnADiskWithoutBulkWork() {
    assertThat(ask(LOOSE, NO_DEADLINE).isStarted()).isTrue();
  }

  @Test
  void heldReadsGoWhenTheBulkWorkEnds() {
    scheduler.join(new FakeStream(1, false), now);
    scheduler.nextChunk(now);
    Request read = ask(LOOSE, NO_DEADLINE);
    assertThat(read.isStarted()).isFalse();

    assertThat(scheduler.nextChunk(now)).isNull();
    scheduler.finishChunk(now + MS);
    assertThat(read.isStarted()).isTrue();
  }

  @Test
  void heldReadsGoWithAnyThatMovesTheHeadAnyway() {
    for (ServiceClass service : List.of(HIGH_READ, ServiceClass.SMALL_READ, ServiceClass.SYNC)) {
      stream();
      Request held = ask(LOOSE, NO_DEADLINE);
      assertThat(held.isStarted()).isFalse();
      Request other = scheduler.ask(service, WEB, address += 1L << 30, 4096, () -> {}, now);

      assertThat(held.isStarted()).isTrue();
      scheduler.finishChunk(now);
      scheduler.finish(held, now);
      scheduler.finish(other, now);
    }
  }

  @Test
  void aClientThatWaitsForEachAnswerIsSoonHeldNoMore() {
    List<Boolean> held = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      stream();
      scheduler.core.advance(now += 5 * MS);
      Request read = ask(LOOSE, NO_DEADLINE);
      held.add(!read.isStarted());
      if (!read.isStarted()) {
        sleep();
      }
      scheduler.finishChunk(now);
      scheduler.finish(read, now += 12 * MS);
    }
    assertThat(held.get(0)).isTrue();
    assertThat(held.subList(30, 200)).containsOnly(false);
  }

  @Test
  void theRestOfACallIsNotHeldASecondTime() {
    stream();
    Request first = ask(LOOSE, NO_DEADLINE);
    sleep();
    scheduler.finishChunk(now);
    scheduler.finish(first, now += 12 * MS);
    stream();
    address -= (1L << 30) - first.bytes();

    assertThat(ask(LOOSE, NO_DEADLINE).isStarted()).isTrue();
  }

  @Test
  void theBudgetGrowsOnlyWhileAllReadsCanAffordIt() {
    scheduler.finish(ask(LOOSE, NO_DEADLINE), now);
    long wide = scheduler.core.chunkBytes();
    scheduler.finish(ask(null, NO_DEADLINE), now);
    scheduler.finish(ask(LOOSE, NO_DEADLINE), now);
    assertThat(scheduler.core.chunkBytes()).isLessThan(wide);

    now += 31_000 * MS;
    scheduler.finish(ask(LOOSE, NO_DEADLINE), now);
    assertThat(scheduler.core.chunkBytes()).isEqualTo(wide);
  }

  @Test
  void aDeadlineAloneDelaysNoRead() {
    stream();
    assertThat(ask(null, 10_000 * MS).isStarted()).isTrue();
  }

  @Test
  void aDeadlineCutsTheWaitForCompanyShort() {
    stream();
    Request read = ask(LOOSE, 70 * MS);
    sleep();

    assertThat(read.isStarted()).isTrue();
    assertThat(now).isBetween(MS, (70 - 12) * MS);
  }

  @Test
  void theFloorsRunHoldsNoReadPastItsDeadline() {
    scheduler.join(FakeStream.endless(), now);
    ask(null, NO_DEADLINE);
    sleep();
    long askedAt = now;
    Request patient = ask(null, NO_DEADLINE);
    Request hurried = ask(null, 50 * MS);
    assertThat(hurried.isStarted()).isFalse();

    sleep();
    assertThat(hurried.isStarted()).isTrue();
    assertThat(patient.isStarted()).isFalse();
    assertThat(now - askedAt).isLessThan((50 - 12) * MS);
  }

  @Test
  void aFloodGoesByEarliestDeadlineAndCannotBuyItselfOutOfItsBound() {
    scheduler.finish(
        scheduler.ask(HIGH_READ, FakeStream.tenant("modest"), 0, 4096, () -> {}, now), now);
    IntStream.range(0, 5).forEach(i -> ask(null, NO_DEADLINE));
    Request none = ask(null, NO_DEADLINE);
    Request late = ask(null, 900 * MS);
    Request soon = ask(null, 500 * MS);
    for (int i = 0; i < 3; i++) {
      scheduler.finish(started.get(i), now);
    }
    assertThat(started.subList(5, 8)).containsExactly(soon, late, none);

    IntStream.range(0, 20).forEach(i -> ask(null, MS));
    scheduler.core.advance(now + 100 * MS);
    assertThat(started).hasSize(9);
  }

  @Test
  void anObjectiveIsReportedWhileItIsInForceAndHasReads() {
    for (long ms : new long[] {10, 10, 10, 200}) {
      scheduler.finish(ask(LOOSE, NO_DEADLINE), now += ms * MS);
    }
    assertThat(scheduler.core.attainments()).map(Attainment::ratio).containsExactly(0.75);
    scheduler.core.advance(now += 301_000 * MS);
    assertThat(scheduler.core.attainments()).isEmpty();

    scheduler.finish(ask(LOOSE, NO_DEADLINE), now);
    scheduler.configure(Shares.EQUAL, now);
    assertThat(scheduler.core.attainments()).isEmpty();
  }

  /** Leaves a stream with a chunk at the disk. */
  private void stream() {
    if (scheduler.core.load().streams() == 0) {
      scheduler.join(FakeStream.endless(), now);
    }
    assertThat(scheduler.nextChunk(now)).isNotNull();
  }

  private void sleep() {
    now += scheduler.sleepNanos();
    scheduler.core.advance(now);
  }

  private Request ask(Objective objective, long deadlineNanos) {
    Request[] read = {null};
    address += 1L << 30;
    read[0] =
        new Request(
            HIGH_READ,
            WEB,
            65_536,
            locality.place(WEB, address, 65_536, now),
            () -> started.add(read[0]));
    read[0].aimAt(objective, deadlineNanos);
    scheduler.core.ask(read[0], now);
    return read[0];
  }
}
