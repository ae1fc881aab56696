package dev.headway.core.journal;

import static dev.headway.core.journal.FakeDrive.MIB;
import static dev.headway.core.journal.FakeDrive.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class WritePredictorTest {
  private static final WriteCycle PAPERS =
      new WriteCycle(180_000, 280_000, 12 * MS, 16 * MIB, 8 * MIB, 10);

  private long nowNanos;

  @Property(seed = "33", tries = 30)
  void isRight97TimesIn100OnADriveThatItMeasured(@ForAll long seed) {
    Random random = new Random(seed);
    FakeDrive drive = new FakeDrive(random, (12L + random.nextInt(20)) * MIB);
    assertThat(accuracy(drive, new WritePredictor(drive.profile()), random)).isGreaterThan(0.97);
  }

  @Property(seed = "34", tries = 30)
  void followsADriveWhoseWindowHasChanged(
      @ForAll long seed, @ForAll @IntRange(min = 70, max = 150) int percent) {
    Random random = new Random(seed);
    FakeDrive drive = new FakeDrive(random, 16 * MIB);
    WritePredictor predictor = new WritePredictor(drive.profile());
    drive.middleBytes = drive.middleBytes * percent / 100;
    accuracy(drive, predictor, random);
    assertThat(accuracy(drive, predictor, random)).isGreaterThan(0.97);
  }

  @Example
  void aLongPauseEmptiesTheBufferAndAShortOneOnlyBlursTheCount() {
    WritePredictor predictor = new WritePredictor(PAPERS);
    predictor.flushed(0);
    for (int mib = 1; mib <= 15; mib++) {
      assertThat(predictor.observe(MIB, 3 * MS, mib * 3 * MS)).isEqualTo(WriteState.FAST);
    }
    assertThat(predictor.isOnTrack(46 * MS)).isTrue();
    assertThat(predictor.isOnTrack(100 * MS)).isFalse();
    assertThat(predictor.predict(MIB, 100 * MS)).isEqualTo(WriteState.SLOW);
    assertThat(predictor.predict(MIB, 300 * MS)).isEqualTo(WriteState.FAST);
  }

  @Example
  void aSlowWriteOutOfTurnLosesTrackUntilAFlush() {
    WritePredictor predictor = new WritePredictor(PAPERS);
    predictor.flushed(0);
    assertThat(predictor.observe(4096, 12 * MS, 12 * MS)).isEqualTo(WriteState.SLOW);
    assertThat(predictor.predict(4096, 10_000 * MS)).isEqualTo(WriteState.SLOW);
    predictor.flushed(10_000 * MS);
    assertThat(predictor.predict(4096, 10_000 * MS)).isEqualTo(WriteState.FAST);
  }

  @Example
  void stallsOfTheHostDoNotShrinkTheWindow() {
    WritePredictor predictor = new WritePredictor(PAPERS);
    for (int stall = 0; stall < 20; stall++) {
      predictor.flushed(0);
      predictor.observe(stall % 2 == 0 ? MIB : 10 * MIB, MS, MS);
      long tookNanos = (stall % 2 == 0 ? 12 : 7) * MS;
      predictor.observe(4096, tookNanos, MS + tookNanos);
    }
    predictor.flushed(0);
    assertThat(predictor.predict(15 * MIB, 0)).isEqualTo(WriteState.FAST);
  }

  /** The paper's first workload, judged by the drive. Most slow writes must be foreseen, too. */
  private double accuracy(FakeDrive drive, WritePredictor predictor, Random random) {
    int writes = 16_000;
    int right = 0;
    int surprises = 0;
    nowNanos += drive.flush();
    predictor.flushed(nowNanos);
    for (int i = 0; i < writes; i++) {
      int bytes = 4096 * (1 + random.nextInt(32));
      WriteState predicted = predictor.predict(bytes, nowNanos);
      long tookNanos = drive.write(bytes, nowNanos);
      nowNanos += tookNanos;
      predictor.observe(bytes, tookNanos, nowNanos);
      right += predicted == drive.last ? 1 : 0;
      surprises += drive.last == WriteState.SLOW && predicted != WriteState.SLOW ? 1 : 0;
    }
    assertThat(surprises).isLessThan(25);
    return (double) right / writes;
  }
}
