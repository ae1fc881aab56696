package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.ServiceClass.HIGH_OPENING;
import static dev.headway.core.dispatch.ServiceClass.HIGH_READ;
import static dev.headway.core.dispatch.ServiceClass.SMALL_READ;
import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.core.device.InFlightBudget;
import dev.headway.core.dispatch.ServiceClass.Entry;
import dev.headway.core.dispatch.ServiceClass.Trait;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiskSchedulerTest {
  private static final int TURN_CHUNKS = 128;
  private static final TenantId REPAIR = FakeStream.tenant("repair");

  private final TestScheduler scheduler = new TestScheduler(0);
  private long asked;

  @Test
  void highReadsGoAtOnceAndTogetherAndNoChunkStartsUntilTheLastEnds() {
    scheduler.join(FakeStream.endless(), 0);
    assertThat(scheduler.nextChunk(0)).isNotNull();

    Request first = ask(HIGH_READ, 0);
    Request second = ask(HIGH_READ, 0);
    assertThat(List.of(first, second)).allMatch(Request::isStarted);
    scheduler.finishChunk(MS);
    scheduler.finish(first, 10 * MS);
    assertThat(scheduler.nextChunk(10 * MS)).isNull();

    scheduler.finish(second, 20 * MS);
    assertThat(scheduler.nextChunk(20 * MS)).isNotNull();
  }

  @Test
  void atMostTwoChunksAreAtTheDisk() {
    scheduler.join(FakeStream.endless(), 0);
    assertThat(scheduler.nextChunk(0)).isNotNull();
    assertThat(scheduler.nextChunk(0)).isNotNull();
    assertThat(scheduler.nextChunk(0)).isNull();
    scheduler.finishChunk(0);
    assertThat(scheduler.nextChunk(0)).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({"2, 10, 2, false", "2, 70, 1, false", "1, 70, 2, false", "2, 70, 2, true"})
  void aPriorityCommandYieldsOnlyToTheQueuedEndOfATurn(
      int streams, int done, int atDisk, boolean yields) {
    IntStream.range(0, streams).forEach(i -> scheduler.join(FakeStream.endless(), 0));
    long now = 0;
    for (int i = 0; i < done; i++) {
      scheduler.nextChunk(now);
      now += 3 * MS / 2;
      scheduler.finishChunk(now);
    }
    for (int i = 0; i < atDisk; i++) {
      scheduler.nextChunk(now);
    }

    assertThat(ask(HIGH_READ, now).overtakeAtNanos() - now)
        .isBetween(yields ? MS : 0, yields ? 2 * MS : 0);
  }

  @Test
  void aSlowOpenHoldsTheTurns() {
    scheduler.join(FakeStream.endless(), 0);
    Request opening = ask(HIGH_OPENING, 0);
    assertThat(opening.isStarted()).isTrue();
    assertThat(scheduler.nextChunk(MS)).isNull();
    scheduler.finish(opening, MS);
    assertThat(scheduler.nextChunk(MS)).isNotNull();
  }

  @Test
  void streamsGetWholeTurnsInOrder() {
    FakeStream a = FakeStream.endless();
    FakeStream b = FakeStream.endless();
    scheduler.join(a, 0);
    scheduler.join(b, 0);
    scheduler.join(a, 0);

    assertThat(take(TURN_CHUNKS)).containsOnly(a);
    assertThat(take(TURN_CHUNKS)).containsOnly(b);
    assertThat(take(TURN_CHUNKS)).containsOnly(a);
  }

  @Test
  void aTurnOutlivesAnEarlyInterruptionButEndsAtALateOne() {
    FakeStream a = FakeStream.endless();
    FakeStream b = FakeStream.endless();
    scheduler.join(a, 0);
    scheduler.join(b, 0);

    take(10);
    scheduler.finish(ask(HIGH_READ, 0), 0);
    assertThat(take(TURN_CHUNKS / 2)).containsOnly(a);
    scheduler.finish(ask(HIGH_READ, 0), 0);
    assertThat(take(1)).containsOnly(b);
  }

  @Test
  void aStreamWithNothingToDoGivesUpItsTurn() {
    FakeStream brief = new FakeStream(1, false);
    FakeStream next = FakeStream.endless();
    scheduler.join(brief, 0);
    scheduler.join(next, 0);
    assertThat(take(2)).containsExactly(brief, next);
    assertThat(scheduler.core.load().streams()).isEqualTo(1);
  }

  @Test
  void lowGetsAQuarterOfNormal() {
    OrderlyDisk run = new OrderlyDisk();
    FakeStream low = run.join(new FakeStream(Long.MAX_VALUE, true));
    FakeStream normal = run.join(FakeStream.endless());
    run.run(30_000);
    assertThat((double) low.taken / normal.taken).isCloseTo(0.25, within(0.02));
  }

  @Test
  void smallReadsGoSeveralAtOnceAheadOfChunksButBehindHighReads() {
    scheduler.join(FakeStream.endless(), 0);
    Request high = ask(HIGH_READ, 0);
    List<Request> small = IntStream.range(0, 6).mapToObj(i -> ask(SMALL_READ, 0)).toList();
    assertThat(small).noneMatch(Request::isStarted);

    scheduler.finish(high, MS);
    assertThat(small).filteredOn(Request::isStarted).containsExactlyElementsOf(small.subList(0, 4));
    assertThat(scheduler.nextChunk(MS)).isNull();
  }

  @Test
  void withNoHighReadsSmallOnesMayFillTheDrivesQueue() {
    List<Request> small = IntStream.range(0, 40).mapToObj(i -> ask(SMALL_READ, 0)).toList();
    assertThat(small).filteredOn(Request::isStarted).hasSize(32);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void syncsHoldChunksBackButNeverSmallReadsHoweverLongTheyTake(boolean high) {
    ServiceClass kind = high ? ServiceClass.HIGH_SYNC : ServiceClass.SYNC;
    scheduler.join(FakeStream.endless(), 0);
    scheduler.finish(ask(HIGH_READ, 0), 0);
    assertThat(IntStream.range(0, 4).mapToObj(i -> ask(kind, 0))).allMatch(Request::isStarted);
    assertThat(scheduler.nextChunk(MS)).isNull();
    for (long now = MS; now < 1000 * MS; now += 10 * MS) {
      Request small = ask(SMALL_READ, now);
      assertThat(small.isStarted()).isTrue();
      scheduler.finish(small, now);
    }
  }

  @Test
  void aHighSyncGoesBesideAHighReadAndAnyOtherAfterIt() {
    ask(HIGH_READ, 0);
    assertThat(ask(ServiceClass.HIGH_SYNC, 0).isStarted()).isTrue();
    assertThat(ask(ServiceClass.SYNC, 0).isStarted()).isFalse();
  }

  @Test
  void anOverdueSyncNeedsNoCreditButIsChargedAndLetsHighReadsFirst() {
    scheduler.configure(new Shares(tenant -> new Share(1, 0, 0.01), false), 0);
    scheduler.finish(ask(ServiceClass.LATE_SYNC, 0), 100 * MS);
    assertThat(ask(ServiceClass.SYNC, 100 * MS).isStarted()).isFalse();

    Request high = ask(HIGH_READ, 100 * MS);
    Request overdue = ask(ServiceClass.LATE_SYNC, 100 * MS);
    assertThat(overdue.isStarted()).isFalse();
    scheduler.finish(high, 110 * MS);
    assertThat(overdue.isStarted()).isTrue();
  }

  @Test
  void aWithdrawnRequestNeverStarts() {
    Request high = ask(HIGH_READ, 0);
    Request small = ask(SMALL_READ, 0);
    scheduler.finish(small, 0);
    scheduler.finish(high, 0);
    assertThat(small.isStarted()).isFalse();
  }

  @Test
  void underAFloodOfHighReadsTheRestKeepATenth() {
    OrderlyDisk run = new OrderlyDisk();
    run.join(FakeStream.endless());
    run.flood(HIGH_READ, 8);
    run.run(60_000);
    assertThat(run.chunkMs / 60_000.0).isCloseTo(0.1, within(0.015));
    assertThat(run.longestWaitMs.get(HIGH_READ)).isLessThan(8L * OrderlyDisk.PASS_MS + 70);
  }

  @Test
  void occasionalHighReadsNeverWait() {
    OrderlyDisk run = new OrderlyDisk();
    run.join(FakeStream.endless());
    for (int i = 0; i < 500; i++) {
      run.request(HIGH_READ, () -> {});
      run.run(20);
    }
    assertThat(run.longestWaitMs.get(HIGH_READ)).isZero();
  }

  @Test
  void aFloodOfSmallReadsSharesTheDiskEvenlyWithTheStreams() {
    OrderlyDisk run = new OrderlyDisk();
    run.join(FakeStream.endless());
    run.flood(SMALL_READ, 8);
    run.run(60_000);
    assertThat(run.chunkMs / 60_000.0).isCloseTo(0.5, within(0.05));
  }

  @Test
  void aHighReadThatNeverEndsCannotStopTheRest() {
    OrderlyDisk run = new OrderlyDisk();
    run.join(FakeStream.endless());
    run.scheduler.ask(HIGH_READ, FakeStream.ANYONE, 0, 0, () -> {}, run.now);
    run.run(30_000);
    assertThat(run.chunkMs / 30_000.0).isCloseTo(0.1, within(0.015));
  }

  @Test
  void turnsShrinkToKeepARoundUnderTenSeconds() {
    OrderlyDisk run = new OrderlyDisk();
    List<FakeStream> streams =
        IntStream.range(0, 200).mapToObj(i -> run.join(FakeStream.endless())).toList();
    run.run(30_000);
    assertThat(streams).allMatch(stream -> stream.taken > 0);
    assertThat(run.longestStreamWaitMs).isLessThan(10_000);
  }

  @Test
  void aStreamThatHasWaitedTooLongGetsOneChunkEvenBesideHighReads() {
    FakeStream stream = FakeStream.endless();
    scheduler.join(stream, 0);
    long late = LIMITS.patienceNanos();
    ask(HIGH_READ, late);
    assertThat(scheduler.nextChunk(late).stream()).isSameAs(stream);
    assertThat(scheduler.nextChunk(late)).isNull();
  }

  @Test
  void aStreamThatHasWaitedTooLongGetsDataAlongWithItsChecksums() {
    FakeStream stream = FakeStream.endless();
    stream.preludes = 2;
    scheduler.join(stream, 0);
    long late = LIMITS.patienceNanos();
    ask(HIGH_READ, late);
    while (scheduler.nextChunk(late) != null) {
      scheduler.finishChunk(late);
    }
    assertThat(stream.taken).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFloorHoldsWhileEveryOtherStreamHasWaitedTooLong(boolean besideHighReads) {
    Share floor = new Share(1, 0.1, 1);
    scheduler.configure(new Shares(id -> id.equals(REPAIR) ? floor : Share.DEFAULT, false), 0);
    for (int i = 0; i < 1000; i++) {
      scheduler.join(FakeStream.endless(), 0);
    }
    FakeStream copy = new FakeStream(REPAIR, Stream.Direction.READ, 1000, false);
    scheduler.join(copy, 0);
    long now = LIMITS.patienceNanos();
    for (int i = 0; i < 500; i++) {
      Request high = besideHighReads ? ask(HIGH_READ, now) : null;
      assertThat(scheduler.nextChunk(now)).isNotNull();
      now += 10 * MS;
      scheduler.finishChunk(now);
      if (high != null) {
        scheduler.finish(high, now);
      }
    }
    assertThat(copy.taken).isBetween(45L, 55L);
  }

  @Test
  void aFloorHoldsFromTheStartThoughItsTenantOnceHadTheWholeDisk() {
    Share floor = new Share(0.01, 0.1, 1);
    OrderlyDisk run = new OrderlyDisk();
    run.scheduler.configure(
        new Shares(id -> id.equals(REPAIR) ? floor : Share.DEFAULT, false), run.now);
    run.join(new FakeStream(REPAIR, Stream.Direction.READ, 1000, false));
    run.run(60_000);
    IntStream.range(0, 200).forEach(i -> run.join(FakeStream.endless()));
    FakeStream repair = run.join(new FakeStream(REPAIR, Stream.Direction.READ, 1000, false));
    run.run(3000);
    assertThat(repair.taken * OrderlyDisk.CHUNK_MS).isGreaterThanOrEqualTo(250);
  }

  @Test
  void inAFloodEveryFloorHolds() {
    Share floor = new Share(0.01, 0.2, 1);
    OrderlyDisk run = new OrderlyDisk();
    run.scheduler.configure(
        new Shares(id -> id.equals(FakeStream.ANYONE) ? Share.DEFAULT : floor, false), run.now);
    IntStream.range(0, 200).forEach(i -> run.join(FakeStream.endless()));
    FakeStream repair =
        run.join(new FakeStream(REPAIR, Stream.Direction.READ, Long.MAX_VALUE, false));
    FakeStream other =
        run.join(
            new FakeStream(
                FakeStream.tenant("other"), Stream.Direction.READ, Long.MAX_VALUE, false));
    run.flood(HIGH_READ, 16);
    run.run(120_000);
    assertThat(List.of(repair, other))
        .allSatisfy(
            one ->
                assertThat((double) one.taken * OrderlyDisk.CHUNK_MS / run.chunkMs)
                    .isCloseTo(0.2, within(0.03)));
  }

  @Test
  void smallReadsInTurnAndOnCreditHaveOneDepthBesideHighReads() {
    TenantId greedy = FakeStream.tenant("greedy");
    scheduler.configure(new Shares(id -> new Share(1, 0, 1), false), 0);
    scheduler.finish(ask(HIGH_READ, 0), 0);
    List<Request> reads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      ServiceClass inTurn =
          new ServiceClass(
              ServiceClass.SMALL,
              ServiceClass.TURNS,
              Entry.IN_TURN,
              1,
              Trait.BUDGETED,
              Trait.CHARGED);
      reads.add(scheduler.ask(inTurn, greedy, 0, 4096, () -> {}, 0));
    }
    IntStream.range(0, 8).forEach(i -> reads.add(ask(SMALL_READ, 0)));
    assertThat(reads).filteredOn(Request::isStarted).hasSize(4);
  }

  @Test
  void aServiceClassIsAddedAsARow() {
    ServiceClass index =
        new ServiceClass(
            ServiceClass.URGENT + 1, ServiceClass.SMALL, Entry.AT_ONCE, 1, Trait.PROTECTED);
    Request high = ask(HIGH_READ, 0);
    Request lookUp = ask(index, 0);
    Request small = ask(SMALL_READ, 0);
    scheduler.finish(high, MS);
    assertThat(lookUp.isStarted()).isTrue();
    assertThat(small.isStarted()).isFalse();
    scheduler.finish(lookUp, 2 * MS);
    assertThat(small.isStarted()).isTrue();
  }

  @Test
  void anyNumberOfSyncsGoTogether() {
    scheduler.finish(ask(HIGH_READ, 0), 0);
    assertThat(IntStream.range(0, 600).mapToObj(i -> ask(ServiceClass.SYNC, 0)))
        .allMatch(Request::isStarted);
  }

  @Test
  void lowReadsFillTheDrivesQueueUnlessSomebodyMoreUrgentReads() {
    List<Request> low =
        IntStream.range(0, 16).mapToObj(i -> ask(ServiceClass.LOW_WORK, 0)).toList();
    assertThat(low).allMatch(Request::isStarted);
    low.forEach(read -> scheduler.finish(read, 0));

    scheduler.finish(ask(SMALL_READ, 0), 0);
    assertThat(IntStream.range(0, 16).mapToObj(i -> ask(ServiceClass.LOW_WORK, 0)))
        .filteredOn(Request::isStarted)
        .hasSize(4);
  }

  @Test
  void aHighReadThatWaitsOutTheFloorIsWokenAtTheRightTime() {
    Request flood = ask(HIGH_READ, 0);
    ask(ServiceClass.SYNC, 0);
    scheduler.finish(flood, 410 * MS);
    Request held = ask(HIGH_READ, 410 * MS);
    assertThat(held.isStarted()).isFalse();

    long dueAt = 410 * MS + scheduler.sleepNanos();
    assertThat(dueAt).isCloseTo(455 * MS, within(MS));
    scheduler.core.advance(dueAt - 10);
    assertThat(held.isStarted()).isFalse();
    scheduler.core.advance(dueAt);
    assertThat(held.isStarted()).isTrue();
  }

  @Test
  void aHighStreamIsOneTenantAmongTheRest() {
    OrderlyDisk run = new OrderlyDisk();
    FakeStream high =
        run.join(
            new FakeStream(
                ServiceClass.HIGH_STREAM,
                FakeStream.ANYONE,
                Stream.Direction.READ,
                Long.MAX_VALUE));
    IntStream.range(0, 5)
        .forEach(
            i ->
                run.join(
                    new FakeStream(
                        FakeStream.tenant("" + i), Stream.Direction.READ, Long.MAX_VALUE, false)));
    run.run(60_000);
    assertThat((double) high.taken * OrderlyDisk.CHUNK_MS / run.chunkMs)
        .isCloseTo(1.0 / 6, within(0.02));
  }

  @Test
  void aDiskThatServesOnlyHighReadsIsNotIdle() {
    OrderlyDisk run = new OrderlyDisk();
    for (int i = 0; i < 500; i++) {
      run.request(HIGH_READ, () -> {});
      run.run(OrderlyDisk.PASS_MS + 2);
    }
    assertThat(run.scheduler.core.load().requests()).isZero();
    assertThat(run.scheduler.core.load().pressure()).isGreaterThanOrEqualTo(0.7);
  }

  @Test
  void aDiskThatHasServedOneReadIsAsIdleAsANewOne() {
    OrderlyDisk run = new OrderlyDisk();
    run.request(HIGH_READ, () -> {});
    run.run(OrderlyDisk.PASS_MS + 2);
    assertThat(run.scheduler.core.load().pressure()).isZero();
  }

  @Test
  void aChunkThatEndsFirstIsTheOneThatIsCharged() {
    scheduler.join(FakeStream.endless(), 0);
    Chunk first = scheduler.nextChunk(0);
    Chunk failed = scheduler.nextChunk(0);
    scheduler.finish(failed, 0);
    scheduler.finish(first, 9 * MS);
    assertThat(List.of(first.diskNanos(), failed.diskNanos())).containsExactly(9 * MS, 0L);
  }

  @Test
  void aReaderGoesAloneOnlyWhileItIsInNobodysWay() {
    FakeStream alone = FakeStream.endless();
    assertThat(scheduler.core.goesAlone(alone, 0, 0)).isTrue();
    assertThat(scheduler.core.goesAlone(FakeStream.endless(), 0, MS)).isFalse();
    scheduler.core.forget(alone);
    FakeStream next = FakeStream.endless();
    assertThat(scheduler.core.goesAlone(next, 0, MS)).isTrue();

    scheduler.finish(ask(SMALL_READ, MS), MS);
    assertThat(scheduler.core.goesAlone(next, 0, InFlightBudget.MEMORY_NANOS)).isFalse();
    assertThat(scheduler.core.goesAlone(next, 0, InFlightBudget.MEMORY_NANOS + MS)).isTrue();
    scheduler.configure(new Shares(id -> new Share(1, 0, 0.5), false), 60_000 * MS);
    assertThat(scheduler.core.goesAlone(next, 0, 60_000 * MS)).isFalse();
  }

  @Test
  void patienceStaysFarBelowTheClientsTimeOut() {
    assertThat(new Limits(1, 0.1, TestScheduler.GOAL, Duration.ofSeconds(3)).patienceNanos())
        .isEqualTo(625 * MS);
    assertThat(new Limits(1, 0.1, TestScheduler.GOAL, Duration.ZERO).patienceNanos())
        .isEqualTo(12_500 * MS);
  }

  private Request ask(ServiceClass kind, long now) {
    return scheduler.ask(kind, FakeStream.ANYONE, ++asked << 30, 4096, () -> {}, now);
  }

  private List<FakeStream> take(int chunks) {
    List<FakeStream> owners = new ArrayList<>();
    for (int i = 0; i < chunks; i++) {
      owners.add(scheduler.nextChunk(0).stream());
      scheduler.finishChunk(0);
    }
    return owners;
  }
}
