package dev.headway.bench.ycsb;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import site.ycsb.generator.ScrambledZipfianGenerator;

class ZipfianKeysTest {
  private static final int ROWS = 1_000_000;
  private static final int DRAWS = 300_000;

  static List<IntStream> keys() {
    Draws draws =
        new Draws(new Traffic(Workload.C, 10, List.of(1), Duration.ofSeconds(1), true, ROWS, 1));
    return List.of(
        IntStream.generate(() -> draws.next().key()),
        IntStream.of(new Plan(Plan.Kind.ZIPFIAN_READS, 10, DRAWS, ROWS).rowNumbers()));
  }

  /** YCSB's draws have no seed, so each margin is over seven standard deviations. */
  @ParameterizedTest
  @MethodSource("keys")
  void theSameRowsAreAsHotAsWithYcsbsOwnGenerator(IntStream keys) {
    ScrambledZipfianGenerator generator = new ScrambledZipfianGenerator(ROWS);
    Map<Integer, Long> theirs = counts(IntStream.generate(() -> generator.nextValue().intValue()));

    Map<Integer, Long> ours = counts(keys);

    assertThat(100.0 * Collections.max(ours.values()) / DRAWS).isCloseTo(3.8, within(0.1));
    assertThat(ours.size()).isCloseTo(theirs.size(), withinPercentage(2));
    theirs.forEach(
        (row, count) ->
            assertThat((double) ours.getOrDefault(row, 0L))
                .isCloseTo(count, within(30 + 10 * Math.sqrt(count))));
  }

  private static Map<Integer, Long> counts(IntStream keys) {
    return keys.limit(DRAWS).boxed().collect(groupingBy(identity(), counting()));
  }
}
