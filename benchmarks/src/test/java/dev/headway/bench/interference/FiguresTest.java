package dev.headway.bench.interference;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Counters;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Medians;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.Workload;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

class FiguresTest {
  private static final Counters AT_WORK =
      new Counters(Map.of("HighReads", 800L, "TurnReadBytes", 1L));

  /** Four seconds, with 200 reads in each: start-up, map, map and shuffle, reduce. */
  private static ArmResult run(
      InterferenceArm arm, List<Integer> threads, int latencyMs, long diskBusyMs, Counters agent) {
    List<Operation> operations = new ArrayList<>(List.of(new Operation(true, true, 3000, 7)));
    List<Timeline.Slice> slices = new ArrayList<>();
    for (long second = 0; second < 4; second++) {
      long ms = latencyMs * (second + 1);
      operations.addAll(
          Collections.nCopies(200, new Operation(false, true, 1000 * second + 100 + ms, ms)));
      Map<String, Long> growth =
          Map.of(
              Timeline.DISK_BUSY_MS,
              diskBusyMs,
              Timeline.READ_BYTES,
              101_000_000L,
              Timeline.TABLE_BYTES,
              1_000_000L,
              Timeline.TABLE_COMMANDS,
              200L,
              "steal",
              0L,
              Timeline.WRITTEN_BYTES,
              0L,
              Timeline.CPU_TOTAL,
              100L,
              Timeline.CPU_IDLE,
              5L);
      slices.add(new Timeline.Slice(1000 * second, 1000 * second + 1000, new Counters(growth)));
    }
    Measurement seen =
        new Measurement(
            arm,
            new Traffic(Workload.A, 10, Traffic.UNTIL_ENDED, threads, 2, false, 100, 1),
            operations,
            new BatchJob.Timing("HadoopSort", 1, latencyMs),
            List.of(
                new Phase(Phase.Kind.MAP, 1000, 3000),
                new Phase(Phase.Kind.SHUFFLE, 2000, 3000),
                new Phase(Phase.Kind.REDUCE, 3000, 4000)),
            new Timeline(slices),
            0,
            agent,
            Counters.NONE);
    Findings found = new Findings(arm);
    seen.describe(found);
    found.put(Plots.TRACE, Plots.trace(seen));
    return found.result();
  }

  private static ArmResult stock(int latencyMs, long diskBusyMs) {
    return run(InterferenceArm.STOCK, List.of(), latencyMs, diskBusyMs, Counters.NONE);
  }

  private static String report(ArmResult... arms) {
    Results results = new InterferenceScenario().newResults(Results.Device.MODELLED);
    List.of(arms).forEach(results::add);
    return TextReport.render(results);
  }

  @Test
  void readsBelongToThePhaseInWhichTheyStarted() {
    ArmResult arm = stock(200, 900);

    assertThat(arm.figure("reads")).hasValue(800);
    assertThat(arm.figure("mean_ms")).hasValue(500);
    assertThat(arm.figure("job_seconds")).hasValue(200);
    assertThat(arm.figure("bulk_mb_s")).hasValue(100);
    assertThat(arm.figure("updates.max_ms")).hasValue(7);
    assertThat(arm.figure("phases.shuffle.mean_ms")).hasValue(600);
    assertThat(arm.figure("phases.map.seconds")).hasValue(2);
  }

  @Test
  void aSweepLeavesOutReadsBeforeTheTasksStart() {
    ArmResult arm = run(InterferenceArm.STOCK, List.of(1, 8), 10, 900, Counters.NONE);

    assertThat(arm.figure("threads.1.mean_ms")).hasValue(20);
    assertThat(arm.figure("threads.8.mean_ms")).hasValue(35);
  }

  @Test
  void repeatsGiveMediansAndKeepEachRun() {
    ArmResult stock = Medians.of(List.of(stock(100, 900), stock(300, 900)));

    assertThat(stock.figures().get("runs"))
        .asInstanceOf(InstanceOfAssertFactories.LIST)
        .extracting("job_seconds")
        .containsExactly(100.0, 300.0);
    assertThat(report(stock, run(InterferenceArm.HEADWAY, List.of(), 10, 900, AT_WORK)))
        .contains("500.0 (250.0 to 750.0)", "headway against stock: mean 20x lower")
        .containsPattern("stock, shuffle .* 600.0 \\(300.0 to 900.0\\)");
  }

  @Test
  void theLimitIsNamed() {
    assertThat(stock(100, 900).figures()).containsEntry("limit", "disk");
    assertThat(stock(100, 900).notes()).isEmpty();
    assertThat(report(stock(100, 100))).contains("the CPU was the limit", "little to gain");
  }

  @Test
  void anArmWhoseAgentDidNothingIsComparedWithNothing() {
    assertThat(
            report(
                stock(100, 900), run(InterferenceArm.HEADWAY, List.of(), 10, 900, Counters.NONE)))
        .contains("the agent is not at work")
        .doesNotContain("against stock");
  }

  @Test
  void plotsComeFromStoredFiguresAndNameTheDevice() throws Exception {
    ObjectMapper json = new ObjectMapper();
    List<ArmResult> arms = new ArrayList<>();
    for (InterferenceArm arm : List.of(InterferenceArm.STOCK, InterferenceArm.HEADWAY)) {
      String stored = json.writeValueAsString(run(arm, List.of(1, 8), 10, 900, AT_WORK).figures());
      arms.add(
          new ArmResult(
              arm.name(), "", json.readValue(stored, new TypeReference<>() {}), List.of()));
    }
    List<Plot> plots = new InterferenceScenario().layout().plots(arms, "<a & 'b'>");

    assertThat(plots).hasSize(7);
    assertThat(plots.get(1).svg()).contains("shuffle", "disk full");
    for (Plot plot : plots) {
      var svg =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(new ByteArrayInputStream(plot.svg().getBytes(StandardCharsets.UTF_8)));
      assertThat(svg.getDocumentElement().getTextContent()).contains("<a & 'b'>");
      assertThat(plot.svg()).doesNotContain("NaN", "Infinity");
    }
  }
}
