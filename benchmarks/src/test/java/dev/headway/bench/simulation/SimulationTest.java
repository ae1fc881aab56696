package dev.headway.bench.simulation;

import static dev.headway.bench.DriveKind.SATA;
import static dev.headway.bench.drive.DriveModel.Operation.HIGH_READ;
import static dev.headway.bench.drive.DriveModel.Operation.READ;
import static dev.headway.core.dispatch.ServiceClass.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.DriveKind;
import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.Share;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Headway's promises, for the production core on each kind of modelled drive. */
class SimulationTest {
  private static final int SEEDS = 6;

  private static Simulation gets(Simulation disk, Operation command, double perSecond) {
    return disk.gets("gets", ServiceClass.HIGH_READ, command, perSecond);
  }

  private static double p95(Simulation run) {
    return run.latencies("gets").percentileMs(95);
  }

  private static double idleP95(Drive drive) {
    return p95(Simulation.stock(drive, disk -> gets(disk, READ, 10)));
  }

  private static Simulation bulk(Simulation disk) {
    return disk.readers("bulk", STREAM, 6).writers("bulk", 2);
  }

  /** Each kind as it is, and then other models of it. */
  private static Stream<Drive> drives(DriveKind... kinds) {
    return Stream.of(kinds)
        .flatMap(
            kind ->
                IntStream.rangeClosed(0, SEEDS)
                    .mapToObj(seed -> seed == 0 ? Drive.usual(kind) : Drive.seeded(kind, seed)));
  }

  static Stream<Drive> spindles() {
    return drives(SATA, DriveKind.SATA_DRAIN, DriveKind.NO_CACHE);
  }

  static Stream<Drive> spindlesThatPutReadsFirst() {
    return drives(SATA, DriveKind.NO_CACHE);
  }

  static Stream<Drive> otherDevices() {
    return drives(DriveKind.STRIPE, DriveKind.NETWORK);
  }

  @ParameterizedTest
  @MethodSource("spindles")
  void besideBulkWorkAHighReadTakesLittleLongerThanOnAnIdleDisk(Drive drive) {
    double idle = idleP95(drive);
    double most = drive.kind() == DriveKind.SATA_DRAIN ? 2.5 : 1.5;
    double alone = Simulation.stock(drive, SimulationTest::bulk).mbPerSecond("bulk");
    Simulation plain = Simulation.headway(drive, disk -> gets(bulk(disk), READ, 10));
    assertThat(p95(plain)).isLessThan(most * idle);
    assertThat(plain.mbPerSecond("bulk")).isGreaterThan(0.7 * alone);
    Simulation raw = Simulation.headway(drive, disk -> gets(bulk(disk), HIGH_READ, 10));
    assertThat(p95(raw)).isLessThan(most * idle);
    assertThat(raw.latencies("gets").meanMs()).isLessThan(1.05 * plain.latencies("gets").meanMs());
    assertThat(raw.mbPerSecond("bulk")).isGreaterThan(0.8 * plain.mbPerSecond("bulk"));
    assertThat(p95(Simulation.stock(drive, disk -> gets(bulk(disk), READ, 10))))
        .isGreaterThan(10 * idle);
  }

  @ParameterizedTest
  @MethodSource("spindlesThatPutReadsFirst")
  void syncsAndFloodsOfDirtyPagesHoldFewReadsUp(Drive drive) {
    double most = 2.5 * idleP95(drive);
    // A run has only six floods, and chance decides how many reads meet them.
    assertThat(
            Runs.of(drive, 2, disk -> gets(bulk(disk), READ, 10).floodEvery(10 * Machine.SECOND))
                .percentileMs("gets", 95))
        .isLessThan(most);
    assertThat(
            p95(
                Simulation.headway(
                    drive, disk -> gets(bulk(disk), READ, 10).pacedSyncer("log", 10))))
        .isLessThan(most);
  }

  @Test
  void writersAreKeptToThePlatterThoughNoStreamHasBeenRead() {
    Drive drive = Drive.usual(SATA);
    assertThat(p95(Simulation.headway(drive, disk -> gets(disk.writers("bulk", 8), READ, 10))))
        .isLessThan(2 * idleP95(drive));
  }

