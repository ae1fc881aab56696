package dev.headway.bench.outside;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.CPU;
import static dev.headway.bench.report.Column.DISK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.MEAN;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;

import dev.headway.bench.batch.Phase;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import java.util.List;
import java.util.stream.Stream;

/** Shows the Gets beside each load, and what became of the load. */
final class OutsideLayout {
  private static final Column READS = new Column("reads", "", "samples", 0);
  private static final Column MAX = new Column("max", "ms", "max_ms", 0);
  private static final Column SECONDS = new Column("measured", "s", "seconds", 1);
  private static final Column JOB = new Column("job", "s", "job_seconds", 1);
  private static final Column TASKS = new Column("tasks", "s", "seconds", 1);
  private static final Column PROGRAM = new Column("program", "MB/s", "program_mb_s", 1);
  private static final Column STREAMS = new Column("HDFS streams", "MB/s", "streams_mb_s", 1);
  private static final Column DU = new Column("du", "s", "du_seconds", 1);
  private static final Column SCAN = new Column("scan", "s", "scan_seconds", 1);

  private OutsideLayout() {}

  static Layout create() {
    Layout layout =
        new Layout(ERRORS)
            .table(
                "Gets",
                "Latency counts from each Get's intended start. Beside a job, only the time in which its tasks ran counts. Bulk is all else that reached the disk, and disk is the share of the time in which it was busy. idle is measured once.",
                arms -> rows(arms, "", Row.values()),
                READS,
                MEAN,
                P50,
                P95,
                MAX,
                BULK,
                DISK,
                CPU)
            .table(
                "Jobs",
                "A job's time runs from the start of its client to its end, and tasks is the part in which some task ran. Read and written are what reached the disk.",
                arms -> loaded(rows(arms, "", Row.SORT, Row.SPARK, Row.WEIGHTS)),
                JOB,
                TASKS,
                new Column("read", "MB", "disk_read_mb", 0),
                new Column("written", "MB", "disk_written_mb", 0))
            .table(
                "Phases",
                "Gets that started while some task was in that phase. Phases overlap, and a short one has too few Gets for a p95.",
                OutsideLayout::phases,
                SECONDS,
                READS,
                MEAN,
                P95,
                MAX,
                BULK,
                DISK,
                CPU)
            .table(
                "Weights 1:3",
                "From the block trace, while both jobs used the disk. Each ratio is the heavy job's over the light one's.",
                arms -> rows(arms, "", Row.WEIGHTS),
                new Column("both ran", "s", "both_seconds", 1),
                new Column("ratio of time", "", "time_ratio", 2),
                new Column("light", "MB/s", "light_mb_s", 1),
                new Column("heavy", "MB/s", "heavy_mb_s", 1),
                new Column("ratio of bytes", "", "bytes_ratio", 2))
            .table(
                "Programs",
                "The program is two streams of dd. Named is the time from its start until the DataNode's status had its name.",
                arms -> rows(arms, "", Row.DD, Row.RUN, Row.UNKNOWN),
                PROGRAM,
                STREAMS,
                new Column("named after", "s", "named_after_s", 1))
            .table(
                "du and the directory scan",
                "Both start at once, with cold inodes. The times are means over the passes.",
                arms -> rows(arms, "", Row.DU),
                new Column("passes", "", "passes", 0),
                DU,
                SCAN);
    return withComparisons(layout);
  }

  private static Layout withComparisons(Layout layout) {
    for (Row row : Row.values()) {
      layout.plots(
          (arms, device) ->
              LatencyPlot.of(
                  "Gets beside " + row.key(),
                  arms.stream().flatMap(arm -> arm.part(row.key(), arm.name()).stream()).toList(),
                  device));
      for (String arm : List.of(OutsideArm.HEADWAY.name(), OutsideArm.SGIO.name())) {
        layout.compare(arm, OutsideArm.IDLE.name(), of(row, Stream.of(P95)));
        Stream<Column> own =
            switch (row) {
              case SORT, SPARK, WEIGHTS -> Stream.of(P95, JOB, TASKS);
              case DD, RUN -> Stream.of(P95, PROGRAM);
              case DU -> Stream.of(P95, DU, SCAN);
              case UNKNOWN -> Stream.of(MEAN, P95, STREAMS, PROGRAM);
            };
        layout.compare(arm, OutsideArm.STOCK.name(), of(row, own));
      }
    }
    return layout;
  }

  /** A row's figures for a sentence, of which the first names the row. */
  private static Column[] of(Row row, Stream<Column> figures) {
    Column[] all = figures.map(figure -> figure.in(row.key())).toArray(Column[]::new);
    Column first = all[0];
    all[0] = new Column("in " + row.key() + ", " + first.name(), "", first.path(), 0);
    return all;
  }

  /** A line for each arm that has the row, or that part of it. */
  private static List<ArmResult> rows(List<ArmResult> arms, String part, Row... rows) {
    return Stream.of(rows)
        .flatMap(
            row ->
                arms.stream()
                    .flatMap(
                        arm -> {
                          String path = row.key() + (part.isEmpty() ? "" : ".phases." + part);
                          String name = (row.key() + " " + part).strip() + ", " + arm.name();
                          return arm.part(path, name).stream();
                        }))
        .toList();
  }

  private static List<ArmResult> loaded(List<ArmResult> rows) {
    return rows.stream().filter(row -> row.figure(JOB.path()).isPresent()).toList();
  }

  private static List<ArmResult> phases(List<ArmResult> arms) {
    return Stream.of(Row.SORT, Row.SPARK)
        .flatMap(
            row ->
                Stream.of(Phase.Kind.values())
                    .flatMap(kind -> rows(arms, kind.label(), row).stream()))
        .toList();
  }
}
