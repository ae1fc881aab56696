package dev.headway.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.profile.DiskProfile.PriorityEffect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is made of the timings. CalibrateIT takes them. */
class CalibrationTest {
  @Test
  void aQuietHardDisksFiguresAreAccepted() {
    assertThat(Calibration.objection(new Costs(180_000_000, 12_000_000, 0.05))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "500000000, 90000,    0,   An SSD needs no profile",
    "2000000,   12000000, 0,   a speed of 2.0 MB/s",
    "180000000, 12000000, 0.4, other work on the disk added 40%"
  })
  void othersAreRejectedWithTheReason(long speed, long positioning, double other, String reason) {
    assertThat(Calibration.objection(new Costs(speed, positioning, other)).orElseThrow())
        .contains(reason);
  }

  @Test
  void aCacheHitAndAStallDoNotMoveTheMean() {
    assertThat(Costs.trimmedMean(new long[] {11, 0, 9, 12, 8, 5000, 10, 10, 13, 7})).isEqualTo(10);
    assertThat(Costs.trimmedMean(new long[] {1, 2, 3, 6})).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"100, 25, HELPS", "100, 80, NONE", "100, 130, NONE"})
  void priorityHelpsOnlyIfItGainsMoreThanChance(long without, long with, PriorityEffect effect) {
    assertThat(new PriorityTrial(without, with).effect()).isEqualTo(effect);
  }

  @Test
  void activityIsReadsAndWritesTogether() {
    DiskActivity before = DiskActivity.parse("  10 1 100 7   20 2 200 9 0 5 16\n");
    DiskActivity after = DiskActivity.parse("  13 1 108 8   24 2 216 9 0 5 16 0 0 0 0\n");
    assertThat(after.since(before)).isEqualTo(new DiskActivity(7, 24 * 512));
    assertThat(DiskActivity.parse("")).isEqualTo(new DiskActivity(0, 0));
  }
}
