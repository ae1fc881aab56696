package dev.headway.bench.simulation;

import static dev.headway.bench.DriveKind.SATA;
import static dev.headway.bench.drive.DriveModel.Operation.READ;
import static dev.headway.core.dispatch.ServiceClass.HIGH_READ;
import static dev.headway.core.dispatch.ServiceClass.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.DriveKind;
import dev.headway.core.device.Attainment.Cause;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.Share;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What addresses, objectives and deadlines give, for the production core on modelled drives. */
class ObjectiveTest {
  private static final Drive USUAL = Drive.usual(SATA);
  private static final int SEEDS = 4;
  private static final double ALONE = bulkOf(seeded(ObjectiveTest::bulk));

  private static Simulation bulk(Simulation disk) {
    return disk.readers("bulk", STREAM, 6).writers("bulk", 2);
  }

  private static Simulation gets(Simulation disk, double perSecond) {
    return disk.gets("gets", HIGH_READ, READ, perSecond);
  }

  private static Runs seeded(Consumer<Simulation> load) {
    return Runs.of(USUAL, SEEDS, load);
  }

  private static double bulkOf(Runs runs) {
    return runs.mbPerSecond("bulk");
  }

  @ParameterizedTest
  @CsvSource({"10, 1.35, 0.76", "25, 1.5, 0.50"})
  void withNoObjectiveReadsAreNearlyAsOnAnIdleDisk(int rate, double mostP95, double leastBulk) {
    Runs idle = seeded(disk -> gets(disk, rate));
    Runs runs = seeded(disk -> gets(bulk(disk), rate));

    assertThat(runs.percentileMs("gets", 95)).isLessThan(mostP95 * idle.percentileMs("gets", 95));
    assertThat(runs.percentileMs("gets", 99)).isLessThan(1.6 * idle.percentileMs("gets", 99));
    assertThat(bulkOf(runs)).isGreaterThan(leastBulk * ALONE);
    assertThat(bulkOf(runs))
        .isGreaterThan(1.03 * bulkOf(seeded(disk -> gets(bulk(disk.withoutAddresses()), rate))));
  }

  @ParameterizedTest
  @CsvSource({"10, 60, 0.76", "25, 60, 0.50", "25, 150, 0.60", "50, 150, 0.38"})
  void anObjectiveIsMetAndItsSlackGoesToBulkWork(int rate, int ms, double leastBulk) {
    Runs runs = seeded(disk -> gets(bulk(disk.objective(99, ms)), rate));

    assertThat(runs.percentileMs("gets", 99)).isLessThan(ms);
    assertThat(runs.all()).allMatch(run -> run.attainment().isMet());
    assertThat(bulkOf(runs)).isGreaterThan(leastBulk * ALONE);
  }

  @Test
  void itIsMetWhileTheRateSteps() {
    Runs runs =
        seeded(disk -> bulk(disk.objective(99, 150)).steppedGets("gets", 10, 50, 25, 50, 10));

    assertThat(runs.all()).allMatch(run -> run.latencies("gets").percentileMs(99) < 150);
    assertThat(bulkOf(runs)).isGreaterThan(0.55 * ALONE);
  }

  @Test
  void oneThatIsOutOfReachHasItsCauseAndLeavesBulkWorkItsFloor() {
    Simulation under = Simulation.headway(USUAL, disk -> gets(bulk(disk.objective(99, 5)), 50));
    Simulation flood =
        Simulation.headway(
            USUAL, disk -> bulk(disk.objective(99, 50)).randomReaders("gets", HIGH_READ, 32));
    Simulation outside =
        Simulation.headway(USUAL, disk -> gets(bulk(disk.objective(99, 50)), 10).outsideReaders(2));
    Simulation slow =
        Simulation.headway(new Drive(SATA, 1, 5, 1), disk -> gets(bulk(disk.objective(99, 50)), 4));

    assertThat(under.attainment().cause(false)).isEqualTo(Cause.IDLE_LATENCY);
    assertThat(flood.attainment().cause(false)).isEqualTo(Cause.TOO_MANY_READS);
    assertThat(outside.attainment().cause(true)).isEqualTo(Cause.OUTSIDE_IO);
    assertThat(slow.attainment().cause(false)).isEqualTo(Cause.SLOW_DISK);
    assertThat(under.mbPerSecond("bulk")).isGreaterThan(0.1 * ALONE);
    assertThat(flood.mbPerSecond("bulk")).isGreaterThan(0.9 * floodedBulk(disk -> {}));
  }

