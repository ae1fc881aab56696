package dev.headway.bench.interference;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.batch.Phase;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows latency beside the job's time, and what limited the job. It keeps the runs to plot. */
final class InterferenceLayout implements OldLayout {
  private static final Column MEAN = Column.of("mean ms", "mean_ms", 1);
  private static final Column P95 = Column.of("p95 ms", "p95_ms", 1);
  private static final Column P99 = Column.of("p99 ms", "p99_ms", 1);
  private static final Column READS = Column.of("reads", "reads", 0);
  private static final Column BULK = Column.of("bulk MB/s", "bulk_mb_s", 0);
  private static final Column JOB = Column.of("job s", "job_seconds", 1);
  private static final Column DISK_BUSY = Column.of("disk busy %", "disk_busy_percent", 0);

  private final OldLatency latency = new OldLatency();
  private final Map<Arm, List<Run>> runs = new EnumMap<>(Arm.class);

  /** Returns all runs of that arm so far. */
  List<Run> add(Run run) {
    List<Run> own = runs.computeIfAbsent(run.arm(), arm -> new ArrayList<>());
    own.add(run);
    return List.copyOf(own);
  }

  /** An arm that has failed once shows none of its runs. */
  void forget(Arm arm) {
    runs.remove(arm);
  }

  Optional<String> overview(String deviceLabel) {
    return new Plots(runs, deviceLabel).overview();
  }

  @Override
  public String summary(ArmResult arm) {
    String job =
        arm.figure("job_seconds").isPresent()
            ? "job " + number(arm.figure("job_seconds"), 1) + " s, "
            : "";
    return job + latency.summary(arm);
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    List<String> phases = Arrays.stream(Phase.Kind.values()).map(Phase.Kind::label).toList();
    return List.of(
        Table.of(
            "Reads and the job",
            "Latency counts from each read's intended start, over the whole job and all repeats. cmds/read is a lower bound of disk commands per read. The job's time includes its start. Bulk MB/s is what reached its disk in that time.",
            List.of(
                READS,
                Column.of("errors", "errors", 0),
                Column.of("ops/s", "achieved_per_s", 1),
                MEAN,
                Column.of("p50 ms", "p50_ms", 1),
                P95,
                P99,
                Column.of("cmds/read", "disk_commands_per_read", 2),
                JOB,
                BULK),
            arms),
        spread(),
        Table.of(
            "Updates and inserts",
            "These carry no priority. In workload F, an update counts from the start of its read.",
            List.of(
                Column.of("count", "count", 0),
                MEAN,
                Column.of("p50 ms", "p50_ms", 1),
                P95,
                P99,
                Column.of("max ms", "max_ms", 1),
                Column.of("forced flushes", "forced_flushes", 0)),
            arms.stream().flatMap(arm -> arm.part("updates", arm.name()).stream()).toList()),
        Table.of(
            "Phases of the job",
            "Reads that started while some task was in that phase. Phases overlap.",
            List.of(Column.of("seconds", "seconds", 1), READS, MEAN, P95, P99, BULK, DISK_BUSY),
            parts(arms, "phases", phases)),
        Table.of(
            "Threads",
            "Reads that started while that many threads worked, and the job's tasks ran.",
            List.of(READS, Column.of("reads/s", "reads_per_s", 1), MEAN, P95, P99, BULK),
            parts(arms, "threads", threads().stream().map(Object::toString).toList())),
        Table.of(
            "Load",
            "Full means at least 85% busy. A time at which both were full counts for the disk.",
            List.of(
                DISK_BUSY,
                Column.of("CPU busy %", "cpu_busy_percent", 0),
                Column.of("disk full, % of time", "disk_full_percent", 0),
                Column.of("only CPU full", "cpu_full_percent", 0),
                Column.of("CPU steal %", "cpu_steal_percent", 1)),
            arms.stream().filter(arm -> arm.figure("seconds").isPresent()).toList()));
  }

  private static List<ArmResult> parts(List<ArmResult> arms, String figure, List<String> names) {
    List<ArmResult> rows = new ArrayList<>();
    for (String name : names) {
      arms.forEach(
          arm -> arm.part(figure + "." + name, arm.name() + ", " + name).ifPresent(rows::add));
    }
    return rows;
  }

