package dev.headway.bench.interference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.Workload;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;

class FiguresTest {
  private static final Counters AT_WORK =
      new Counters(Map.of("HighReads", 4L, "TurnReadBytes", 1L));

  /** Four seconds, with a read in each: start-up, map, map and shuffle, reduce. */
  private static Run run(
      Arm arm, List<Integer> threads, int latencyMs, long diskBusyMs, Counters agent) {
    List<Operation> operations = new ArrayList<>(List.of(new Operation(true, true, 3000, 7)));
    List<Timeline.Slice> slices = new ArrayList<>();
    for (long second = 0; second < 4; second++) {
      long ms = latencyMs * (second + 1);
      operations.add(new Operation(false, true, 1000 * second + 100 + ms, ms));
      Map<String, Long> growth =
          Map.of(
              Timeline.DISK_BUSY_MS, diskBusyMs,
              Timeline.READ_BYTES, 101_000_000L,
              Timeline.TABLE_BYTES, 1_000_000L,
              Timeline.TABLE_COMMANDS, 1L,
              Timeline.WRITTEN_BYTES, 0L,
              Timeline.CPU_TOTAL, 100L,
              Timeline.CPU_IDLE, 5L);
      slices.add(new Timeline.Slice(1000 * second, 1000 * second + 1000, new Counters(growth)));
    }
    return new Run(
        arm,
        new Traffic(Workload.A, 10, threads, Duration.ofSeconds(2), false, 100, 1),
        0,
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
  }

  private static Run stock(int latencyMs, long diskBusyMs) {
    return run(Arm.STOCK, List.of(), latencyMs, diskBusyMs, Counters.NONE);
  }

  private static Results results(InterferenceLayout layout, Run... runs) {
    Results results = new Results("interference", layout, Results.Device.MODELLED, Arm.labels());
    for (Run run : runs) {
      results.add(new Figures(layout.add(run)).result());
    }
    return results;
  }

  @Test
  void repeatsAlternate() {
    List<Arm> arms = Arm.select(List.of("Headway", "stock"));

    assertThat(Arm.inRepeat(arms, 2)).containsExactly(Arm.HEADWAY, Arm.STOCK);
    assertThat(Arm.inRepeat(arms, 3)).containsExactly(Arm.STOCK, Arm.HEADWAY);
  }

  @Test
  void readsArePooledAndBelongToThePhaseInWhichTheyStarted() {
    ArmResult arm = new Figures(List.of(stock(100, 900), stock(300, 900))).result();

    assertThat(arm.figure("reads")).hasValue(8);
    assertThat(arm.figure("mean_ms")).hasValue(500);
    assertThat(arm.figure("job_seconds")).hasValue(200);
    assertThat(arm.figure("bulk_mb_s")).hasValue(100);
    assertThat(arm.figure("updates.p99_ms")).hasValue(7);
    assertThat(arm.figure("phases.shuffle.mean_ms")).hasValue(600);
    assertThat(arm.figure("phases.map.seconds")).hasValue(2);
  }

  @Test
  void aSweepLeavesOutReadsBeforeTheTasksStart() {
    ArmResult arm =
        new Figures(List.of(run(Arm.STOCK, List.of(1, 8), 10, 900, Counters.NONE))).result();

    assertThat(arm.figure("threads.1.mean_ms")).hasValue(20);
    assertThat(arm.figure("threads.8.mean_ms")).hasValue(35);
  }

  @Test
  void theReportNamesTheLimitAndShowsTheSpread() {
    Run headway = run(Arm.HEADWAY, List.of(), 10, 900, AT_WORK);

    assertThat(
            TextReport.render(
                results(new InterferenceLayout(), stock(100, 900), headway, stock(300, 900))))
        .contains(
            "The disk was the limit",
            "250.0 to 750.0",
            "headway: mean 20x and p95 30x below stock");
    assertThat(TextReport.render(results(new InterferenceLayout(), stock(100, 100))))
        .contains("The CPU was the limit", "little to gain");
  }

  @Test
  void anArmWhoseAgentDidNothingIsComparedWithNothing() {
    Run headway = run(Arm.HEADWAY, List.of(), 10, 900, Counters.NONE);

    assertThat(TextReport.render(results(new InterferenceLayout(), stock(100, 900), headway)))
        .contains("the agent is not at work")
        .doesNotContain("below stock", "x of stock");
  }

  @Test
  void plotsAreWellFormedAndNameTheDevice() throws Exception {
    InterferenceLayout layout = new InterferenceLayout();
    List<Integer> threads = List.of(1, 8);
    Results results =
        results(
            layout,
            run(Arm.STOCK, threads, 100, 900, Counters.NONE),
            run(Arm.HEADWAY, threads, 10, 900, AT_WORK));
    List<Plot> plots = new ArrayList<>(layout.plots(results.arms(), "<a & 'b'>"));
    plots.add(new Plot("overview", layout.overview("<a & 'b'>").orElseThrow()));

    assertThat(plots).hasSize(7);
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
