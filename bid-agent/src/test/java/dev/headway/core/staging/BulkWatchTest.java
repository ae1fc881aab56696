package dev.headway.core.staging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class BulkWatchTest {
  private static final int PACKET_BYTES = 126 * 512;

  private final BulkWatch watch = new BulkWatch();
  private long offset;
  private long nowNanos = -5;

  @Test
  void aLogIsNeverBulkHoweverFastItGrowsAndHoweverLongItsRecordsAre() {
    Random random = new Random(1);
    assertThat(isEverBulk(500, () -> 1 + random.nextInt(2000))).isFalse();
    assertThat(isEverBulk(500, () -> 1 + random.nextInt(10 << 20))).isFalse();
  }

  @Test
  void aStreamIsBulkUntilItSlowsDown() {
    assertThat(isEverBulk(10, () -> 4096)).isFalse();
    assertThat(isEverBulk(100, () -> 1 << 20)).isTrue();
    isEverBulk(10, () -> 4096);
    assertThat(watch.isBulk()).isFalse();
  }

  /** Writes 300 MB, and flushes after each record. */
  private boolean isEverBulk(int mbPerSecond, LongSupplier recordBytes) {
    boolean ever = false;
    for (long end = offset + 300_000_000; offset < end; ) {
      for (long left = recordBytes.getAsLong(); left > 0; ) {
        long bytes = Math.min(left, PACKET_BYTES - offset % 512);
        left -= bytes;
        offset += bytes;
        nowNanos += bytes * 1000 / mbPerSecond;
        watch.wrote(bytes, offset, nowNanos);
        ever |= watch.isBulk();
      }
    }
    return ever;
  }
}
