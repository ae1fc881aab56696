package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.interference.Timeline.Slice;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Medians;
import dev.headway.bench.report.Table;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.Traffic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/**
 * What was seen during one run of an arm, and the figures and doubts that follow from it.
 *
 * @param timing none if the arm has no job
 * @param flushes how many forced flushes ended
 */
record Measurement(
    InterferenceArm arm,
    Traffic traffic,
    List<Operation> operations,
    BatchJob.@Nullable Timing timing,
    List<Phase> phases,
    Timeline timeline,
    int flushes,
    Counters agent,
    Counters model) {
  /** Reads of a row that is cached, or only in the memstore, reach no disk. */
  private static final double LEAST_SHARE = 0.5;

  void describe(Findings found) {
    found.figures().putAll(during(ms -> true));
    found.put("errors", 0);
    found.add(timeline.window(model, agent));
    found.put("disk_full_percent", timeline.percent(slice -> slice.diskFull() ? 1 : 0));
    found.put("cpu_full_percent", timeline.percent(slice -> slice.cpuFull() ? 1 : 0));
    if (arm.hasYcsb()) {
      describeTraffic(found);
    }
    if (timing != null) {
      found.put("job_seconds", timing.seconds());
      found.put("job_valid", true);
      describeJob(found);
    }
    if (arm.agent()) {
      checkAgent(found);
    }
    Map<String, Object> own = new LinkedHashMap<>(found.figures());
    own.put("seed", traffic.seed());
    own.put("start_ms", timeline.startMs());
    own.put("stretches", phases.stream().map(Measurement::stretch).toList());
    found.put(Medians.RUNS, List.of(own));
    found.put(LatencyPlot.CURVE, Samples.of(reads()).curve());
  }

  private static Map<String, Object> stretch(Phase phase) {
    return new TreeMap<>(
        Map.of(
            "phase", phase.kind().label(), "start_ms", phase.startMs(), "end_ms", phase.endMs()));
  }

  List<Operation> reads() {
    return operations.stream().filter(operation -> !operation.writes()).toList();
  }

  List<Phase> stretches(Phase.Kind kind) {
    return phases.stream().filter(phase -> phase.kind() == kind).toList();
  }

  private void describeTraffic(Findings found) {
    if (traffic.sweeps()) {
      Map<String, Object> steps = new LinkedHashMap<>();
      for (int count : traffic.threads()) {
        var figures = during(ms -> threadsBesideTasks(ms) == count);
        figures.put("threads", count);
        steps.put(Integer.toString(count), figures);
      }
      found.put("threads", steps);
    } else {
      found.put("target_per_s", traffic.perSecond());
    }
    found.put("achieved_per_s", operations.size() / timeline.seconds());
    if (traffic.workload().writes()) {
      var updates = latency("count", operations.stream().filter(Operation::writes).toList());
      updates.put("forced_flushes", flushes);
      found.put("updates", updates);
    }
    int reads = reads().size();
    found.require(reads > 0, "YCSB made no read");
    // Only a local cluster can count the commands, and its count is a lower bound.
    Long kernel = timeline.total().values().get(Timeline.TABLE_COMMANDS);
    if (kernel == null) {
      found.expect(
          !arm.agent() || agent.getOrZero("CachedReads") <= LEAST_SHARE * reads,
          "the page cache served most reads: raise --regions and --size");
    } else if (reads > 0) {
      double commands = (double) (kernel + agent.getOrZero("SgioCommands")) / reads;
      found.put("disk_commands_per_read", commands);
      found.require(
          commands >= LEAST_SHARE || traffic.workload().readsLatest() || traffic.zipfian(),
          "it took " + Table.number(commands, 2) + " disk commands per read");
    }
  }

  /** How many threads of a sweep worked at a time when a job's tasks ran, or else 0. */
  private int threadsBesideTasks(double ms) {
    boolean tasks = !arm.hasJob() || phases.stream().anyMatch(phase -> phase.holds(ms));
    return tasks ? traffic.threadsAt(ms - timeline.startMs()) : 0;
  }

  private void describeJob(Findings found) {
    Map<String, Object> byKind = new LinkedHashMap<>();
    for (Phase.Kind kind : Phase.Kind.values()) {
      List<Phase> own = stretches(kind);
      if (!own.isEmpty()) {
        var figures = during(ms -> own.stream().anyMatch(phase -> phase.holds(ms)));
        figures.put("seconds", own.stream().mapToLong(p -> p.endMs() - p.startMs()).sum() / 1e3);
        byKind.put(kind.label(), figures);
      }
    }
    found.put("phases", byKind);
    String limit = timeline.limit();
    found.put("limit", limit);
    found.expect(
        arm.agent() || limit.equals("disk"),
        limit.equals("cpu")
            ? "the CPU was the limit, so a disk scheduler has little to gain"
            : "neither the disk nor the CPU was the limit: a larger job, or more tasks, would load them more");
  }

  /** The figures of the reads that started at those times, and of the load then. */
  private Map<String, Object> during(DoublePredicate time) {
    List<Operation> reads = reads().stream().filter(read -> time.test(read.startMs())).toList();
    Map<String, Object> figures = latency("reads", reads);
    Timeline part = timeline.where(slice -> time.test(slice.middleMs()));
    if (part.seconds() > 0) {
      figures.put("reads_per_s", reads.size() / part.seconds());
      figures.put("disk_busy_percent", part.percent(Slice::diskBusy));
      if (arm.hasJob()) {
        part.window(model, agent)
            .describeBulk(figures, part.total().getOrZero(Timeline.TABLE_BYTES));
      }
    }
    return figures;
  }

  private static Map<String, Object> latency(String countName, List<Operation> some) {
    Map<String, Object> figures = new LinkedHashMap<>(Map.of(countName, some.size()));
    if (!some.isEmpty()) {
      Samples.of(some).describe(figures);
    }
    return figures;
  }

  private void checkAgent(Findings found) {
    boolean sgioOnly = arm.equals(InterferenceArm.SGIO_ONLY);
    int reads = reads().size();
    for (String counter : sgioOnly ? List.of("HighReads", "SgioReads") : List.of("HighReads")) {
      found.require(
          agent.getOrZero(counter) >= (traffic.workload().readsLatest() ? 1 : LEAST_SHARE * reads),
          counter + " is " + agent.getOrZero(counter) + " for " + reads + " reads");
    }
    boolean turns = agent.getOrZero("TurnReadBytes") + agent.getOrZero("TurnWriteBytes") > 0;
    found.require(
        sgioOnly ? !turns : turns || !timeline.limit().equals("disk"),
        turns ? "the job took turns" : "the job took no turns");
  }
}
