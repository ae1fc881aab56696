package dev.headway.bench.overhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.harness.Arm.Plain;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Table;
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
    Findings found = findings();
    Map<String, Object> figures = found.figures();
    Map<String, Object> rounds = new HashMap<>();

    timings.describe(found, rounds);

    assertThat(figures).containsEntry("cached_mean_ms", 0.25);
    assertThat((double) figures.get(PREADS.cpu.path())).isCloseTo(1.526, within(0.001));
    assertThat(rounds.get(PREADS.cpu.path()))
        .isEqualTo(List.of(0.1 / 0.131072, 0.4 / 0.131072, 0.1 / 0.131072));
    assertThat(found.result().ranAsClaimed()).isTrue();
  }

  @Test
  void everyTrialNoticesDataThatIsNotWhereItClaims() {
    for (Trial trial : Trial.values()) {
      Timings timings = new Timings(trial);
      timings.add(1, 1, trial.roundBytes() / 4);
      Findings found = findings();

      timings.describe(found, new HashMap<>());

      assertThat(found.result().notes()).singleElement().asString().contains("25%", trial.title);
    }
  }

  @Test
  void everyFigureStandsBesideItsShareOfStocks() {
    List<ArmResult> arms =
        List.of(
            new ArmResult("stock", "", Map.of("cached_mean_ms", 0.2, "cpu_s_per_gb", 2), List.of()),
            new ArmResult(
                "headway", "", Map.of("cached_mean_ms", 0.25, "cpu_s_per_gb", 3), List.of()));

    assertThat(new OverheadScenario().layout().tables(arms))
        .flatExtracting(Table::rows)
        .containsExactly(
            List.of("cached preads, mean ms", "0.200", "0.250", "125"),
            List.of("a cached stream, s/GB", "2.000", "3.000", "150"));
  }

  @Test
  void onlyTheArmThatIsNamedForItLacksCachestat() {
    OverheadScenario scenario = new OverheadScenario();
    ClusterOptions stock = ClusterOptions.on(List.of());

    assertThat(scenario.select(List.of(), false)).allMatch(arm -> arm.on(stock).cachestat());
    assertThat(scenario.select(List.of("no-cachestat"), false))
        .extracting(arm -> arm.name() + " " + arm.on(stock).cachestat())
        .containsExactly("stock true", "no-cachestat false");
  }

  private static Findings findings() {
    return new Findings(new Plain("stock", "", false, Map.of()));
  }
}
