package dev.headway.core.journal;

import static dev.headway.core.journal.FakeDrive.MS;
import static dev.headway.core.journal.MixedScheduler.Variant.DISABLED;
import static dev.headway.core.journal.MixedScheduler.Variant.ENABLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.journal.MixedScheduler.Variant;
import dev.headway.core.journal.SteeredLogs.Log;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class MixedSchedulerTest {
  private static final int MIDDLE = WriteState.MIDDLE.ordinal();
  private static final int SLOW = WriteState.SLOW.ordinal();

  @Property(seed = "35", tries = 30)
  void everyRecordIsWrittenAndHardlyAnyMeetsASlowWrite(
      @ForAll long seed, @ForAll Variant variant, @ForAll @IntRange(min = 1, max = 4) int disks) {
    Random random = new Random(seed);
    SteeredLogs logs = new SteeredLogs(seed, variant, disks);
    for (int burst = 0; burst < 12; burst++) {
      logs.all.get(Steering.SSD).stallNanos = random.nextInt(3) * MS;
      logs.run(random.nextInt(400), 500 + random.nextInt(8000));
      logs.run(random.nextInt(200), 0);
    }
    logs.run(200, 0);

    assertThat(logs.written()).isEqualTo(logs.offeredBytes);
    for (Log log : logs.all) {
      assertThat(log.writesIn[SLOW])
          .isLessThanOrEqualTo(1 + Arrays.stream(log.writesIn).sum() / 1000);
    }
  }

  @Property(seed = "36", tries = 5)
  void withAShortQueueOnlyMiosEUsesTheDisksAndMoreDisksTakeMore(@ForAll long seed) {
    SteeredLogs disabled = ran(seed, DISABLED, 1);
    SteeredLogs one = ran(seed, ENABLED, 1);
    SteeredLogs four = ran(seed, ENABLED, 4);

    assertThat(disabled.ssdShare()).isGreaterThan(0.99);
    assertThat(one.ssdShare()).isBetween(0.1, 0.4);
    assertThat(four.ssdShare()).isLessThan(0.01);
    assertThat(four.all).allSatisfy(log -> assertThat(log.paddingBytes).isZero());
  }

  @Property(seed = "37", tries = 10)
  void aQueuedSsdIsRelievedInTheMiddleStageAndPaddingStopsWhenIdle(
      @ForAll long seed, @ForAll Variant variant) {
    SteeredLogs logs = pressed(seed, variant);
    Log disk = logs.all.get(1);
    assertThat(disk.writesIn[MIDDLE]).isGreaterThan(500);
    assertThat(disk.paddingBytes).isPositive();

    logs.run(MixedScheduler.PRESSURE_NANOS / MS, 0);
    long padding = disk.paddingBytes;
    assertThat(logs.steering.isIdle(logs.nowNanos)).isFalse();
    logs.run(1000, 0);
    int flushes = disk.flushes;
    logs.run(3000, 0);

    assertThat(disk.paddingBytes).isEqualTo(padding);
    assertThat(disk.flushes).isEqualTo(flushes);
    assertThat(logs.steering.isIdle(logs.nowNanos)).isTrue();
  }

  @Property(seed = "38", tries = 10)
  void aReadStopsPaddingAndRecordsAtOnceAndTheDiskComesBackLater(@ForAll long seed) {
    SteeredLogs logs = pressed(seed, ENABLED);
    Log disk = logs.all.get(1);
    long before = disk.paddingBytes + disk.recordBytes + disk.flushes;
    disk.use.begin();
    disk.use.read(logs.nowNanos);
    logs.run(15, 4000);
    disk.use.end(logs.nowNanos);
    logs.run(4900, 4000);
    assertThat(disk.paddingBytes + disk.recordBytes + disk.flushes).isEqualTo(before);

    long records = disk.recordBytes;
    logs.run(500, 4000);
    assertThat(disk.recordBytes).isGreaterThan(records);
  }

  @Example
  void aDiskWithTurnsOrAFullLogIsLeftToTheOthers() {
    SteeredLogs logs = new SteeredLogs(1, ENABLED, 3);
    logs.all.get(2).full = true;
    DiskUse use = logs.all.get(1).use;
    for (int chunk = 0; chunk < 100; chunk++) {
      use.begin();
      logs.run(10, 1000);
      use.end(logs.nowNanos);
      logs.run(10, 1000);
    }
    assertThat(logs.all.get(1).recordBytes + logs.all.get(1).flushes).isZero();
    assertThat(logs.all.get(2).recordBytes).isZero();
    assertThat(logs.ssdShare()).isLessThan(0.4);
  }

  @Example
  void aDiskThatAnotherProgramKeepsBusyHoldsUpFewRecords() {
    SteeredLogs logs = new SteeredLogs(1, ENABLED, 1);
    logs.all.get(1).stallNanos = 20 * MS;
    logs.run(20_000, 1000);
    assertThat(Arrays.stream(logs.all.get(1).writesIn).sum()).isBetween(30L, 45L);
  }

  private static SteeredLogs ran(long seed, Variant variant, int disks) {
    SteeredLogs logs = new SteeredLogs(seed, variant, disks);
    logs.run(4000, 1500);
    return logs;
  }

  private static SteeredLogs pressed(long seed, Variant variant) {
    SteeredLogs logs = new SteeredLogs(seed, variant, 1);
    logs.all.get(Steering.SSD).stallNanos = 3 * MS;
    logs.run(2000, 4000);
    return logs;
  }
}
