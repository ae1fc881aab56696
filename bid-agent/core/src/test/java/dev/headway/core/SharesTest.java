package dev.headway.core;

import static dev.headway.core.Simulation.LIMITS;
import static dev.headway.core.Simulation.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharesTest {
  private static final List<String> TENANTS = List.of("one", "three", "five");

  private final SharedDisk disk = new SharedDisk(1, false);

  @ParameterizedTest
  @ValueSource(strings = {"RRR", "RLL", "LLL", "SSS", "RLS", "SRR", "SSL"})
  void weightsOneThreeFiveGetOneThreeFiveAtNineTenthsOfTheirSpeedAlone(String mix) {
    int[] clients = {16, 12, 8};
    double[] aloneBytes = new double[3];
    for (int i = 0; i < 3; i++) {
      SharedDisk alone = new SharedDisk(2, false);
      alone.start(mix.charAt(i), "alone", clients[i]);
      alone.run(10_000);
      aloneBytes[i] = alone.bytes.get("alone");
      disk.shares.put(TENANTS.get(i), new Share(2 * i + 1, 0, 1));
      disk.start(mix.charAt(i), TENANTS.get(i), clients[i]);
    }
    disk.run(3_000);
    double efficiency = 0;
    for (int window = 0; window < 4; window++) {
      disk.run(10_000);
      double total = TENANTS.stream().mapToDouble(disk::seconds).sum();
      double fairness = 0;
      for (int i = 0; i < 3; i++) {
        fairness += Math.abs(disk.seconds(TENANTS.get(i)) / total - (2 * i + 1) / 9.0);
        efficiency += disk.bytes.get(TENANTS.get(i)) / aloneBytes[i] / 4;
      }
      assertThat(fairness).isLessThan(0.06);
    }
    assertThat(efficiency).isGreaterThan(0.9);
  }

  /** Section 4.2 of the adaptive DRR paper. */
  @Test
  void weightsOneTwoThreeWithBatchesOf128And64And16ComeEvery24And6And1Rounds() {
    int[] requests = {128, 64, 16};
    Shares byName = new Shares(id -> new Share(Integer.parseInt(id.name()), 0, 1), false);
    var tenants = new Tenants<Chunk>(byName, 32 << 20, new Meter(DiskCosts.TYPICAL, 0));
    IntStream.rangeClosed(1, 3)
        .forEach(weight -> tenants.hold(FakeStream.tenant("" + weight), 0).backlogged = true);
    int[] batches = new int[3];
    for (int i = 0; i < 10 * (1 + 4 + 24); i++) {
      Tenant<Chunk> tenant = tenants.next(0);
      int index = (int) tenant.share.weight - 1;
      batches[index]++;
      tenants.charge(tenant, requests[index] * 3 * 256L, 0, 1, 0);
    }
    assertThat(batches).containsExactly(240 / 24, 240 / 6, 240);
  }

  /** Section 4.3 of that paper: a queue deeper than 20 would fill up with the lighter tenant. */
  @Test
  void twoTenantsWithSixteenReadsEachKeepWeightsOfOneToFour() {
    disk.shares.put("one", new Share(1, 0, 1));
    disk.shares.put("four", new Share(4, 0, 1));
    disk.start('R', "one", 16);
    disk.start('R', "four", 16);
    disk.run(3_000);
    disk.run(30_000);
    assertThat(disk.seconds("one")).isCloseTo(6, within(0.3));
    assertThat(disk.seconds("four")).isCloseTo(24, within(0.3));
  }

  @Test
  void withNoRulesManyStreamsWinNoMoreThanOne() {
    disk.start('S', "many", 12);
    disk.start('S', "one", 1);
    disk.run(30_000);
    assertThat(disk.seconds("one")).isCloseTo(15, within(0.5));
  }

  @Test
  void chargedByBytesARandomReaderGetsItsBytesAndMostOfTheTime() {
    SharedDisk byBytes = new SharedDisk(1, true);
    byBytes.start('R', "random", 8);
    byBytes.start('S', "stream", 1);
    byBytes.run(60_000);
    byBytes.run(240_000);
    assertThat(byBytes.bytes.get("random"))
        .isCloseTo(byBytes.bytes.get("stream"), withinPercentage(10));
    assertThat(byBytes.seconds("random")).isGreaterThan(200);
  }

  @ParameterizedTest
  @ValueSource(chars = {'R', 'L', 'S'})
  void aFloorHoldsAgainstAnyWeightAndIsNoBonus(char workload) {
    disk.shares.put("light", new Share(1, 0.3, 1));
    disk.shares.put("heavy", new Share(100, 0.3, 1));
    disk.start(workload, "light", 8);
    disk.start('S', "heavy", 4);
    disk.run(3_000);
    disk.run(30_000);
    assertThat(disk.seconds("light")).isCloseTo(9, withinPercentage(5));

    disk.shares.put("light", new Share(100, 0.3, 1));
    disk.scheduler.configure(LIMITS, disk.ruled(false), disk.now);
    disk.run(5_000);
    disk.run(30_000);
    assertThat(disk.seconds("light")).isCloseTo(15, withinPercentage(5));
  }

  @Test
  void aFloorHoldsAmongSmallReadsThatAllHaveCredit() {
    disk.shares.put("floored", new Share(1, 0.1, 1));
    disk.start('R', "floored", 8);
    IntStream.range(0, 400).forEach(other -> disk.start('R', "other" + other, 1));
    disk.run(3_000);
    disk.run(20_000);
    assertThat(disk.seconds("floored")).isCloseTo(2, withinPercentage(10));
  }

  @Test
  void floorsThatAddUpToTooMuchLeaveATenthToTheRest() {
    for (String tenant : TENANTS) {
      disk.shares.put(tenant, new Share(0.01, 0.6, 1));
      disk.start('S', tenant, 1);
    }
    disk.start('S', "rest", 1);
    disk.run(60_000);
    assertThat(disk.seconds("rest")).isCloseTo(6, withinPercentage(10));
    assertThat(disk.seconds("one")).isCloseTo(18, withinPercentage(5));
  }

  @ParameterizedTest
  @ValueSource(chars = {'R', 'L', 'S'})
  void aCapHoldsOnAnIdleDiskAndOthersGetAllTheRest(char workload) {
    disk.shares.put("capped", new Share(100, 0, 0.2));
    disk.start(workload, "capped", 8);
    disk.run(3_000);
    disk.run(30_000);
    assertThat(disk.seconds("capped")).isCloseTo(6, withinPercentage(5));

    disk.start('S', "other", 1);
    disk.run(30_000);
    assertThat(disk.seconds("capped")).isCloseTo(6, withinPercentage(5));
    assertThat(disk.seconds("other")).isCloseTo(24, withinPercentage(3));
  }

  @Test
  void aLowTenantGetsAQuarterOfANormalOne() {
    disk.stream("low", Long.MAX_VALUE, true);
    disk.stream("normal", Long.MAX_VALUE, false);
    disk.run(30_000);
    assertThat(disk.seconds("low") / disk.seconds("normal")).isCloseTo(0.25, within(0.02));
  }

  @Test
  void occasionalSmallReadsGoAtTheNextChunkBesideManyTenantsAndTheirOwnStream() {
    IntStream.range(0, 16).forEach(i -> disk.start('S', "job " + i, 1));
    disk.stream("gets", Long.MAX_VALUE, true);
    long[] longest = {0};
    disk.every(
        100 * MS,
        () -> {
          long askedAt = disk.now;
          disk.read("gets", () -> longest[0] = Math.max(longest[0], disk.now - askedAt));
        });
    disk.run(60_000);
    assertThat(longest[0]).isBetween(MS, 45 * MS);
  }

  @Test
  void noneOfSixteenStreamsWaitsFiveSecondsBesideSmallReads() {
    disk.start('S', "bulk", 16);
    disk.every(40 * MS, () -> disk.read("bulk", () -> {}));
    disk.run(60_000);
    assertThat(disk.longestWait.get("bulk")).isBetween(2_000 * MS, 5_000 * MS);
  }

  @Test
  void aSingleThreadedReaderKeepsTheDiskBetweenItsReadsSoThatTurnsStayWhole() {
    disk.start('R', "reader", 1);
    disk.start('S', "stream", 1);
    disk.run(30_000);
    assertThat(disk.seconds("reader")).isCloseTo(15, withinPercentage(5));
    assertThat(disk.bytes.get("stream") * SharedDisk.NANOS_PER_BYTE / 1e9).isGreaterThan(13);
  }

  @Test
  void theQueueAtTheDiskIsDeepForRandomReadersAndShallowForStreams() {
    SharedDisk random = new SharedDisk(1, false);
    for (String tenant : TENANTS) {
      disk.start('S', tenant, 8);
      random.start('R', tenant, 8);
    }
    disk.run(5_000);
    random.run(5_000);
    assertThat(disk.deepestQueue).isEqualTo(2);
    assertThat(random.deepestQueue).isGreaterThan(16);
  }

  @Test
  void theSchedulersBooksAgreeWithTheDisksAndItLearnsTheCosts() {
    disk.start('R', "random", 8);
    disk.start('S', "stream", 4);
    disk.run(30_000);
    assertThat(disk.scheduler.usage())
        .hasSize(2)
        .allSatisfy(
            usage -> {
              String name = usage.tenant().name();
              assertThat(usage.bytes()).isEqualTo(disk.bytes.get(name));
              assertThat(usage.diskNanos())
                  .isCloseTo(disk.diskNanos.get(name), withinPercentage(2));
            });
    assertThat((double) disk.scheduler.costs().sequentialBytesPerSecond())
        .isCloseTo(1e9 / SharedDisk.NANOS_PER_BYTE, withinPercentage(3));
  }

  @Test
  void idleTenantsAreForgottenByAgeAndByNumber() {
    for (int i = 0; i < 3 * Tenants.MOST_IDLE; i++) {
      disk.read("tenant " + i, () -> {});
      disk.run(20);
    }
    assertThat(disk.scheduler.usage()).hasSize(Tenants.MOST_IDLE);
    disk.run(Tenants.IDLE_MEMORY_NANOS / MS + 1);
    disk.scheduler.forgetIdleTenants(disk.now);
    assertThat(disk.scheduler.usage()).isEmpty();
  }

  @Test
  void localReadersOfSeveralFilesSeekAboutOnceInABatch() {
    for (int i = 0; i < 3; i++) {
      disk.shares.put(TENANTS.get(i), new Share(2 * i + 1, 0, 1));
      for (int file = i; file < 3; file++) {
        disk.start('L', TENANTS.get(i), 16);
      }
    }
    disk.run(5_000);
    disk.run(20_000);
    assertThat(disk.seeks).isBetween(40, 160);
    assertThat(disk.seconds("one")).isCloseTo(20 / 9.0, withinPercentage(15));
    assertThat(disk.longestWait.get("one")).isLessThan(5_000 * MS);
  }

  @Test
  void aRunOutlivesScatteredReadsAndRequestsOutOfOrder() {
    Runs runs = new Runs();
    Run run = runs.add(0, 32 << 10);
    for (long i = 1; i <= 10 * Runs.MOST; i++) {
      assertThat(runs.add(i << 30, 32 << 10).isLocal()).isFalse();
      assertThat(runs.add((i ^ 7) * (48 << 10), 32 << 10)).isSameAs(run);
    }
    assertThat(run.requests).isEqualTo(10 * Runs.MOST + 1);
    for (long i = 1; i <= Runs.MOST; i++) {
      runs.add(-i << 30, 32 << 10);
    }
    assertThat(runs.add(10 * Runs.MOST * (48 << 10), 32 << 10)).isNotSameAs(run);
  }
}
