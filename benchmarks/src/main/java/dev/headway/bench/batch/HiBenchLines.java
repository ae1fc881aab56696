package dev.headway.bench.batch;

import dev.headway.bench.report.Table;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The text of hibench.report, in HiBench's own columns. */
public final class HiBenchLines {
  private static final String COLUMNS = "%-12s %-10s %-8s %-20s %-20s %-20s %-20s\n";

  private final StringBuilder text =
      new StringBuilder(
          COLUMNS.formatted(
              "Type",
              "Date",
              "Time",
              "Input_data_size",
              "Duration(s)",
              "Throughput(bytes/s)",
              "Throughput/node"));

  /** Adds the line of a run that ended at that time. */
  public void add(BatchJob.Timing run, LocalDateTime ended, int nodes) {
    long perSecond = (long) (run.inputBytes() / run.seconds());
    text.append(
        COLUMNS.formatted(
            run.type(),
            ended.toLocalDate(),
            ended.format(DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT)),
            run.inputBytes(),
            Table.number(run.seconds(), 3),
            perSecond,
            perSecond / Math.max(1, nodes)));
  }

  /** The heading and all lines. */
  public String text() {
    return text.toString();
  }
}
