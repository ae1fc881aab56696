package dev.headway.bench.slowdisk;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.Window;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param marks one at the start, and one at the end of each {@link Stage}
 * @param tableBytes what the kernel read of the table in each stage
 */
record Measurement(SlowDiskArm arm, List<Operation> gets, List<Mark> marks, List<Long> tableBytes) {
  /** The figure with the p95 of the Gets that were due in each second. */
  static final String OVER_TIME = "p95_ms_by_second";

  /**
   * The counters at one moment.
   *
   * @param atMs the time of day, after which the next stage's fault was in force
   * @param others the sums of the agents' counters in all DataNodes but the nearest
   */
  record Mark(long atMs, Window all, Counters others) {}

  void describe(Findings found) {
    Samples all = Samples.of(gets);
    found.put("reads", all.latenciesMs().size());
    found.put("errors", all.errors());
    all.describe(found.figures());
    for (Stage stage : Stage.values()) {
      found.put(stage.key(), figuresOf(stage));
    }
    long startMs = marks.get(0).atMs();
    found.put(
        OVER_TIME,
        IntStream.range(0, (int) Stage.total().toSeconds())
            .mapToObj(second -> due(startMs + 1000L * second, startMs + 1000L * (second + 1)))
            .map(due -> due.latenciesMs().isEmpty() ? 0 : due.percentileMs(95))
            .toList());
    Window whole = marks.get(marks.size() - 1).all().since(marks.get(0).all());
    if (arm.bulk()) {
      whole.describeBulk(found.figures(), tableBytes.stream().mapToLong(bytes -> bytes).sum());
    }
    found.add(whole);
    long high = whole.agent().getOrZero("HighReads");
    found.require(
        !arm.agent() || high >= 0.8 * all.latenciesMs().size(),
        "HighReads is " + high + " for " + all.latenciesMs().size() + " reads");
  }

  private Map<String, Object> figuresOf(Stage stage) {
    Mark from = marks.get(stage.ordinal());
    Mark to = marks.get(stage.ordinal() + 1);
    Map<String, Object> figures = new LinkedHashMap<>();
    due(from.atMs(), to.atMs()).describe(figures);
    Window window = to.all().since(from.all());
    if (arm.bulk()) {
      window.describeBulk(figures, tableBytes.get(stage.ordinal()));
    }
    long high = window.agent().getOrZero("HighReads");
    if (high > 0) {
      long elsewhere = to.others().since(from.others()).getOrZero("HighReads");
      figures.put("elsewhere_percent", 100.0 * Math.min(high, elsewhere) / high);
      figures.put("disks_flagged", window.agent().getOrZero("SlowDiskVerdicts"));
    }
    return figures;
  }

  private Samples due(long fromMs, long toMs) {
    return Samples.of(
        gets.stream().filter(get -> get.startMs() >= fromMs && get.startMs() < toMs).toList());
  }
}