  @Test
  void writersThatCameBeforeAnyStreamWasReadAreNoSlowerForIt() {
    Consumer<Simulation> reader = disk -> disk.readers("bulk", STREAM, 1);
    Consumer<Simulation> writers = disk -> gets(disk.writers("bulk", 4), READ, 10);
    Drive drive = Drive.usual(SATA);
    double late =
        Runs.of(drive, SEEDS, writers.andThen(disk -> disk.later(reader))).mbPerSecond("bulk");
    double first =
        Runs.of(drive, SEEDS, reader.andThen(disk -> disk.later(writers))).mbPerSecond("bulk");
    assertThat(late).isGreaterThan(0.97 * first);
  }

  @ParameterizedTest
  @MethodSource("otherDevices")
  void aDeviceThatIsNotOneSpindleIsKeptBusyAndStillAnswersSooner(Drive drive) {
    Consumer<Simulation> load = disk -> gets(bulk(disk), READ, 10);
    Simulation run = Simulation.headway(drive, load);
    Simulation stock = Simulation.stock(drive, load);
    // Each read stops all four disks for two seeks. Stock saves those by keeping the read waiting.
    boolean slowStripe = drive.kind() == DriveKind.STRIPE && drive.seek() > drive.speed();
    assertThat(p95(run)).isLessThan(p95(stock) / 2);
    assertThat(run.mbPerSecond("bulk"))
        .isGreaterThan((slowStripe ? 0.65 : 0.9) * stock.mbPerSecond("bulk"));
  }

  @ParameterizedTest
  @MethodSource("spindlesThatPutReadsFirst")
  void oneTenantsFloodOfHighReadsLeavesAnotherItsLatency(Drive drive) {
    Consumer<Simulation> flood = disk -> disk.randomReaders("flood", ServiceClass.HIGH_READ, 64);
    Consumer<Simulation> both = flood.andThen(disk -> gets(disk, READ, 10));
    Simulation run = Simulation.headway(drive, both);
    Simulation stock = Simulation.stock(drive, both);

    assertThat(p95(run)).isLessThan(4 * idleP95(drive));
    assertThat(run.mbPerSecond("flood")).isGreaterThan(0.5 * stock.mbPerSecond("flood"));
  }

  @Test
  void floodsOfHighReadsKeepTheDrivesDepthWhileTheyHarmNobody() {
    for (int other : List.of(0, 20)) {
      Consumer<Simulation> load =
          disk ->
              disk.randomReaders("flood", ServiceClass.HIGH_READ, 32)
                  .randomReaders("other", ServiceClass.HIGH_READ, other);
      assertThat(Simulation.headway(Drive.usual(SATA), load).mbPerSecond("flood"))
          .isGreaterThan(0.95 * Simulation.stock(Drive.usual(SATA), load).mbPerSecond("flood"));
    }
  }

  @Test
  void aLongHighStreamHasItsTenantsShare() {
    Simulation run =
        Simulation.headway(
            Drive.usual(SATA),
            disk -> disk.readers("high", ServiceClass.HIGH_STREAM, 4).readers("other", STREAM, 1));
    assertThat(run.mbPerSecond("high") / run.mbPerSecond("other")).isBetween(0.8, 1.25);
  }

  @Test
  void soIsAReadWithNoPriority() {
    Simulation run =
        Simulation.headway(
            Drive.usual(SATA),
            disk ->
                disk.readers("bulk", STREAM, 8).gets("gets", ServiceClass.SMALL_READ, READ, 10));

    assertThat(p95(run)).isLessThan(1.5 * idleP95(Drive.usual(SATA)));
  }

  @Test
  void scansThatKeepStartingLeaveItItsCredit() {
    Simulation run =
        Simulation.headway(
            Drive.usual(SATA),
            disk ->
                disk.readers("bulk", STREAM, 4)
                    .randomReaders("starts", ServiceClass.LONGER_READ, 16)
                    .gets("gets", ServiceClass.SMALL_READ, READ, 10));

    assertThat(p95(run)).isLessThan(3 * idleP95(Drive.usual(SATA)));
  }

