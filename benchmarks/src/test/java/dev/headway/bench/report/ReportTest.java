package dev.headway.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.priority.PriorityLayout;
import dev.headway.bench.report.Results.Device;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static ArmResult arm(String name, double mean, double p95) {
    Map<String, Object> figures =
        Map.of("reads", 2, "errors", 1, "mean_ms", mean, "p95_ms", p95, "bulk_mb_s", 105.0);
    List<String> against = List.of("idle", "stock", "bulk-alone");
    return new ArmResult(name, "", "reads", against, figures, List.of(mean, p95), List.of());
  }

  private static Results results(Device device) {
    Results results =
        new Results(
            "priority",
            new PriorityLayout(),
            device,
            List.of("idle", "bulk-alone", "stock", "headway"));
    results.add(arm("headway", 18, 26));
    Map<String, Object> idle = Map.of("errors", 1, "mean_ms", 15.0, "p95_ms", 20.0);
    results.add(new ArmResult("idle", "", "reads", List.of(), idle, List.of(15.0), List.of()));
    results.add(arm("stock", 720, 1300));
    Map<String, Object> bulk = Map.of("bulk_mb_s", 140.0);
    results.add(new ArmResult("bulk-alone", "", "reads", List.of(), bulk, List.of(), List.of()));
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
            "headway: mean 1.20x and p95 1.30x of idle; mean 40x and p95 50x below stock;"
                + " bulk 100% of stock; bulk 75% of bulk-alone");
  }

  @Test
  void anArmThatDidNotRunAsItClaimsIsNoBaseline() {
    Results results =
        new Results("priority", new PriorityLayout(), Device.MODELLED, List.of("stock", "headway"));
    Map<String, Object> spoilt =
        Map.of("errors", 0, "mean_ms", 900.0, "p95_ms", 900.0, "ran_as_claimed", false);
    results.add(new ArmResult("stock", "", "reads", List.of(), spoilt, List.of(), List.of()));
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
        .doesNotContain("<script", "http", "src=", "NaN", "Infinity");
  }

  @Test
  void plotsLatencyOnALogarithmicAxis() {
    List<Double> latencies = List.of(1.0, 10.0, 100.0);
    ArmResult arm = new ArmResult("idle", "", "", List.of(), Map.of(), latencies, List.of());

    assertThat(LatencyPlot.render(List.of(arm), "")).contains("H56.0V214.0H398.0V114.0H740.0V14.0");
  }
}
