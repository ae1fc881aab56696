package dev.headway.bench.ycsb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficTest {
  private static Traffic traffic(Workload workload, boolean zipfian, long seed) {
    return new Traffic(workload, 10, 4000, List.of(4, 1, 4), 2, zipfian, 1000, seed);
  }

  private static List<Draws.Draw> draw(Traffic traffic) {
    return Stream.generate(new Draws(traffic)::next).limit(4000).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "A,UPDATE,50",
    "B,UPDATE,5",
    "C,READ,100",
    "D,INSERT,5",
    "E,SCAN,95",
    "F,READ_MODIFY_WRITE,50",
    "PUTS,UPDATE,100"
  })
  void workloadsHaveYcsbsProportions(Workload workload, Workload.Action action, int percent) {
    long count =
        draw(traffic(workload, false, 1)).stream().filter(one -> one.action() == action).count();

    assertThat(count / 40.0).isBetween(percent - 2.0, percent + 2.0);
  }

  @Test
  void theSeedDecidesEveryOperation() {
    assertThat(draw(traffic(Workload.E, true, 1)))
        .isEqualTo(draw(traffic(Workload.E, true, 1)))
        .isNotEqualTo(draw(traffic(Workload.E, true, 2)))
        .allMatch(
            one ->
                one.key() >= 0 && one.key() < 1000 && one.scanRows() >= 1 && one.scanRows() <= 100);
  }

  @Test
  void aSweepRisesRestsAndBeginsAgain() {
    Traffic traffic = traffic(Workload.C, false, 1);

    assertThat(IntStream.of(-1, 1999, 2000, 3999, 4000, 5999, 6000).map(traffic::threadsAt))
        .containsExactly(1, 1, 4, 4, 0, 0, 1);
  }

  @Test
  void reachesYcsbUnchanged() throws IOException {
    Traffic traffic = traffic(Workload.F, true, 7);
    Properties properties = new Properties();

    traffic.store(properties);

    assertThat(Traffic.load(properties)).isEqualTo(traffic);
  }

  @Test
  void aReadModifyWriteCountsAsItsReadAndItsUpdate() throws IOException {
    List<String> lines =
        List.of(
            "Intended-READ,10,2000",
            "Intended-UPDATE-FAILED,11,3000",
            "Intended-READ-MODIFY-WRITE,11,3000");

    assertThat(Operation.parse(lines))
        .containsExactly(new Operation(false, true, 10, 2), new Operation(true, false, 11, 3));
  }
}
