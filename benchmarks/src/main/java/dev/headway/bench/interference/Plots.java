package dev.headway.bench.interference;

import dev.headway.bench.batch.Phase;
import dev.headway.bench.interference.Timeline.Slice;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Point;
import dev.headway.bench.report.Chart.Span;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Plot;
import dev.headway.bench.ycsb.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scenario's drawings. Those over time show each arm's first run. */
record Plots(List<ArmResult> arms, String device) {
  /** The figure that {@link #trace} gives. */
  static final String TRACE = "over_time";

  private static final int MOST_READS = 2000;

  /**
   * What the drawings over time need of a run, as lists of pairs: each read's start and latency,
   * and each stretch's start and end, in milliseconds. Of very many reads it keeps a sample.
   */
  static Map<String, Object> trace(Measurement seen) {
    long startMs = seen.timeline().startMs();
    List<Operation> reads = seen.reads();
    int stride = 1 + reads.size() / MOST_READS;
    Map<String, Object> trace = new LinkedHashMap<>(Map.of("one_in", stride));
    trace.put("seconds", seen.timeline().seconds());
    trace.put(
        "reads",
        IntStream.iterate(0, i -> i < reads.size(), i -> i + stride)
            .mapToObj(reads::get)
            .flatMap(read -> Stream.of(read.startMs() - startMs, read.latencyMs()))
            .toList());
    for (Phase.Kind kind : Phase.Kind.values()) {
      trace.put(
          kind.label(),
          seen.stretches(kind).stream()
              .flatMap(phase -> Stream.of(phase.startMs() - startMs, phase.endMs() - startMs))
              .toList());
    }
    trace.put("disk_full", seen.timeline().stretches(Slice::diskFull));
    trace.put("cpu_full", seen.timeline().stretches(Slice::cpuFull));
    return trace;
  }

  List<Plot> all() {
    List<Plot> plots = new ArrayList<>(overview().stream().toList());
    List<ArmResult> shown = traced("stock", "sgio-only", "headway");
    for (ArmResult arm : shown) {
      Chart chart = timeChart(shown, 190);
      for (Phase.Kind kind : Phase.Kind.values()) {
        chart.lane(kind.label(), "#8a8a8a", spans(arm, kind.label()));
      }
      chart.lane("disk full", "#e69f00", spans(arm, "disk_full"));
      chart.lane("only CPU full", "#56b4e9", spans(arm, "cpu_full"));
      dots(chart, arm);
      plots.add(new Plot("Latency over time: " + arm.name() + ", first run", chart.svg()));
    }
    against("YCSB threads", "threads", "Mean", "mean_ms").ifPresent(plots::add);
    against("YCSB threads", "threads", "p95", "p95_ms").ifPresent(plots::add);
    against("bulk MB/s", "bulk_mb_s", "p95", "p95_ms").ifPresent(plots::add);
    plots.addAll(LatencyPlot.of("Distribution of read latency", arms, device));
    return plots;
  }

  /** Stock and Headway in one drawing, if both have run. */
  Optional<Plot> overview() {
    List<ArmResult> shown = traced("stock", "headway");
    if (shown.size() < 2) {
      return Optional.empty();
    }
    Chart chart = timeChart(shown, 220);
    for (ArmResult arm : shown) {
      chart.lane(
          "tasks, " + arm.name(),
          colour(arm),
          Arrays.stream(Phase.Kind.values()).flatMap(k -> spans(arm, k.label()).stream()).toList());
      dots(chart, arm);
    }
    return Optional.of(new Plot("Latency over time", chart.svg()));
  }

  /** A dot for each arm, or a line through the steps of its sweep. */
  private Optional<Plot> against(String xName, String x, String yName, String y) {
    Map<ArmResult, List<Point>> lines = new LinkedHashMap<>();
    for (ArmResult arm : arms) {
      List<ArmResult> steps = InterferenceLayout.parts(List.of(arm), "threads");
      lines.put(
          arm,
          (steps.isEmpty() ? List.of(arm) : steps)
              .stream()
                  .filter(step -> step.figure(y).isPresent() && step.figure(x).isPresent())
                  .map(
                      step -> new Point(step.figure(x).getAsDouble(), step.figure(y).getAsDouble()))
                  .toList());
    }
    List<Point> all = lines.values().stream().flatMap(List::stream).toList();
    if (all.isEmpty()) {
      return Optional.empty();
    }
    Chart chart =
        new Chart(
            Axis.linear(
                xName + ", on " + device, all.stream().mapToDouble(Point::x).max().orElse(1)),
            Axis.logarithmic(yName + " read latency, ms", all.stream().mapToDouble(Point::y)),
            240);
    lines.forEach((arm, line) -> chart.series(arm.name(), colour(arm), line, true));
    return Optional.of(new Plot(yName + " latency against " + xName, chart.svg()));
  }

  private List<ArmResult> traced(String... names) {
    return arms.stream()
        .filter(arm -> List.of(names).contains(arm.name()) && arm.figures().containsKey(TRACE))
        .toList();
  }

  private Chart timeChart(List<ArmResult> shown, int height) {
    return new Chart(
        Axis.linear(
            "Seconds from the job's start, on " + device,
            shown.stream()
                .flatMapToDouble(arm -> arm.figure(TRACE + ".seconds").stream())
                .max()
                .orElse(1)),
        Axis.logarithmic(
            "Read latency, ms",
            shown.stream().flatMap(arm -> reads(arm).stream()).mapToDouble(Point::y)),
        height);
  }

  private static void dots(Chart chart, ArmResult arm) {
    int stride = (int) arm.figure(TRACE + ".one_in").orElse(1);
    chart.dots(arm.name() + (stride > 1 ? ", 1 in " + stride : ""), colour(arm), reads(arm));
  }

  private static List<Point> reads(ArmResult arm) {
    return pairs(arm, "reads", (startMs, latencyMs) -> new Point(startMs / 1000, latencyMs));
  }

  private static List<Span> spans(ArmResult arm, String key) {
    return pairs(arm, key, (fromMs, toMs) -> new Span(fromMs / 1000, toMs / 1000));
  }

  private static <T> List<T> pairs(ArmResult arm, String key, BiFunction<Double, Double, T> make) {
    List<Double> flat = arm.series(TRACE + "." + key);
    return IntStream.range(0, flat.size() / 2)
        .mapToObj(i -> make.apply(flat.get(2 * i), flat.get(2 * i + 1)))
        .toList();
  }

  private static String colour(ArmResult arm) {
    return LatencyPlot.colour(arm.name(), 2);
  }
}
