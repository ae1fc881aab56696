package dev.headway.bench.outside;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.interference.Timeline;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What was seen of one row in one arm, and the figures and doubts that follow from it.
 *
 * @param phases of a job, or none
 */
record Measurement(Timeline timeline, List<Phase> phases, Counters model, Counters agent) {
  /** The count of commands is a lower bound. */
  private static final double LEAST_SHARE = 0.5;

  private static final double FULL_PERCENT = 80;

  /** Adds the figures of those among the arm's Gets that started while this was watched. */
  void describe(OutsideArm arm, List<Operation> gets, Findings found) {
    Timeline counted = counted();
    found.add(counted.window(model, agent));
    found.figures().putAll(figures(counted, gets));
    found.put(LatencyPlot.CURVE, samples(counted, gets).curve());
    Counters all = timeline.total();
    found.put("disk_read_mb", (all.get(Timeline.READ_BYTES) - all.get(Timeline.TABLE_BYTES)) / 1e6);
    found.put("disk_written_mb", all.get(Timeline.WRITTEN_BYTES) / 1e6);

    Map<String, Object> byKind = new LinkedHashMap<>();
    for (Phase.Kind kind : Phase.Kind.values()) {
      Timeline part = during(phases.stream().filter(phase -> phase.kind() == kind).toList());
      if (part.seconds() > 0) {
        byKind.put(kind.label(), figures(part, gets));
      }
    }
    if (!byKind.isEmpty()) {
      found.put("phases", byKind);
    }

    double busy = counted.percent(Timeline.Slice::diskBusy);
    found.expect(
        !arm.equals(OutsideArm.STOCK) || busy >= FULL_PERCENT,
        "the disk was only " + number(busy, 0) + "% busy");
    found.require(
        !arm.agent() || phases.isEmpty() || agent.getOrZero("LocalFiles") > 0,
        "none of the job's files took turns");
    checkGets(arm, samples(timeline, gets).latenciesMs().size(), found);
  }

  private void checkGets(OutsideArm arm, int reads, Findings found) {
    long commands = timeline.total().get(Timeline.TABLE_COMMANDS) + agent.getOrZero("SgioCommands");
    double each = (double) commands / Math.max(1, reads);
    found.put("disk_commands_per_read", each);
    found.require(each >= LEAST_SHARE, "it took " + number(each, 2) + " disk commands per read");
    if (arm.agent()) {
      for (String counter :
          List.of("HighReads", arm.equals(OutsideArm.SGIO) ? "SgioReads" : "PlainReads")) {
        long count = agent.getOrZero(counter);
        found.require(
            count >= LEAST_SHARE * reads, counter + " is " + count + " for " + reads + " reads");
      }
    }
  }

  /** The speed of all that the disk read, but for the table. */
  double readMegabytesPerSecond() {
    Counters all = timeline.total();
    return (all.get(Timeline.READ_BYTES) - all.get(Timeline.TABLE_BYTES))
        / 1e6
        / timeline.seconds();
  }

  /** The figures of the disk and the cores alone. */
  Map<String, Object> load() {
    return figures(counted(), List.of());
  }

  private Timeline counted() {
    return phases.isEmpty() ? timeline : during(phases);
  }

  private Timeline during(List<Phase> some) {
    return timeline.where(slice -> some.stream().anyMatch(phase -> phase.holds(slice.middleMs())));
  }

  private Map<String, Object> figures(Timeline part, List<Operation> gets) {
    Map<String, Object> figures = new LinkedHashMap<>();
    samples(part, gets).describe(figures);
    figures.put("seconds", part.seconds());
    figures.put("disk_busy_percent", part.percent(Timeline.Slice::diskBusy));
    figures.put("cpu_busy_percent", part.percent(Timeline.Slice::cpuBusy));
    part.window(model, agent).describeBulk(figures, part.total().get(Timeline.TABLE_BYTES));
    return figures;
  }

  private static Samples samples(Timeline part, List<Operation> gets) {
    return Samples.of(gets.stream().filter(get -> part.holds(get.startMs())).toList());
  }
}
