package dev.headway.bench.interference;

import dev.headway.bench.batch.Phase;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Chart.Point;
import dev.headway.bench.report.Chart.Span;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Plot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The scenario's drawings. Those over time show each arm's first run. */
record Plots(Map<Arm, List<Run>> runs, String device) {
  private static final String MS = "Read latency, ms";

  /** Each arm's reads under the job's phases, all on the same axes. */
  List<Plot> overTime() {
    List<Run> shown = firstRuns(Arm.STOCK, Arm.SGIO_ONLY, Arm.HEADWAY);
    List<Plot> plots = new ArrayList<>();
    for (Run run : shown) {
      Chart chart = timeChart(shown, 190);
      for (Phase.Kind kind : Phase.Kind.values()) {
        chart.lane(
            kind.label(),
            "#8a8a8a",
            spans(run, run.phases().stream().filter(phase -> phase.kind() == kind)));
      }
      chart.lane("disk full", "#e69f00", spans(run, Timeline.Slice::diskFull));
      chart.lane("only CPU full", "#56b4e9", spans(run, Timeline.Slice::cpuFull));
      chart.dots("reads", colour(run.arm()), reads(run));
      plots.add(new Plot("Latency over time: " + run.arm().label() + ", first run", chart.svg()));
    }
    return plots;
  }

  /** Stock and Headway in one drawing, if both have run. */
  Optional<String> overview() {
    List<Run> shown = firstRuns(Arm.STOCK, Arm.HEADWAY);
    if (shown.size() < 2) {
      return Optional.empty();
    }
    Chart chart = timeChart(shown, 220);
    for (Run run : shown) {
      chart.lane(
          "tasks, " + run.arm().label(), colour(run.arm()), spans(run, run.phases().stream()));
      chart.dots(run.arm().label(), colour(run.arm()), reads(run));
    }
    return Optional.of(chart.svg());
  }

  /** One figure of each step of a sweep. */
  Plot againstThreads(List<ArmResult> arms, List<Integer> threads, String title, String figure) {
    Map<ArmResult, List<Point>> lines = new LinkedHashMap<>();
    for (ArmResult arm : arms) {
      List<Point> line = new ArrayList<>();
      threads.forEach(
          n ->
              arm.figure("threads." + n + "." + figure)
                  .ifPresent(ms -> line.add(new Point(n, ms))));
      lines.put(arm, line);
    }
    Chart chart =
        new Chart(
            Axis.linear("YCSB threads, on " + device, Collections.max(threads)),
            Axis.logarithmic(
                title + " read latency, ms",
                lines.values().stream().flatMap(List::stream).mapToDouble(Point::y)),
            240);
    lines.forEach((arm, line) -> chart.series(arm.name(), colour(arm.name()), line, true));
    return new Plot(title + " latency against threads", chart.svg());
  }

  /** A dot for each run, or for each step of a sweep. The lower right corner is the best. */
  Optional<Plot> trade(List<Integer> threads) {
    Map<Arm, Map<String, Point>> dots = new EnumMap<>(Arm.class);
    runs.forEach((arm, own) -> dots.put(arm, tradeDots(own, threads)));
    List<Point> all = dots.values().stream().flatMap(own -> own.values().stream()).toList();
    if (all.isEmpty()) {
      return Optional.empty();
    }
    String each = threads.isEmpty() ? "run" : "count of threads";
    Chart chart =
        new Chart(
            Axis.linear(
                "Bulk MB/s, on " + device + "; a dot for each " + each,
                all.stream().mapToDouble(Point::x).max().orElseThrow()),
            Axis.logarithmic("p95 read latency, ms", all.stream().mapToDouble(Point::y)),
            240);
    dots.forEach(
        (arm, own) -> {
          chart.series(arm.label(), colour(arm), List.copyOf(own.values()), !threads.isEmpty());
          if (!threads.isEmpty()) {
            own.forEach((name, point) -> chart.label(point, name));
          }
        });
    return Optional.of(new Plot("The trade between latency and bulk speed", chart.svg()));
  }

  private static Map<String, Point> tradeDots(List<Run> own, List<Integer> threads) {
    List<ArmResult> parts = new ArrayList<>();
    if (threads.isEmpty()) {
      own.forEach(
          run ->
              parts.add(
                  new ArmResult(
                      "" + parts.size(), "", new Figures(List.of(run)).figures(), List.of())));
    } else {
      ArmResult arm = new Figures(own).result();
      threads.forEach(n -> arm.part("threads." + n, "" + n).ifPresent(parts::add));
    }
    Map<String, Point> dots = new LinkedHashMap<>();
    for (ArmResult part : parts) {
      part.figure("p95_ms")
          .ifPresent(
              ms -> dots.put(part.name(), new Point(part.figure("bulk_mb_s").orElse(0), ms)));
    }
    return dots;
  }

  private List<Run> firstRuns(Arm... arms) {
    return Arrays.stream(arms)
        .map(runs::get)
        .filter(Objects::nonNull)
        .map(own -> own.get(0))
        .toList();
  }

  private Chart timeChart(List<Run> shown, int height) {
    double seconds = shown.stream().mapToDouble(run -> run.timeline().seconds()).max().orElse(1);
    return new Chart(
        Axis.linear("Seconds from the job's start, on " + device, seconds),
        Axis.logarithmic(
            MS, shown.stream().flatMap(run -> reads(run).stream()).mapToDouble(Point::y)),
        height);
  }

  private static List<Point> reads(Run run) {
    return run.reads().stream()
        .map(read -> new Point(run.secondsAt(read.startMs()), read.latencyMs()))
        .toList();
  }

  private static List<Span> spans(Run run, Stream<Phase> phases) {
    return phases
        .map(phase -> new Span(run.secondsAt(phase.startMs()), run.secondsAt(phase.endMs())))
        .toList();
  }

  private static List<Span> spans(Run run, Predicate<Timeline.Slice> test) {
    return run.timeline().where(test).slices().stream()
        .map(slice -> new Span(run.secondsAt(slice.startMs()), run.secondsAt(slice.endMs())))
        .toList();
  }

  private static String colour(Arm arm) {
    return colour(arm.label());
  }

  private static String colour(String arm) {
    return LatencyPlot.colour(arm, 2);
  }
}
