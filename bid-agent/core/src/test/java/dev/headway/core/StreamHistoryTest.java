package dev.headway.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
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
  void theOldestClientsBlockEndsAreForgotten() {
    for (int client = 0; client <= StreamHistory.MOST_CLIENTS; client++) {
      history.rememberBlockEnd("c" + client, 10, 0);
    }
    assertThat(history.claimBlockEnd("c0", 0)).isZero();
    assertThat(history.claimBlockEnd("c1", 0)).isEqualTo(10);
  }

  @Test
  void aRunIsClaimedOnceFromEitherSideWhereverItEnded() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long block = random.nextLong();
      long end = 20_000 + random.nextInt(1 << 27);
      long now = random.nextLong();
      history.rememberRun("a", block, end, 1, now);
      history.rememberRun("a", block, end, i + 2, now);
      assertThat(history.claimRun("a", block, end + 8192, now)).isZero();
      assertThat(history.claimRun("a", block, end - 8192, now)).isZero();
      long near = end - 4096 + random.nextInt(8193);
      assertThat(history.claimRun("a", block, near, now)).isEqualTo(i + 2);
      assertThat(history.claimRun("a", block, end, now)).isZero();
    }
  }

  @Test
  void streamsOutlastAFloodOfRandomReadsAndNewRunsStillBegin() {
    int streams = 2000;
    long firstBlock = 1L << 30;
    for (int i = 0; i < streams; i++) {
      history.rememberRun("task" + i, firstBlock + i, 1 << 20, 1 << 20, 0);
    }
    Random random = new Random(1);
    int now = 0;
    while (now < 100_000) {
      history.rememberRun("gets", random.nextInt(500), random.nextInt(1 << 27), 65_536, now++);
    }
    int kept = 0;
    for (int i = 0; i < streams; i++) {
      kept += history.claimRun("task" + i, firstBlock + i, 1 << 20, now) == 1 << 20 ? 1 : 0;
    }
    assertThat(kept).isGreaterThan(streams * 97 / 100);

    for (int block = 0; block < 100; block++) {
      history.rememberRun("scan", block, 65_536, 65_536, now++);
    }
    for (int block = 0; block < 100; block++) {
      assertThat(history.claimRun("scan", block, 65_536, now)).isEqualTo(65_536);
    }
  }
}
