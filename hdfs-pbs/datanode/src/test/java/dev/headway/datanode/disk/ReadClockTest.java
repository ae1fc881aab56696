package dev.headway.datanode.disk;

import static dev.headway.datanode.disk.ReadClock.STALL_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadClockTest {
  private final ReadClock clock = new ReadClock();

  @Test
  void aReadsOwnTimeLeavesOutThoseAheadOfItInTheDrivesQueue() {
    clock.begin(100);
    clock.begin(101);
    clock.begin(102);

    assertThat(clock.end(101, 110)).isEqualTo(9);
    assertThat(clock.end(100, 120)).isEqualTo(10);
    assertThat(clock.end(102, 320)).isEqualTo(200);
  }

  @Test
  void onlyADiskThatHoldsReadsAndEndsNoneHasStalled() {
    long start = 10 * STALL_NANOS;
    assertThat(clock.isStalled(start)).isFalse();
    clock.begin(start);
    clock.begin(start + STALL_NANOS - 1);
    assertThat(clock.isStalled(start + STALL_NANOS - 1)).isFalse();
    assertThat(clock.isStalled(start + STALL_NANOS)).isTrue();

    clock.end(start, start + STALL_NANOS);
    assertThat(clock.isStalled(start + STALL_NANOS)).isFalse();
  }
}
