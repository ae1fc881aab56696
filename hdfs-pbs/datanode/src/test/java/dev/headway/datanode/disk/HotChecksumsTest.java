package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class HotChecksumsTest {
  private long nowNanos;
  private long cachedEnd = 1000;
  private int probes;
  private final HotChecksums hot = new HotChecksums(() -> nowNanos);

  @Test
  void aHotBlockIsProbedTwiceAMomentAndAnEvictionIsSeenInTheNext() throws IOException {
    for (int i = 0; i < 50; i++) {
      assertThat(areCached(1, 10 * i)).isTrue();
    }
    assertThat(probes).isEqualTo(2);

    cachedEnd = 0;
    assertThat(areCached(2, 0)).isFalse();
    nowNanos += HotChecksums.MOMENT_NANOS;
    assertThat(areCached(1, 0)).isFalse();
    assertThat(areCached(1, 0)).isFalse();
  }

  @Test
  void aFileThatIsPartlyCachedGetsExactAnswers() throws IOException {
    cachedEnd = 500;
    for (int offset = 0; offset < 1000; offset += 10) {
      assertThat(areCached(1, offset)).isEqualTo(offset < 500);
    }
    assertThat(probes).isEqualTo(101);
  }

  private boolean areCached(long blockId, long offset) throws IOException {
    return hot.areCached(
        blockId, 1000, offset, offset + 10, (from, to) -> ++probes > 0 && to <= cachedEnd);
  }
}
