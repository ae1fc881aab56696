package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
      // A window may hold one turn more or less of the lightest tenant, which makes 0.09.
      assertThat(fairness).as("%s: %s", mix, disk.diskNanos).isLessThan(0.09);
    }
    assertThat(efficiency).isGreaterThan(0.9);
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
    disk.scheduler.configure(disk.ruled(false), disk.now);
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

  @ParameterizedTest
  @CsvSource({"SS, 1", "SS, 0.05", "RR, 1", "SR, 10", "LS, 1"})
  void innerTenantsDivideTheirTenantsShareAndLeaveItAsItIs(String mix, double weight) {
    disk.shares.put("hbase", new Share(2, 0, 1));
    disk.shares.put("hbase/one", new Share(weight, 0, 1));
    disk.shares.put("hbase/three", new Share(3 * weight, 0, 1));
    disk.start(mix.charAt(0), "hbase/one", 8);
    disk.start(mix.charAt(1), "hbase/three", 4);
    disk.start('S', "job", 2);
    disk.run(3_000);
    disk.run(60_000);
    assertThat(disk.seconds("job")).isCloseTo(20, withinPercentage(5));
    assertThat(disk.seconds("hbase/one")).isCloseTo(10, withinPercentage(10));
    assertThat(disk.seconds("hbase/three")).isCloseTo(30, withinPercentage(10));
  }

  @Test
  void manyTablesGetNoMoreThanOneTenantAndACapInsideHolds() {
    disk.shares.put("hbase/capped", new Share(100, 0, 0.1));
    List.of("a", "b", "capped").forEach(table -> disk.start('S', "hbase/" + table, 2));
    disk.start('S', "job", 2);
    disk.run(3_000);
    disk.run(60_000);
    assertThat(disk.seconds("job")).isCloseTo(30, withinPercentage(5));
    assertThat(disk.seconds("hbase/capped")).isCloseTo(6, withinPercentage(10));
    assertThat(disk.seconds("hbase/a")).isCloseTo(12, withinPercentage(10));
  }

  @Test
  void aLevelOfSharesIsAddedByNamingIt() {
    Level etl = Level.of("etl", new Share(3, 0, 1));
    Level adHoc = Level.of("ad-hoc", new Share(1, 0, 1));
    disk.scheduler.configure(
        Shares.EQUAL.within(id -> List.of(id.name().equals("nightly") ? etl : adHoc)), 0);
    disk.start('S', "nightly", 2);
    TENANTS.forEach(tenant -> disk.start('S', tenant, 2));
    disk.run(60_000);
    assertThat(disk.seconds("nightly")).isCloseTo(45, withinPercentage(3));
    assertThat(TENANTS)
        .allSatisfy(one -> assertThat(disk.seconds(one)).isCloseTo(5, withinPercentage(10)));
  }

  @Test
  void aLowStreamCostsItsTenantNothingOfItsShare() {
    disk.stream("mixed", Long.MAX_VALUE, true);
    disk.stream("mixed", Long.MAX_VALUE, false);
    disk.stream("other", Long.MAX_VALUE, false);
    disk.run(30_000);
    assertThat(disk.seconds("mixed")).isCloseTo(15, withinPercentage(3));
  }

  @Test
  void smallReadsWithNoRuleWeighAsMuchAsAllStreamingTenants() {
    IntStream.range(0, 20).forEach(i -> disk.start('S', "job " + i, 1));
    disk.start('R', "gets", 8);
    disk.run(5_000);
    disk.run(30_000);
    assertThat(disk.seconds("gets")).isCloseTo(15, withinPercentage(10));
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
  void itLearnsTheCosts() {
    disk.start('R', "random", 8);
    disk.start('S', "stream", 4);
    disk.run(30_000);
    assertThat((double) disk.scheduler.core.load().costs().sequentialBytesPerSecond())
        .isCloseTo(1e9 / SharedDisk.NANOS_PER_BYTE, withinPercentage(3));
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
}