  @Test
  void deadlinesDoNotLetAFloodTakeTheFloor() {
    assertThat(floodedBulk(disk -> disk.deadline("gets", 1)))
        .isGreaterThan(0.8 * floodedBulk(disk -> {}));
  }

  private static double floodedBulk(Consumer<Simulation> first) {
    return Simulation.headway(
            USUAL, first.andThen(disk -> bulk(disk).randomReaders("gets", HIGH_READ, 32)))
        .mbPerSecond("bulk");
  }

  @Test
  void deadlinesHoldUnderALooserObjective() {
    Simulation run =
        Simulation.headway(
            USUAL,
            disk ->
                gets(bulk(disk.objective(99, 500).deadline("hurried", 80)), 15)
                    .gets("hurried", HIGH_READ, READ, 5));

    assertThat(run.latencies("hurried").percentileMs(95)).isLessThan(80);
    assertThat(run.latencies("gets").percentileMs(95)).isBetween(80.0, 500.0);
  }

  @Test
  void noReadIsHeldForNothing() {
    List<Consumer<Simulation>> loads =
        List.of(disk -> gets(disk, 40), disk -> bulk(disk).randomReaders("gets", HIGH_READ, 1));
    for (Consumer<Simulation> load : loads) {
      assertThat(
              Simulation.headway(USUAL, load.andThen(disk -> disk.objective(99, 150)))
                  .latencies("gets")
                  .meanMs())
          .isLessThan(1.2 * Simulation.headway(USUAL, load).latencies("gets").meanMs());
    }
  }

  @ParameterizedTest
  @EnumSource
  void bulkWorkNeitherSwingsNorLosesByAnObjective(DriveKind kind) {
    for (long seed = 1; seed <= 2; seed++) {
      Drive drive = Drive.seeded(kind, seed);
      Simulation with =
          Simulation.run(drive, seed, Map.of(), disk -> gets(bulk(disk.objective(99, 200)), 20));
      Simulation without = Simulation.run(drive, seed, Map.of(), disk -> gets(bulk(disk), 20));

      assertThat(with.latencies("gets").percentileMs(99)).as("%s", drive).isLessThan(200);
      assertThat(with.mbPerSecond("bulk")).isGreaterThan(0.98 * without.mbPerSecond("bulk"));
      assertThat(with.swing("bulk")).as("%s", drive).isLessThan(0.2);
      assertThat(with.latencySwing("gets")).as("%s", drive).isLessThan(0.2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void sharesHoldAndNobodyStarvesUnderAnyObjective(DriveKind kind) {
    Map<String, Share> shares =
        Map.of(
            "three", new Share(3, 0, 1),
            "repair", new Share(0.01, 0.1, 1),
            "capped", new Share(10, 0, 0.05));
    for (long seed = 1; seed <= 3; seed++) {
      Random random = new Random(31 * seed + kind.ordinal());
      long ms = (long) Math.pow(10, 4 * random.nextDouble());
      int rate = 5 + random.nextInt(25);
      Simulation run =
          Simulation.run(
              Drive.seeded(kind, seed),
              seed,
              shares,
              disk ->
                  gets(disk.objective(90 + 9.9 * random.nextDouble(), ms), rate)
                      .readers("one", STREAM, 8)
                      .readers("three", STREAM, 2)
                      .readers("repair", STREAM, 1)
                      .readers("capped", STREAM, 2)
                      .writers("writers", 2)
                      .randomReaders("low", ServiceClass.LOW_WORK, 2));

      String what = "%d ms at %d a second, with seed %d".formatted(ms, rate, seed);
      double all =
          List.of("one", "three", "repair", "capped", "writers", "low").stream()
              .mapToDouble(run::diskShare)
              .sum();
      assertThat(run.diskShare("three") / run.diskShare("one")).as(what).isBetween(2.5, 3.5);
      assertThat(run.diskShare("writers") / run.diskShare("one")).as(what).isBetween(0.8, 1.25);
      assertThat(run.diskShare("repair")).as(what).isGreaterThan(0.09 * all);
      assertThat(run.diskShare("capped")).as(what).isBetween(0.03, 0.06);
      assertThat(run.latencies("gets").percentileMs(100)).as(what).isLessThan(1500);
      assertThat(run.latencies("low").percentileMs(100)).as(what).isLessThan(13_000);
      assertThat(run.longestStreamWaitMs()).as(what).isLessThan(13_000);
    }
  }
}
