package dev.headway.core.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.Attainment.Cause;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttainmentTest {
  private static final long MS = 1_000_000;

  @ParameterizedTest
  @CsvSource({
    // The objective's ms; the reads, the late and the crowded; the disk's own ms; outside I/O
    "50, 1000,  14,   0, 12, false,",
    "50,   10,   2,   0, 12, true,",
    "5,  1000, 990, 900, 12, true,  IDLE_LATENCY",
    "25, 1000, 100,   0, 18, false, IDLE_LATENCY",
    "50, 1000, 100,  90, 60, true,  OUTSIDE_IO",
    "50, 1000, 100,  90, 60, false, SLOW_DISK",
    "50, 1000,  20,  18, 12, false, TOO_MANY_READS",
    "50, 1000,  20,   2, 12, false, WORK_IN_FLIGHT"
  })
  void namesTheCauseOnceChanceIsRuledOut(
      long ms, long reads, long late, long crowded, long ownMs, boolean outside, Cause cause) {
    Attainment attainment =
        new Attainment(new Objective(99, ms * MS), reads, late, crowded, ownMs * MS, 12 * MS);

    assertThat(attainment.cause(outside)).isEqualTo(cause);
  }
}
