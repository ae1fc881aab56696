package dev.headway.bench.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.bench.ycsb.Plan.Kind;
import java.util.Arrays;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PlanTest {
  @ParameterizedTest
  @EnumSource
  void isTheSameInEveryRun(Kind kind) {
    Plan plan = new Plan(kind, 10, 300, 1000);
    Properties properties = new Properties();
    plan.store(properties);

    assertThat(Plan.load(properties).rowNumbers()).isEqualTo(plan.rowNumbers());
    assertThat(Plan.load(properties).startNanos()).isEqualTo(plan.startNanos());
    assertThat(Arrays.stream(plan.rowNumbers())).allMatch(row -> row >= 0 && row < 1000);
  }

  @ParameterizedTest
  @EnumSource
  void arrivalsAreRandom(Kind kind) {
    long[] starts = new Plan(kind, 10, 10_001, 1).startNanos();
    long overMean = IntStream.range(0, 10_000).filter(i -> starts[i + 1] - starts[i] > 1e8).count();

    assertThat(starts[10_000] / 1e9).isCloseTo(1000, within(30.0));
    assertThat(overMean / 1e4).isCloseTo(1 / Math.E, within(0.02));
  }

  @Test
  void onlyZipfianKeysRepeatOften() {
    assertThat(distinctRows(Kind.READS)).isGreaterThan(1990);
    assertThat(distinctRows(Kind.ZIPFIAN_READS)).isLessThan(1700);
  }

  private static long distinctRows(Kind kind) {
    return Arrays.stream(new Plan(kind, 10, 2000, 1_000_000).rowNumbers()).distinct().count();
  }
}
