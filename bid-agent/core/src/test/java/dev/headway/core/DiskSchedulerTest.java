package dev.headway.core;

import static dev.headway.core.Pass.Kind.HIGH;
import static dev.headway.core.Pass.Kind.OPENING;
import static dev.headway.core.Pass.Kind.SMALL;
import static dev.headway.core.Simulation.LIMITS;
import static dev.headway.core.Simulation.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DiskSchedulerTest {
  private static final int TURN_CHUNKS = 128;

  private final DiskScheduler<FakeStream.Piece> scheduler = new DiskScheduler<>(LIMITS, 0);

  @Test
  void highReadsGoAtOnceAndTogetherAndNoChunkStartsUntilTheLastEnds() {
    scheduler.join(FakeStream.endless(), 0);
    assertThat(scheduler.nextChunk(0)).isNotNull();

    Pass first = ask(HIGH, 0);
    Pass second = ask(HIGH, 0);
    assertThat(List.of(first, second)).allMatch(Pass::isGranted);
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

    assertThat(ask(HIGH, now).overtakeAtNanos() - now)
        .isBetween(yields ? MS : 0, yields ? 2 * MS : 0);
  }

  @Test
  void aSlowOpenHoldsTheTurns() {
    scheduler.join(FakeStream.endless(), 0);
    Pass opening = ask(OPENING, 0);
    assertThat(opening.isGranted()).isTrue();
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
    scheduler.finish(ask(HIGH, 0), 0);
    assertThat(take(TURN_CHUNKS / 2)).containsOnly(a);
    scheduler.finish(ask(HIGH, 0), 0);
    assertThat(take(1)).containsOnly(b);
  }

  @Test
  void aStreamWithNothingToDoGivesUpItsTurn() {
    FakeStream brief = new FakeStream(1, false);
    FakeStream next = FakeStream.endless();
    scheduler.join(brief, 0);
    scheduler.join(next, 0);
    assertThat(take(2)).containsExactly(brief, next);
    assertThat(scheduler.streams()).isEqualTo(1);
  }

  @Test
  void lowGetsAQuarterOfNormal() {
    Simulation run = new Simulation();
    FakeStream low = run.join(new FakeStream(Long.MAX_VALUE, true));
    FakeStream normal = run.join(FakeStream.endless());
    run.run(30_000);
    assertThat((double) low.taken / normal.taken).isCloseTo(0.25, within(0.02));
  }

  @Test
  void smallReadsGoSeveralAtOnceAheadOfChunksButBehindHighReads() {
    scheduler.join(FakeStream.endless(), 0);
    Pass high = ask(HIGH, 0);
    List<Pass> small = IntStream.range(0, 6).mapToObj(i -> ask(SMALL, 0)).toList();
    assertThat(small).noneMatch(Pass::isGranted);

    scheduler.finish(high, MS);
    assertThat(small).filteredOn(Pass::isGranted).containsExactlyElementsOf(small.subList(0, 4));
    assertThat(scheduler.nextChunk(MS)).isNull();
  }

  @Test
  void withNoHighReadsSmallOnesMayFillTheDrivesQueue() {
    List<Pass> small = IntStream.range(0, 40).mapToObj(i -> ask(SMALL, 0)).toList();
    assertThat(small).filteredOn(Pass::isGranted).hasSize(32);
  }

  @ParameterizedTest
  @EnumSource(names = {"HIGH_SYNC", "SYNC"})
  void syncsHoldChunksBackButNeverSmallReadsHoweverLongTheyTake(Pass.Kind kind) {
    scheduler.join(FakeStream.endless(), 0);
    scheduler.finish(ask(HIGH, 0), 0);
    assertThat(IntStream.range(0, 4).mapToObj(i -> ask(kind, 0))).allMatch(Pass::isGranted);
    assertThat(scheduler.nextChunk(MS)).isNull();
    for (long now = MS; now < 1000 * MS; now += 10 * MS) {
      Pass small = ask(SMALL, now);
      assertThat(small.isGranted()).isTrue();
      scheduler.finish(small, now);
    }
  }

  @Test
  void aHighSyncGoesBesideAHighReadAndAnyOtherAfterIt() {
    ask(HIGH, 0);
    assertThat(ask(Pass.Kind.HIGH_SYNC, 0).isGranted()).isTrue();
    assertThat(ask(Pass.Kind.SYNC, 0).isGranted()).isFalse();
  }

  @Test
  void anOverdueSyncNeedsNoCreditButIsChargedAndLetsHighReadsFirst() {
    scheduler.configure(LIMITS, new Shares(tenant -> new Share(1, 0, 0.01), false), 0);
    scheduler.finish(ask(Pass.Kind.OVERDUE_SYNC, 0), 100 * MS);
    assertThat(ask(Pass.Kind.SYNC, 100 * MS).isGranted()).isFalse();

    Pass high = ask(HIGH, 100 * MS);
    Pass overdue = ask(Pass.Kind.OVERDUE_SYNC, 100 * MS);
    assertThat(overdue.isGranted()).isFalse();
    scheduler.finish(high, 110 * MS);
    assertThat(overdue.isGranted()).isTrue();
  }

  @Test
  void aWithdrawnPassIsNeverGranted() {
    Pass high = ask(HIGH, 0);
    Pass small = ask(SMALL, 0);
    scheduler.finish(small, 0);
    scheduler.finish(high, 0);
    assertThat(small.isGranted()).isFalse();
  }

  @Test
  void underAFloodOfHighReadsTheRestKeepATenth() {
    Simulation run = new Simulation();
    run.join(FakeStream.endless());
    run.flood(HIGH, 8);
    run.run(60_000);
    assertThat(run.chunkMs / 60_000.0).isCloseTo(0.1, within(0.015));
    assertThat(run.longestWaitMs.get(HIGH)).isLessThan(8L * Simulation.PASS_MS + 70);
  }

  @Test
  void occasionalHighReadsNeverWait() {
    Simulation run = new Simulation();
    run.join(FakeStream.endless());
    for (int i = 0; i < 500; i++) {
      run.request(HIGH, () -> {});
      run.run(20);
    }
    assertThat(run.longestWaitMs.get(HIGH)).isZero();
  }

  @Test
  void aFloodOfSmallReadsSharesTheDiskEvenlyWithTheStreams() {
    Simulation run = new Simulation();
    run.join(FakeStream.endless());
    run.flood(SMALL, 8);
    run.run(60_000);
    assertThat(run.chunkMs / 60_000.0).isCloseTo(0.5, within(0.05));
  }

  @Test
  void aHighReadThatNeverEndsCannotStopTheRest() {
    Simulation run = new Simulation();
    run.join(FakeStream.endless());
    run.scheduler.ask(HIGH, FakeStream.ANYONE, 0, 0, () -> {}, run.now);
    run.run(30_000);
    assertThat(run.chunkMs / 30_000.0).isCloseTo(0.1, within(0.015));
  }

  @Test
  void turnsShrinkToKeepARoundUnderTenSeconds() {
    Simulation run = new Simulation();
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
    ask(HIGH, late);
    assertThat(scheduler.nextChunk(late).stream()).isSameAs(stream);
    assertThat(scheduler.nextChunk(late)).isNull();
  }

  @Test
  void aStreamThatHasWaitedTooLongGetsDataAlongWithItsChecksums() {
    FakeStream stream = FakeStream.endless();
    stream.preludes = 2;
    scheduler.join(stream, 0);
    long late = LIMITS.patienceNanos();
    ask(HIGH, late);
    while (scheduler.nextChunk(late) != null) {
      scheduler.finishChunk(late);
    }
    assertThat(stream.taken).isEqualTo(3);
  }

  @Test
  void aFloorHoldsWhileEveryOtherStreamHasWaitedTooLong() {
    Share floor = new Share(1, 0.1, 1);
    scheduler.configure(
        LIMITS, new Shares(id -> id.equals(TenantId.SYSTEM) ? floor : Share.DEFAULT, false), 0);
    for (int i = 0; i < 1000; i++) {
      scheduler.join(FakeStream.endless(), 0);
    }
    FakeStream copy = new FakeStream(TenantId.SYSTEM, Stream.Direction.READ, 1000, false);
    scheduler.join(copy, 0);
    long now = LIMITS.patienceNanos();
    for (int i = 0; i < 500; i++) {
      assertThat(scheduler.nextChunk(now)).isNotNull();
      now += 10 * MS;
      scheduler.finishChunk(now);
    }
    assertThat(copy.taken).isBetween(45L, 55L);
  }

  @Test
  void inAFloodRepairPassesEveryOtherSmallReadUntilItHasItsFloor() {
    Share floor = new Share(1, 0.1, 1);
    scheduler.configure(
        LIMITS, new Shares(id -> id.equals(TenantId.SYSTEM) ? floor : Share.DEFAULT, false), 0);
    List<Pass> others = IntStream.range(0, 10).mapToObj(i -> ask(SMALL, 0)).toList();
    ask(HIGH, 0);
    scheduler.advance(100 * MS);
    assertThat(scheduler.isFlooded()).isFalse();
    scheduler.advance(500 * MS);
    assertThat(scheduler.isFlooded()).isTrue();

    scheduler.finish(others.get(0), 500 * MS);
    Pass repair = scheduler.ask(SMALL, TenantId.SYSTEM, 0, 4096, () -> {}, 500 * MS);
    assertThat(repair.isGranted()).isFalse();
    scheduler.finish(others.get(1), 510 * MS);
    assertThat(repair.isGranted()).isTrue();

    Pass next = scheduler.ask(SMALL, TenantId.SYSTEM, 4096, 4096, () -> {}, 510 * MS);
    assertThat(next.isGranted()).isTrue();
    scheduler.finish(repair, 530 * MS);
    assertThat(scheduler.ask(SMALL, TenantId.SYSTEM, 0, 4096, () -> {}, 530 * MS).isGranted())
        .isFalse();
  }

  @Test
  void patienceStaysFarBelowTheClientsTimeOut() {
    assertThat(new Limits(1, 0.1, Duration.ofSeconds(3)).patienceNanos()).isEqualTo(625 * MS);
    assertThat(new Limits(1, 0.1, Duration.ZERO).patienceNanos()).isEqualTo(12_500 * MS);
  }

  private Pass ask(Pass.Kind kind, long now) {
    return scheduler.ask(kind, FakeStream.ANYONE, 0, 4096, () -> {}, now);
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
