package dev.headway.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class StreamHistoryTest {
  private final StreamHistory history = new StreamHistory();

  @Test
  void aRunContinuesOnlyWhereTheSameClientLeftTheSameBlock() {
    history.rememberRun("a", 1, 100_000, 70_000, 0);
    assertThat(history.claimRun("a", 1, 200_000, 0)).isZero();
    assertThat(history.claimRun("a", 2, 100_000, 0)).isZero();
    assertThat(history.claimRun("b", 1, 100_000, 0)).isZero();
    assertThat(history.claimRun("a", 1, 100_000 - 33, 0)).isEqualTo(70_000);
  }

  @Test
  void aRunSurvivesOtherReadsOfItsBlockButNotALongPause() {
    history.rememberRun("a", 1, 100_000, 70_000, 0);
    history.rememberRun("a", 1, 900_000, 500, 0);
    assertThat(history.claimRun("a", 1, 100_000, 0)).isEqualTo(70_000);
    assertThat(history.claimRun("a", 1, 900_000, Duration.ofSeconds(5).toNanos())).isZero();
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
      history.rememberRun("a", block, 10, 10, 0);
    }
    assertThat(history.claimRun("a", 0, 10, 0)).isZero();
    assertThat(history.claimRun("a", 1, 10, 0)).isEqualTo(10);
  }
}
