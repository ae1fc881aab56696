package dev.headway.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class StreamHistoryTest {
  private final StreamHistory history = new StreamHistory();

  @Test
  void aRunContinuesOnlyWhereTheSameClientLeftTheSameBlock() {
    history.remember("a", 1, 100_000, 70_000);
    assertThat(history.runBefore("a", 1, 100_000 - 33)).isEqualTo(70_000);
    assertThat(history.runBefore("a", 1, 200_000)).isZero();
    assertThat(history.runBefore("a", 2, 100_000)).isZero();
    assertThat(history.runBefore("b", 1, 100_000)).isZero();
  }

  @Test
  void eachBlockEndIsHandedOnOnceAndNotAfterAMinute() {
    history.rememberBlockEnd("a", 500, 0);
    history.rememberBlockEnd("a", 500, 0);
    history.rememberBlockEnd("b", 500, 0);
    assertThat(history.claimBlockEnd("a", 1)).isEqualTo(500);
    assertThat(history.claimBlockEnd("a", 1)).isEqualTo(500);
    assertThat(history.claimBlockEnd("a", 1)).isZero();
    assertThat(history.claimBlockEnd("b", Duration.ofMinutes(1).toNanos())).isZero();
  }

  @Test
  void theOldestRunsAreForgotten() {
    for (int block = 0; block <= StreamHistory.MOST_ENTRIES; block++) {
      history.remember("a", block, 10, 10);
    }
    assertThat(history.runBefore("a", 0, 10)).isZero();
    assertThat(history.runBefore("a", 1, 10)).isEqualTo(10);
  }
}
