package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.admin.Tuning;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class QuietTest {
  private final AtomicLong clock = new AtomicLong(-5);
  private final Quiet quiet = new Quiet(clock::get);

  @Test
  void aDiskIsQuietFromHalfAMinuteAfterItsStartOrItsLastDisturbance() {
    for (int i = 0; i < 2; i++) {
      clock.addAndGet(Quiet.AFTER_NANOS - 1);
      assertThat(quiet.holds()).isFalse();
      clock.incrementAndGet();
      assertThat(quiet.holds()).isTrue();
      quiet.disturb();
    }
  }

  @Test
  void chunksGrowOnAQuietDiskUnlessTheirSizeIsSet() {
    assertThat(kibibytes(Map.of())).containsExactly(256, 1024);
    assertThat(kibibytes(Map.of("headway.chunk.bytes", " "))).containsExactly(256, 1024);
    assertThat(kibibytes(Map.of("headway.chunk.bytes", "256k"))).containsExactly(256, 256);
    assertThat(kibibytes(Map.of("headway.profile", "latency"))).containsExactly(128, 128);
    assertThat(kibibytes(Map.of("headway.chunk.bytes", "64k", "headway.chunk.quiet.bytes", "512k")))
        .containsExactly(64, 512);
  }

  @Test
  void theyNeverShrinkThere() {
    assertThat(kibibytes(Map.of("headway.chunk.quiet.bytes", "64k"))).containsExactly(256, 256);
  }

  private static long[] kibibytes(Map<String, String> settings) {
    Sizes sizes = new Sizes(settings::get, 4096);
    sizes.follow(new Tuning(settings::get, Duration.ZERO));
    return new long[] {sizes.chunkBytes(false) >> 10, sizes.chunkBytes(true) >> 10};
  }
}
