package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Table;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.Traffic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The figures of some runs of one arm. Latencies are those of all their operations together. */
record Figures(List<Run> runs) {
  /** Reads of a row that is cached, or only in the memstore, reach no disk. */
  private static final double LEAST_SHARE = 0.5;

  private static final double NOISY_PERCENT = 5;

  ArmResult result() {
    Arm arm = runs.get(0).arm();
    Map<String, Object> figures = figures();
    figures.put("runs", runs.stream().map(Figures::ofOne).toList());
    figures.put(LatencyPlot.CURVE, reads((run, ms) -> true).curve());
    return ArmResult.checked(
        arm.label(), arm.meaning(), figures, each(Figures::unmetClaims), each(Figures::noise));
  }

  private List<String> each(Function<Run, List<String>> remarks) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      String where = runs.size() == 1 ? "" : " in run " + (i + 1);
      remarks.apply(runs.get(i)).forEach(remark -> all.add(remark + where));
    }
    return all;
  }

  private static Map<String, Object> ofOne(Run run) {
    Map<String, Object> figures = new Figures(List.of(run)).figures();
    figures.put("seed", run.traffic().seed());
    figures.put("start_ms", run.startMs());
    figures.put(
        "stretches",
        run.phases().stream()
            .map(
                p ->
                    new TreeMap<>(
                        Map.of(
                            "phase",
                            p.kind().label(),
                            "start_ms",
                            p.startMs(),
                            "end_ms",
                            p.endMs())))
            .toList());
    if (!run.agent().values().isEmpty()) {
      figures.put("agent", run.agent().values());
    }
    if (!run.model().values().isEmpty()) {
      figures.put("modelled_drive", run.model().values());
    }
    return figures;
  }

  Map<String, Object> figures() {
    Run first = runs.get(0);
    Timeline all = timeline((run, ms) -> true);
    Map<String, Object> figures = latency("reads", reads((run, ms) -> true));
    figures.put("errors", 0);
    if (first.arm().hasYcsb()) {
      describeTraffic(figures, all);
    }
    if (first.arm().hasJob()) {
      figures.put(
          "job_seconds",
          runs.stream()
              .mapToDouble(run -> Objects.requireNonNull(run.timing()).seconds())
              .average()
              .orElseThrow());
      figures.put("job_valid", true);
      describeBulk(figures, all);
      figures.put("limit", all.limit());
      figures.put("phases", phases());
    }
    figures.put("seconds", all.seconds());
    figures.put("disk_busy_percent", all.percent(Timeline.Slice::diskBusy));
    figures.put("cpu_busy_percent", all.percent(Timeline.Slice::cpuBusy) - all.stealPercent());
    figures.put("cpu_steal_percent", all.stealPercent());
    figures.put("disk_full_percent", all.percent(slice -> slice.diskFull() ? 1 : 0));
    figures.put("cpu_full_percent", all.percent(slice -> slice.cpuFull() ? 1 : 0));
    return figures;
  }

  private void describeTraffic(Map<String, Object> figures, Timeline all) {
    Traffic traffic = runs.get(0).traffic();
    List<Operation> operations = runs.stream().flatMap(run -> run.operations().stream()).toList();
    if (traffic.sweeps()) {
      figures.put("threads", threads(traffic));
    } else {
      figures.put("target_per_s", traffic.perSecond());
    }
    figures.put("achieved_per_s", operations.size() / all.seconds());
    commandsPerRead(runs).ifPresent(commands -> figures.put("disk_commands_per_read", commands));
    if (traffic.workload().writes()) {
      Map<String, Object> updates =
          latency("count", Samples.of(operations.stream().filter(Operation::writes).toList()));
      updates.put("forced_flushes", runs.stream().mapToInt(Run::flushes).sum());
      figures.put("updates", updates);
    }
  }

  private Map<String, Object> phases() {
    Map<String, Object> phases = new LinkedHashMap<>();
    for (Phase.Kind kind : Phase.Kind.values()) {
      long ms =
          runs.stream()
              .flatMap(run -> run.phases().stream())
              .filter(phase -> phase.kind() == kind)
              .mapToLong(phase -> phase.endMs() - phase.startMs())
              .sum();
      if (ms > 0) {
        Map<String, Object> figures = during((run, time) -> run.in(kind, time));
        figures.put("seconds", ms / 1000.0 / runs.size());
        phases.put(kind.label(), figures);
      }
    }
    return phases;
  }

  private Map<String, Object> threads(Traffic traffic) {
    Map<String, Object> steps = new LinkedHashMap<>();
    for (int count : traffic.threads()) {
      steps.put(Integer.toString(count), during((run, ms) -> run.threadsBesideTasks(ms) == count));
    }
    return steps;
  }

  private Map<String, Object> during(BiPredicate<Run, Double> time) {
    Samples reads = reads(time);
    Map<String, Object> figures = latency("reads", reads);
    Timeline part = timeline(time);
    if (part.seconds() > 0) {
      figures.put("reads_per_s", reads.latenciesMs().size() / part.seconds());
      figures.put("disk_busy_percent", part.percent(Timeline.Slice::diskBusy));
      if (runs.get(0).arm().hasJob()) {
        describeBulk(figures, part);
      }
    }
    return figures;
  }

  private static Map<String, Object> latency(String countName, Samples samples) {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put(countName, samples.latenciesMs().size());
    if (!samples.latenciesMs().isEmpty()) {
      samples.describe(figures);
    }
    return figures;
  }

  private static void describeBulk(Map<String, Object> figures, Timeline time) {
    figures.put("bulk_mb_s", time.readMbPerSecond() + time.writtenMbPerSecond());
    figures.put("bulk_read_mb_s", time.readMbPerSecond());
    figures.put("bulk_write_mb_s", time.writtenMbPerSecond());
  }

  private Samples reads(BiPredicate<Run, Double> time) {
    return Samples.of(
        runs.stream()
            .flatMap(run -> run.reads().stream().filter(read -> time.test(run, read.startMs())))
            .toList());
  }

  private Timeline timeline(BiPredicate<Run, Double> time) {
    return new Timeline(
        runs.stream()
            .flatMap(
                run ->
                    run
                        .timeline()
                        .where(slice -> time.test(run, slice.middleMs()))
                        .slices()
                        .stream())
            .toList());
  }

  /** A lower bound, which only a local cluster can give. */
  private static OptionalDouble commandsPerRead(List<Run> runs) {
    long reads = 0;
    long commands = 0;
    for (Run run : runs) {
      if (!run.timeline().slices().get(0).growth().values().containsKey(Timeline.TABLE_COMMANDS)) {
        return OptionalDouble.empty();
      }
      reads += run.reads().size();
      commands +=
          run.timeline().total(Timeline.TABLE_COMMANDS) + run.agent().getOrZero("SgioCommands");
    }
    return reads == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) commands / reads);
  }

  private static List<String> unmetClaims(Run run) {
    List<String> unmet = new ArrayList<>();
    int reads = run.reads().size();
    if (run.arm().hasYcsb() && reads == 0) {
      unmet.add("YCSB made no read");
    }
    boolean latest = run.traffic().workload().readsLatest();
    double commands = commandsPerRead(List.of(run)).orElse(1);
    if (commands < LEAST_SHARE && !latest && !run.traffic().zipfian()) {
      unmet.add("it took " + Table.number(commands, 2) + " disk commands per read");
    }
    if (!run.arm().agent()) {
      return unmet;
    }
    Counters agent = run.agent();
    new Window(0, 0, Counters.NONE, Counters.NONE, Counters.NONE, agent)
        .agentTrouble()
        .ifPresent(unmet::add);
    for (String counter :
        run.arm() == Arm.SGIO_ONLY ? List.of("HighReads", "SgioReads") : List.of("HighReads")) {
      if (agent.getOrZero(counter) < (latest ? 1 : LEAST_SHARE * reads)) {
        unmet.add(counter + " is " + agent.getOrZero(counter) + " for " + reads + " reads");
      }
    }
    boolean turns = agent.getOrZero("TurnReadBytes") + agent.getOrZero("TurnWriteBytes") > 0;
    if (run.arm() == Arm.SGIO_ONLY ? turns : !turns && run.timeline().limit().equals("disk")) {
      unmet.add(turns ? "the job took turns" : "the job took no turns");
    }
    return unmet;
  }

  private static List<String> noise(Run run) {
    List<String> notes = new ArrayList<>();
    if (run.timeline().stealPercent() > NOISY_PERCENT) {
      notes.add(
          "the hypervisor took " + Math.round(run.timeline().stealPercent()) + "% of the CPU");
    }
    long late = run.model().getOrZero("late_replies");
    if (100 * late > NOISY_PERCENT * run.model().getOrZero("commands")) {
      notes.add(
          "the modelled drive sent "
              + late
              + " of "
              + run.model().get("commands")
              + " replies over 1 ms late");
    }
    long cached = run.agent().getOrZero("CachedReads");
    if (run.arm().agent()
        && commandsPerRead(List.of(run)).isEmpty()
        && cached > LEAST_SHARE * run.reads().size()) {
      notes.add(
          cached
              + " requests were served from the page cache, beside "
              + run.reads().size()
              + " of YCSB's reads: raise --regions and --size");
    }
    return notes;
  }
}
