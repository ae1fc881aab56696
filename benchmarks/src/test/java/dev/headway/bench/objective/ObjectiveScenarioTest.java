package dev.headway.bench.objective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.DriveKind;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Layout;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ObjectiveScenarioTest {
  private final ObjectiveScenario scenario = new ObjectiveScenario();

  @Test
  void theClientsViewStandsBesideTheDataNodes() throws IOException {
    ObjectiveArm arm = scenario.select(List.of("5ms-50"), true).get(0);
    Samples samples = Samples.ofLatencies(List.of(4.0, 6.0, 9.0, 30.0));
    Findings found = new Findings(arm);
    ObjectiveScenario.describe(
        arm,
        samples,
        "{'format':1,'disks':[{'objectives':[{'attainment_ratio':0.5,'cause':'idle_latency'}]}]}"
            .replace('\'', '"'),
        found);
    Findings silent = new Findings(arm);
    ObjectiveScenario.describe(arm, samples, "{\"format\":1}", silent);

    assertThat(arm.settings()).containsEntry("headway.objective", "p99 5ms");
    assertThat(found.figures())
        .containsEntry("in_time_percent", 25.0)
        .containsEntry("reported_in_time_percent", 50.0)
        .containsEntry("cause", "idle_latency");
    assertThat(found.result().ranAsClaimed()).isTrue();
    assertThat(silent.result().ranAsClaimed()).isFalse();
  }

  @Test
  void theLimitTradesLatencyForBulkAndIsPlottedBesideTheArms() throws IOException {
    ArmResult alone =
        arm(
            "bulk-alone",
            Map.of("bulk_mb_s", 160.0, "limit", Limit.of(DriveKind.SATA, List.of(25))));
    List<ArmResult> arms =
        List.of(
            alone,
            arm("stock-25", Map.of("bulk_mb_s", 80.0, "p99_ms", 2000.0, "samples", 1000)),
            arm("150ms-25", Map.of("bulk_mb_s", 100.0, "p99_ms", 140.0, "samples", 1000)),
            arm("none-10", Map.of("bulk_mb_s", 120.0, "p99_ms", 40.0, "samples", 400)));
    Layout layout = scenario.layout();

    assertThat(alone.series("limit.25.p99_ms")).isSorted();
    assertThat(alone.series("limit.25.bulk_percent")).isSorted().allMatch(p -> p > 50 && p < 85);
    assertThat(layout.plots(arms, "a disk"))
        .singleElement()
        .satisfies(plot -> assertThat(plot.svg()).contains("simulated limit", "stock", "150ms"));
  }

  private static ArmResult arm(String name, Map<String, Object> figures) {
    return new ArmResult(name, "", figures, List.of());
  }
}