  private Table spread() {
    List<Column> columns = List.of(MEAN, P95, P99, JOB, BULK);
    List<String> headings = new ArrayList<>(List.of("arm", "runs"));
    columns.forEach(column -> headings.add(column.heading()));
    List<List<String>> rows = new ArrayList<>();
    runs.forEach(
        (arm, own) -> {
          if (own.size() > 1) {
            List<ArmResult> each =
                own.stream().map(run -> new Figures(List.of(run)).result()).toList();
            List<String> row = new ArrayList<>(List.of(arm.label(), "" + own.size()));
            columns.forEach(column -> row.add(range(column, each)));
            rows.add(row);
          }
        });
    return new Table("Spread", "The least and the most of single runs.", headings, rows);
  }

  private static String range(Column column, List<ArmResult> each) {
    DoubleSummaryStatistics values =
        each.stream()
            .flatMapToDouble(run -> column.value().apply(run).stream())
            .summaryStatistics();
    return values.getCount() == 0
        ? "-"
        : number(values.getMin(), column.decimals())
            + " to "
            + number(values.getMax(), column.decimals());
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>(latency.comparisons(arms));
    for (Arm arm : List.of(Arm.STOCK, Arm.SGIO_ONLY, Arm.HEADWAY)) {
      List<String> parts = new ArrayList<>();
      ratio(arms, arm, Arm.JOB_ALONE, "job_seconds", "the job's time", parts);
      ratio(arms, arm, Arm.JOB_ALONE, "phases.map.seconds", "its maps' time", parts);
      ratio(arms, arm, Arm.STOCK, "job_seconds", "the job's time", parts);
      ratio(arms, arm, Arm.STOCK, "updates.p99_ms", "updates' p99", parts);
      ratio(arms, arm, Arm.STOCK, "phases.shuffle.mean_ms", "the mean read in the shuffle", parts);
      if (!parts.isEmpty()) {
        sentences.add(arm.label() + ": " + String.join("; ", parts));
      }
    }
    Stream.of(Arm.JOB_ALONE, Arm.STOCK, Arm.HEADWAY, Arm.SGIO_ONLY)
        .flatMap(arm -> ArmResult.sound(arms, arm.label()).stream())
        .findFirst()
        .ifPresent(arm -> sentences.add(limit(arm)));
    if (runs.keySet().stream().anyMatch(Arm::hasJob)) {
      sentences.add("Every run with figures gave valid output.");
    }
    return sentences;
  }

  private static void ratio(
      List<ArmResult> arms, Arm arm, Arm other, String figure, String what, List<String> parts) {
    double ratio =
        ArmResult.soundFigure(arms, arm.label(), figure)
            / ArmResult.soundFigure(arms, other.label(), figure);
    if (arm != other && Double.isFinite(ratio)) {
      parts.add(what + " " + number(ratio, 2) + "x of " + other.label());
    }
  }

  private static String limit(ArmResult arm) {
    String shares =
        " In %s, the disk was full for %s%% of the time, and only the CPU for %s%%."
            .formatted(
                arm.name(),
                number(arm.figure("disk_full_percent"), 0),
                number(arm.figure("cpu_full_percent"), 0));
    return switch (String.valueOf(arm.figures().get("limit"))) {
      case "disk" -> "The disk was the limit." + shares;
      case "cpu" ->
          "The CPU was the limit."
              + shares
              + " While the disk has no queue, reads wait only for a core, and a disk scheduler has little to gain.";
      default ->
          "Neither the disk nor the CPU was the limit."
              + shares
              + " A larger job, or one with more tasks, would load them more.";
    };
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    Plots draw = new Plots(runs, deviceLabel);
    List<Plot> plots = new ArrayList<>(draw.overTime());
    if (!threads().isEmpty()) {
      plots.add(draw.againstThreads(arms, threads(), "Mean", "mean_ms"));
      plots.add(draw.againstThreads(arms, threads(), "p95", "p95_ms"));
    }
    draw.trade(threads()).ifPresent(plots::add);
    plots.addAll(latency.plots(arms, deviceLabel));
    return plots;
  }

  private List<Integer> threads() {
    return runs.values().stream()
        .findFirst()
        .map(own -> own.get(0).traffic().threads())
        .orElse(List.of());
  }
}
