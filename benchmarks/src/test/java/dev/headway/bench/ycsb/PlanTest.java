package dev.headway.bench.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.bench.ycsb.Plan.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PlanTest {
  @ParameterizedTest
  @EnumSource
  void isTheSameInEveryRun(Kind kind) throws IOException {
    Plan plan = new Plan(kind, 10, 300, 1000);
    Properties properties = new Properties();
    plan.traffic().store(properties);

    assertThat(draws(Traffic.load(properties)))
        .isEqualTo(draws(plan.traffic()))
        .hasSize(300)
        .allMatch(draw -> draw.key() >= 0 && draw.key() < 1000)
        .allMatch(draw -> (draw.action() == Workload.Action.UPDATE) == (kind == Kind.PUTS));
  }

  @ParameterizedTest
  @EnumSource
  void arrivalsAreRandom(Kind kind) {
    long[] starts =
        draws(new Plan(kind, 10, 10_001, 1).traffic()).stream()
            .mapToLong(Draws.Draw::startNanos)
            .toArray();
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
    return draws(new Plan(kind, 10, 2000, 1_000_000).traffic()).stream()
        .map(Draws.Draw::key)
        .distinct()
        .count();
  }

  private static List<Draws.Draw> draws(Traffic traffic) {
    return Stream.generate(new Draws(traffic)::next).limit(traffic.operations()).toList();
  }
}
