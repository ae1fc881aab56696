package dev.headway.core.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeviceTest {
  private static final long MS = 1_000_000;
  private static final long CHUNK = 256 << 10;
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final CostModel costs = new CostModel(DiskCosts.TYPICAL);
  private final InFlightBudget budget =
      new InFlightBudget(new InFlightBudget.Goal(4 * MS, NO_LIMIT, NO_LIMIT), costs, 2, 0);

  private void learn(boolean write, long bytesPerSecond) {
    for (int i = 0; i < 2000; i++) {
      costs.learn(write, CHUNK, CHUNK * 1000 * MS / bytesPerSecond, false);
    }
  }

  @Test
  void chunksThatNeverReachedTheDiskTeachNothing() {
    for (int i = 0; i < 512; i++) {
      budget.learn(1, i % 2 == 0, CHUNK, i % 3 == 0, 20_000, 40_000, 0);
    }
    assertThat(costs.costs())
        .usingRecursiveComparison()
        .isEqualTo(new CostModel(DiskCosts.TYPICAL).costs());
  }

  @Test
  void aWriteCacheDoesNotPassForThePlatter() {
    learn(false, 100_000_000);
    learn(true, 500_000_000);
    assertThat(costs.costs().sequentialBytesPerSecond())
        .isCloseTo(100_000_000, withinPercentage(1));
  }

  @Test
  void aSlowDeviceIsKnownAfterTwoSecondsOfWrites() {
    for (int i = 0; i < 5; i++) {
      costs.learn(true, 4_000_000, 400 * MS, false);
    }
    assertThat(costs.costs().sequentialBytesPerSecond()).isCloseTo(10_000_000, withinPercentage(1));
  }

  @Test
  void aChunkIsShortOnlyWhileSomebodyMoreUrgentIsAbout() {
    assertThat(budget.chunkBytes(1, 0)).isEqualTo(4 << 20);
    budget.protect(0, 0);
    assertThat(budget.chunkBytes(0, 0)).isEqualTo(4 << 20);
    assertThat(budget.chunkBytes(1, 0)).isEqualTo(CHUNK);
    assertThat(budget.chunkBytes(1, InFlightBudget.MEMORY_NANOS)).isEqualTo(4 << 20);
  }

  @Test
  void aChunkFollowsTheDisksSpeedUpToTheOperatorsLimit() {
    budget.protect(0, 0);
    learn(false, 600_000_000);
    assertThat(budget.chunkBytes(1, 0)).isEqualTo(1 << 20);
    budget.aimAt(new InFlightBudget.Goal(4 * MS, 128 << 10, 512 << 10));
    assertThat(budget.chunkBytes(1, 0)).isEqualTo(128 << 10);
    assertThat(budget.chunkBytes(1, InFlightBudget.MEMORY_NANOS)).isEqualTo(512 << 10);
  }

  /** The chunk that is picked most while a device of 150 MB/s, this far away, has two at a time. */
  private long usualChunk(long latencyNanos) {
    Map<Long, Integer> picked = new HashMap<>();
    for (int i = 0; i < 3000; i++) {
      long bytes = budget.chunkBytes(1, 0);
      long transferNanos = bytes * 1000 / 150;
      long nanos = Math.max(transferNanos, (latencyNanos + transferNanos) / 2);
      budget.learn(1, false, bytes, false, nanos, 2 * nanos, 0);
      picked.merge(bytes, 1, Integer::sum);
    }
    return Collections.max(picked.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  @Test
  void aChunkIsAsLongAsFillsTheDeviceAndShrinksWhenThatChanges() {
    budget.protect(0, 0);
    assertThat(usualChunk(0)).isEqualTo(CHUNK);
    assertThat(usualChunk(14 * MS)).isEqualTo(2 << 20);
    assertThat(usualChunk(0)).isEqualTo(CHUNK);
  }

  private long waitAfterTenWrites(long responseNanos) {
    budget.drain(Long.MAX_VALUE);
    for (int i = 0; i < 10; i++) {
      budget.learn(1, true, CHUNK, true, responseNanos, responseNanos, 0);
    }
    for (int i = 0; i < 10; i++) {
      budget.write(Head.NOWHERE, CHUNK, false);
    }
    return budget.untilWriteNanos(1, 0);
  }

  @Test
  void writesWaitForThePlatterOnlyOnADriveThatCachesThemAndForSomebodysSake() {
    learn(false, 150_000_000);
    assertThat(waitAfterTenWrites(MS)).as("with nobody to protect").isZero();
    budget.protect(0, 0);
    assertThat(waitAfterTenWrites(MS)).isBetween(18 * MS, 22 * MS);
    assertThat(waitAfterTenWrites(12 * MS)).as("with the cache turned off").isZero();
  }

  @Test
  void writesThatWereOnceSlowMakeNoCacheOfAFarVolume() {
    learn(true, 50_000_000);
    learn(false, 400_000_000);
    budget.protect(0, 0);
    assertThat(waitAfterTenWrites(4 * MS + CHUNK * 1000 / 400)).isZero();
    assertThat(budget.cachesWrites()).isFalse();
  }

  @Test
  void writesThatWereTimedInChunksTooShortForTheDeviceDoNotSetThePace() {
    learn(true, 30_000_000);
    budget.protect(0, 0);
    usualChunk(14 * MS);
    assertThat(costs.costs().sequentialBytesPerSecond()).isGreaterThan(130_000_000);
  }

  @Test
  void aFewLateWritesInTheFirstTrialHideNoCache() {
    learn(false, 150_000_000);
    budget.protect(0, 0);
    for (long ms : new long[] {1, 1, 1, 1, 1, 12, 12, 12}) {
      budget.learn(1, true, CHUNK, true, ms * MS, ms * MS, 0);
    }
    assertThat(budget.cachesWrites()).isTrue();
  }

  @Test
  void aCacheThatWasAlwaysFullIsFoundByATrial() {
    learn(false, 150_000_000);
    budget.protect(0, 0);
    assertThat(waitAfterTenWrites(12 * MS)).isZero();
    for (int i = 0; i < 600 && budget.untilWriteNanos(1, 0) == 0; i++) {
      budget.write(Head.NOWHERE, CHUNK, true);
      budget.learn(1, true, CHUNK, true, 12 * MS, 12 * MS, 0);
    }
    assertThat(budget.untilWriteNanos(1, 0)).isGreaterThan(400 * MS);
    assertThat(waitAfterTenWrites(MS)).isPositive();
    assertThat(budget.cachesWrites()).isTrue();
  }

  @Test
  void aFlushThatFindsWritesLeftSlowsThem() {
    learn(false, 150_000_000);
    budget.protect(0, 0);
    long before = waitAfterTenWrites(MS);
    for (int i = 0; i < 300; i++) {
      budget.write(Head.NOWHERE, CHUNK, false);
    }
    budget.drain(Long.MAX_VALUE);
    budget.observe(200 * MS, 2 * MS);
    assertThat(waitAfterTenWrites(MS)).isBetween(before + 4 * MS, before + 8 * MS);
  }

  @Test
  void theBudgetGrowsByALastingOutsideDelayButNotByOneStall() {
    budget.protect(0, 0);
    budget.observe(1500 * MS, 2 * MS);
    budget.observe(1000 * MS, 1000 * MS);
    assertThat(budget.nanos(1, 0)).isEqualTo(4 * MS);

    for (int i = 0; i < 4; i++) {
      budget.observe(502 * MS, 2 * MS);
    }
    assertThat(budget.nanos(1, 0)).isEqualTo(504 * MS);

    for (int i = 0; i < 10; i++) {
      budget.observe(1000 * MS, 1000 * MS);
    }
    assertThat(budget.nanos(1, 0)).isLessThan(5 * MS);
  }

  @Test
  void aDelayThatWasTheDisksOwnIsForgottenAtOnce() {
    budget.protect(0, 0);
    budget.observe(1500 * MS, 2 * MS);
    budget.observe(1500 * MS, 2 * MS);
    assertThat(budget.isOverrun()).isTrue();
    budget.forgetOutsideDelay();
    budget.observe(1500 * MS, 2 * MS);
    assertThat(budget.nanos(1, 0)).isEqualTo(4 * MS);
  }
}
