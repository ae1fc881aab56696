package dev.headway.bench.ycsb;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import site.ycsb.generator.ScrambledZipfianGenerator;

class ZipfianKeysTest {
  private static final int ROWS = 1_000_000;
  private static final int DRAWS = 300_000;

  /** YCSB's draws have no seed, so each margin is over seven standard deviations. */
  @Test
  void theSameRowsAreAsHotAsWithYcsbsOwnGenerator() {
    Draws draws = new Draws(new Plan(Plan.Kind.ZIPFIAN_READS, 10, DRAWS, ROWS).traffic());
    ScrambledZipfianGenerator generator = new ScrambledZipfianGenerator(ROWS);
    Map<Integer, Long> theirs = counts(IntStream.generate(() -> generator.nextValue().intValue()));

    Map<Integer, Long> ours = counts(IntStream.generate(() -> draws.next().key()));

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
