package dev.headway.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.priority.PriorityScenario;
import dev.headway.bench.report.Results.Device;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static ArmResult arm(String name, double mean, double p95) {
    Map<String, Object> figures =
        Map.of(
            "samples",
            300,
            "errors",
            1,
            "mean_ms",
            mean,
            "p95_ms",
            p95,
            "p99_ms",
            77.7,
            "bulk_mb_s",
            105.0,
            LatencyPlot.CURVE,
            List.of(mean, p95));
    return new ArmResult(name, "", figures, List.of());
  }

  private static Results results(Device device) {
    Results results = new PriorityScenario().newResults(device);
    results.add(arm("headway", 18, 26));
    results.add(arm("idle", 15, 20));
    results.add(arm("stock", 720, 1300));
    results.add(new ArmResult("bulk-alone", "", Map.of("bulk_mb_s", 140.0), List.of()));
    return results;
  }

  @Test
  void jsonHasThePublishedShape() throws IOException {
    JsonNode json = new ObjectMapper().readTree(results(Device.MODELLED).json());

    assertThat(json.get("format").intValue()).isEqualTo(1);
    assertThat(json.get("scenario").textValue()).isEqualTo("priority");
    assertThat(json.get("device").textValue()).isEqualTo("modelled");
    assertThat(json.at("/arms/headway/p95_ms").doubleValue()).isEqualTo(26);
    assertThat(json.get("arms").fieldNames())
        .toIterable()
        .containsExactly("idle", "bulk-alone", "stock", "headway");
    assertThat(results(Device.GIVEN).json()).contains("\"given\"");
    assertThat(results(Device.GIVEN).errors()).isEqualTo(3);
  }

  @Test
  void comparesWithEachBaseline() {
    assertThat(TextReport.render(results(Device.MODELLED)))
        .contains(
            "headway against idle: mean 1.20x, p95 1.30x",
            "headway against stock: mean 40x lower, p95 50x lower, bulk 1.00x",
            "headway against bulk-alone: bulk 0.75x");
  }

  @Test
  void anArmThatDidNotRunAsItClaimsIsNoBaseline() {
    Results results = new PriorityScenario().newResults(Device.MODELLED);
    Map<String, Object> spoilt =
        Map.of("errors", 0, "mean_ms", 900.0, "p95_ms", 900.0, "ran_as_claimed", false);
    results.add(new ArmResult("stock", "", spoilt, List.of()));
    results.add(arm("headway", 18, 26));

    assertThat(results.layout().comparisons(results.arms())).isEmpty();
  }

  @Test
  void onlyModelledFiguresSaySo() {
    Results modelled = results(Device.MODELLED);
    String page = HtmlReport.render(modelled);

    assertThat(TextReport.render(modelled)).contains("modelled drive");
    assertThat(TextReport.summary(arm("idle", 1, 2), modelled)).contains("modelled drive");
    assertThat(page.substring(page.indexOf("<svg"), page.indexOf("</svg>")))
        .contains("modelled drive");
    assertThat(HtmlReport.render(results(Device.GIVEN)) + TextReport.render(results(Device.GIVEN)))
        .doesNotContain("modelled");
  }

  @Test
  void aModelledDriveSaysSoEvenWhenItIsGiven() throws IOException {
    Results results = results(Device.GIVEN_MODELLED);

    assertThat(results.json()).contains("\"given\"");
    assertThat(TextReport.render(results)).contains("modelled drive");
  }

  @Test
  void thePageIsOfflineAndKeepsTextAsText() {
    Results results = results(Device.MODELLED);
    results.fact("settings", Map.of("a", "<script>"));
    results.note("<script>");
    results.add(arm("<script>", 0, 0));

    assertThat(HtmlReport.render(results))
        .contains("&lt;script&gt;")
        .doesNotContain("<script", "href", "src=", "NaN", "Infinity");
  }

  @Test
  void plotsLatencyOnALogarithmicAxis() {
    ArmResult arm =
        new ArmResult("idle", "", Map.of(LatencyPlot.CURVE, List.of(1.0, 10.0, 100.0)), List.of());

    assertThat(LatencyPlot.of("", List.of(arm), "").get(0).svg())
        .contains("124.0,300.0 447.0,297.0 770.0,294.0");
  }

  @Test
  void aPercentileWithTooFewSamplesIsKeptButNotShown() throws IOException {
    Results results = results(Device.MODELLED);

    assertThat(results.json()).contains("77.7");
    assertThat(TextReport.render(results) + HtmlReport.render(results))
        .contains("1300.0")
        .doesNotContain(">77.7", " 77.7");
  }

  @ParameterizedTest
  @CsvSource({"p50_ms, 20", "p95_ms, 200", "p99_ms, 1000", "p999_ms, 10000"})
  void aPercentileNeedsTenSamplesBeyondIt(String key, int least) {
    for (int samples : new int[] {least - 1, least}) {
      Map<String, Object> figures = Map.of("gets", Map.of(key, 1.0, "samples", samples));

      assertThat(new ArmResult("", "", figures, List.of()).figure("gets." + key).isPresent())
          .isEqualTo(samples == least);
    }
  }

  @Test
  void listsWhatWasTurnedOff() throws IOException {
    Results results = results(Device.MODELLED);
    results.departFromDefaults(Map.of("hfile.block.cache.size=0", "reads must reach the disk"));

    assertThat(HtmlReport.render(results))
        .contains("hfile.block.cache.size=0: reads must reach the disk");
    assertThat(results.json()).contains("hfile.block.cache.size=0");
  }
}
