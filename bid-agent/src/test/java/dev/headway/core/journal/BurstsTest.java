package dev.headway.core.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BurstsTest {
  private static final long MS = 1_000_000;

  @Test
  void everyShortBurstHasTheDiskFromItsSecondRecordUntilAPause() {
    Bursts bursts = new Bursts(0);
    for (long start = 0; start < 60_000 * MS; start += 1000 * MS) {
      bursts.record(start);
      assertThat(bursts.keptNanos(start)).isZero();
      for (long now = start + MS; now <= start + 400 * MS; now += MS) {
        bursts.record(now);
        assertThat(bursts.keptNanos(now)).isEqualTo(Bursts.PAUSE_NANOS);
      }
      assertThat(bursts.keptNanos(start + 400 * MS + Bursts.PAUSE_NANOS)).isZero();
    }
  }

  @Test
  void aDiskWithReadersIsKeptForNoLog() {
    DiskUse use = new DiskUse(0);
    use.record(MS);
    use.record(2 * MS);
    assertThat(use.keptForLogNanos(2 * MS)).isPositive();

    use.read(2 * MS);

    assertThat(use.keptForLogNanos(2 * MS)).isZero();
  }

  @Property(tries = 200, seed = "9")
  void blocksGetHalfOfTheTimeWhateverTheRecordsDo(
      @ForAll @Size(min = 1, max = 40) List<@IntRange(min = 1, max = 45) Integer> gapsMs) {
    Bursts bursts = new Bursts(0);
    long keptMs = 0;
    int records = 0;
    long nextMs = 0;
    for (long nowMs = 0; nowMs < 30_000; nowMs++) {
      if (nowMs == nextMs) {
        bursts.record(nowMs * MS);
        nextMs += gapsMs.get(records++ % gapsMs.size());
      }
      keptMs += bursts.keptNanos(nowMs * MS) > 0 ? 1 : 0;
    }
    assertThat(keptMs).isLessThan(15_000 + Bursts.LONGEST_NANOS / MS);
  }
}
