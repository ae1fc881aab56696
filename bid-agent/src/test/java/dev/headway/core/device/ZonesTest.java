package dev.headway.core.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZonesTest {
  private static final int FILESYSTEM = 7;
  private static final long BYTES = 16 << 20;

  /** The speed falls from 240 to 120 MB/s. Reads have been between 10% and 70% of the way. */
  @ParameterizedTest
  @ValueSource(longs = {100L << 30, 20L << 40})
  void tellsTheSpeedBetweenAndALittleBeyondWhatHasBeenRead(long capacity) {
    Zones zones = new Zones();
    for (int permille = 100; permille <= 700; permille += 3) {
      zones.learn(
          Head.address(FILESYSTEM, capacity / 1000 * permille), BYTES, BYTES * nanosAt(permille));
    }

    for (int permille : new int[] {150, 404, 690, 900}) {
      assertThat(zones.nanosPerByte(Head.address(FILESYSTEM, capacity / 1000 * permille)))
          .isCloseTo(nanosAt(permille), withinPercentage(2));
    }
    assertThat(zones.nanosPerByte(Head.address(FILESYSTEM, 0))).isGreaterThan(nanosAt(0));
    assertThat(zones.nanosPerByte(Head.address(FILESYSTEM, 2 * capacity))).isZero();
    assertThat(zones.nanosPerByte(Head.address(FILESYSTEM - 1, capacity / 2))).isZero();
    assertThat(zones.nanosPerByte(Head.address(FILESYSTEM + 1, capacity / 2))).isZero();
    assertThat(zones.nanosPerByte(Head.NOWHERE)).isZero();
  }

  private static double nanosAt(int permille) {
    return 1e3 / (240 - 0.12 * permille);
  }
}
