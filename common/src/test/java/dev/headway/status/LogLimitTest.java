package dev.headway.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogLimitTest {
  private final LogLimit limit = new LogLimit(0);

  @Test
  void aBurstPassesAndThenOneLineAGapWhichCountsTheRest() {
    assertThat(admitted(100, 0)).isEqualTo(LogLimit.BURST);
    assertThat(limit.admit(LogLimit.GAP_NANOS - 1)).isEmpty();
    assertThat(limit.admit(LogLimit.GAP_NANOS))
        .contains(" 91 more since the last were not logged.");
    assertThat(limit.admit(2 * LogLimit.GAP_NANOS)).contains("");
  }

  @Test
  void aLongQuietSavesUpOnlyOneBurst() {
    assertThat(admitted(100, 1000 * LogLimit.GAP_NANOS)).isEqualTo(LogLimit.BURST);
  }

  private long admitted(int lines, long nowNanos) {
    return IntStream.range(0, lines).filter(i -> limit.admit(nowNanos).isPresent()).count();
  }
}