  @ParameterizedTest
  @EnumSource(names = {"SATA", "SATA_DRAIN", "NO_CACHE"})
  void sixteenStreamsMoveNineTenthsOfWhatOneDoes(DriveKind kind) {
    double one =
        Simulation.headway(Drive.usual(kind), disk -> disk.readers("bulk", STREAM, 1))
            .mbPerSecond("bulk");

    assertThat(
            Simulation.headway(
                    Drive.usual(kind), disk -> disk.readers("bulk", STREAM, 12).writers("bulk", 4))
                .mbPerSecond("bulk"))
        .isGreaterThan(0.9 * one);
  }

  static Stream<Arguments> ordinaryWorkIsNotMuchSlowerThanOnStock() {
    return Stream.of(
        work("one stream", 0.9, disk -> disk.readers("work", STREAM, 1)),
        work("four streams", 0.9, disk -> disk.readers("work", STREAM, 4)),
        work("a high stream", 0.9, disk -> disk.readers("work", ServiceClass.HIGH_STREAM, 1)),
        work("four high streams", 0.9, disk -> disk.readers("work", ServiceClass.HIGH_STREAM, 4)),
        work("random reads", 0.9, disk -> disk.randomReaders("work", ServiceClass.SMALL_READ, 16)),
        work(
            "low random reads", 0.9, disk -> disk.randomReaders("work", ServiceClass.LOW_WORK, 16)),
        work("syncs", 0.9, disk -> disk.syncers("work", ServiceClass.SYNC, 200)),
        work(
            "syncs beside a high reader",
            0.7,
            disk -> gets(disk.syncers("work", ServiceClass.SYNC, 200), READ, 1)),
        work(
            "a stream beside outside readers",
            0.7,
            disk -> disk.readers("work", STREAM, 1).outsideReaders(2)),
        work(
            "streams beside outside readers",
            0.7,
            disk -> disk.readers("work", STREAM, 4).outsideReaders(2)));
  }

  private static Arguments work(String name, double least, Consumer<Simulation> load) {
    return Arguments.of(Named.of(name, load), least);
  }

  @ParameterizedTest
  @MethodSource
  void ordinaryWorkIsNotMuchSlowerThanOnStock(Consumer<Simulation> load, double leastOfStock) {
    for (DriveKind kind : List.of(SATA, DriveKind.NO_CACHE)) {
      assertThat(Simulation.headway(Drive.usual(kind), load).mbPerSecond("work"))
          .as("on %s", kind)
          .isGreaterThan(
              leastOfStock * Simulation.stock(Drive.usual(kind), load).mbPerSecond("work"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void tenantsThatStreamGetTheirWeightsBesideHighReads(DriveKind kind) {
    Map<String, Share> shares = Map.of("one", new Share(1, 0, 1), "three", new Share(3, 0, 1));

    Simulation run =
        Simulation.run(
            Drive.usual(kind),
            1,
            shares,
            disk -> gets(disk.readers("one", STREAM, 8).readers("three", STREAM, 2), READ, 10));

    // Weights divide time, of which the tenant with more streams spends more on seeks.
    assertThat(run.mbPerSecond("three") / run.mbPerSecond("one")).isBetween(2.5, 4.0);
  }

  @ParameterizedTest
  @EnumSource
  void nobodyStarvesWhenAllComeAtOnce(DriveKind kind) {
    for (long seed = 1; seed <= 3; seed++) {
      Simulation run =
          Simulation.run(
              Drive.usual(kind),
              seed,
              Map.of("repair", new Share(1, 0.1, 1), "capped", new Share(1, 0, 0.05)),
              disk ->
                  gets(disk, READ, 20)
                      .readers("readers", STREAM, 20)
                      .writers("writers", 4)
                      .readers("low", ServiceClass.LOW_WORK, 2)
                      .readers("repair", STREAM, 1)
                      .readers("capped", STREAM, 2)
                      .randomReaders("random", ServiceClass.SMALL_READ, 8)
                      .syncers("syncs", ServiceClass.SYNC, 8)
                      .outsideReaders(1));

      assertThat(
              List.of("gets", "readers", "writers", "low", "repair", "capped", "random", "syncs"))
          .allSatisfy(tenant -> assertThat(run.mbPerSecond(tenant)).as(tenant).isPositive());
      assertThat(List.of("random", "syncs"))
          .allSatisfy(
              tenant ->
                  assertThat(run.latencies(tenant).percentileMs(100))
                      .as(tenant)
                      .isLessThan(20_000));
    }
  }
}
