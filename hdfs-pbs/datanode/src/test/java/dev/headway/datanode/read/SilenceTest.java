package dev.headway.datanode.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.disk.TestBlock;
import java.time.Duration;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.hdfs.protocol.datatransfer.PacketHeader;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final long LATE_NANOS = Duration.ofMillis(250).toNanos();

  @Property(tries = 200, seed = "5")
  void aWaitOfAnyAllowedLengthIsNeverSilentForASecond(
      @ForAll @IntRange(min = 1, max = 140) int spareBytes, @ForAll long start, @ForAll long seed) {
    Random random = new Random(seed);
    Silence silence = new Silence(spareBytes, start);
    long heard = start;
    for (long now = start; silence.waitLeftNanos(now) > 0; ) {
      now += KeepAlives.TICK_NANOS + random.nextLong(LATE_NANOS);
      assertThat(now - heard).isLessThan(SECOND);
      if (silence.isByteDue(now)) {
        silence.byteSent(now);
        heard = now;
      }
    }
    assertThat(silence.sentBytes()).isLessThan(spareBytes);
  }

  @Test
  void noMoreBytesFallDueThanThereAre() {
    Silence silence = new Silence(2, 0);
    silence.byteSent(SECOND);
    assertThat(silence.isByteDue(2 * SECOND)).isTrue();
    silence.byteSent(2 * SECOND);
    assertThat(silence.isByteDue(60 * SECOND)).isFalse();
  }

  @Test
  void aPacketsHeaderOutlastsTheWaitAfterWhichTheSchedulerServesAnyone() {
    int headerBytes = new PacketHeader(516, 0, 0, false, 512, false).getSerializedSize();
    long patienceNanos = TestBlock.limits(Duration.ZERO).patienceNanos();

    assertThat(new Silence(headerBytes, 0).waitLeftNanos(0)).isGreaterThan(patienceNanos * 3 / 2);
  }
}
