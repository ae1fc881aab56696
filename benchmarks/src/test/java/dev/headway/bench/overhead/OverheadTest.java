package dev.headway.bench.overhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.bench.report.ArmResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OverheadTest {
  private static final Trial PREADS = Trial.CACHED_PREADS;

  @Test
  void everyRoundCountsInTheSpeedAndTheCpuTime() {
    Timings timings = new Timings(PREADS);
    timings.add(0.25, 0.1, 0);
    timings.add(1, 0.4, 0);
    timings.add(0.25, 0.1, 0);
    Map<String, Object> figures = new HashMap<>();
    Map<String, Object> rounds = new HashMap<>();

    timings.describe(figures, rounds);

    assertThat(figures).containsEntry("cached_mean_ms", 0.25);
    assertThat((double) figures.get(PREADS.cpu())).isCloseTo(1.526, within(0.001));
    assertThat(rounds.get(PREADS.cpu()))
        .isEqualTo(List.of(0.1 / 0.131072, 0.4 / 0.131072, 0.1 / 0.131072));
    assertThat(timings.unmetClaims()).isEmpty();
  }

  @Test
  void everyTrialNoticesDataThatIsNotWhereItClaims() {
    for (Trial trial : Trial.ALL) {
      Timings timings = new Timings(trial);
      timings.add(1, 1, trial.roundBytes() / 4);

      assertThat(timings.unmetClaims()).singleElement().asString().contains("25%", trial.title());
    }
  }

  @Test
  void aLongerPreadIsALowerSpeed() {
    List<ArmResult> arms =
        List.of(
            new ArmResult("stock", "", Map.of(PREADS.speed(), 0.2, PREADS.cpu(), 2), List.of()),
            new ArmResult("headway", "", Map.of(PREADS.speed(), 0.25, PREADS.cpu(), 3), List.of()));

    assertThat(new OverheadLayout().comparisons(arms))
        .containsExactly(
            "with cached preads, headway has 80.0% of the speed of stock, for 150% of its CPU time");
  }
}
