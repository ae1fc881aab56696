package dev.headway.bench.interference;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.CPU;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.MEAN;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;
import static dev.headway.bench.report.Column.P99;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shows latency beside the job's time, and what limited the job. */
final class InterferenceLayout {
  private static final Column READS = new Column("reads", "", "reads", 0);
  private static final Column JOB = new Column("job", "s", "job_seconds", 1);
  private static final Column DISK = new Column("disk busy", "%", "disk_busy_percent", 0);

  private InterferenceLayout() {}

  static Layout create() {
    Layout layout =
        new Layout(JOB, MEAN, P95, BULK, ERRORS)
            .table(
                "Reads and the job",
                "Latency counts from each read's intended start, over the whole job. cmds/read is a lower bound of disk commands per read. The job's time includes its start. Bulk MB/s is what reached its disk in that time.",
                READS,
                ERRORS,
                new Column("ops/s", "", "achieved_per_s", 1),
                MEAN,
                P50,
                P95,
                P99,
                new Column("cmds/read", "", "disk_commands_per_read", 2),
                JOB,
                BULK)
            .table(
                "Updates and inserts",
                "These carry no priority. In workload F, an update counts from the start of its read.",
                arms ->
                    arms.stream().flatMap(arm -> arm.part("updates", arm.name()).stream()).toList(),
                new Column("count", "", "count", 0),
                MEAN,
                P50,
                P95,
                P99,
                new Column("max", "ms", "max_ms", 1),
                new Column("forced flushes", "", "forced_flushes", 0))
            .table(
                "Phases of the job",
                "Reads that started while some task was in that phase. Phases overlap.",
                arms -> parts(arms, "phases"),
                new Column("seconds", "", "seconds", 1),
                READS,
                MEAN,
                P95,
                P99,
                BULK,
                DISK)
            .table(
                "Threads",
                "Reads that started while that many threads worked, and the job's tasks ran.",
                arms -> parts(arms, "threads"),
                READS,
                new Column("reads/s", "", "reads_per_s", 1),
                MEAN,
                P95,
                P99,
                BULK)
            .table(
                "Load",
                "Full means at least 85% busy. A time at which both were full counts for the disk.",
                DISK,
                CPU,
                new Column("disk full,", "% of time", "disk_full_percent", 0),
                new Column("only CPU full", "", "cpu_full_percent", 0),
                new Column("CPU steal", "%", "cpu_steal_percent", 1))
            .plots((arms, device) -> new Plots(arms, device).all());
    Column maps = new Column("maps' time", "s", "phases.map.seconds", 1);
    Column updates = new Column("updates' p99", "ms", "updates.p99_ms", 1);
    Column shuffle = new Column("mean in the shuffle", "ms", "phases.shuffle.mean_ms", 1);
    for (String arm : List.of("stock", "sgio-only", "headway")) {
      layout.compare(arm, "idle", MEAN, P95).compare(arm, "job-alone", JOB, maps);
      if (!arm.equals("stock")) {
        layout.compare(arm, "stock", MEAN, P95, JOB, BULK, updates, shuffle);
      }
    }
    return layout;
  }

  /** A row for each map within that figure, such as each phase, of each arm. */
  static List<ArmResult> parts(List<ArmResult> arms, String figure) {
    List<ArmResult> rows = new ArrayList<>();
    for (ArmResult arm : arms) {
      if (arm.figures().get(figure) instanceof Map<?, ?> parts) {
        for (Object name : parts.keySet()) {
          arm.part(figure + "." + name, arm.name() + ", " + name).ifPresent(rows::add);
        }
      }
    }
    return rows;
  }
}
