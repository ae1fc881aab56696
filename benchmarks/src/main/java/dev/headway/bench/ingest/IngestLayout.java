package dev.headway.bench.ingest;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.List;

/** Shows how long puts were blocked, beside their rate and the store's files. */
final class IngestLayout implements OldLayout {
  private static final String KEY =
      "Blocked s is the time in which some client waited after a RegionTooBusyException, and too"
          + " busy is their count. Latency is that of a batch, from its intended start. Files is the"
          + " most that the store had: HBase holds flushes back above 16. MB/s is all that reached"
          + " the disk.";

  private static final List<Column> COLUMNS =
      List.of(
          Column.of("blocked s", "blocked_s", 1),
          Column.of("too busy", "too_busy", 0),
          Column.of("rows/s", "achieved_per_s", 0),
          Column.of("errors", "errors", 0),
          Column.of("mean ms", "mean_ms", 0),
          Column.of("p99 ms", "p99_ms", 0),
          Column.of("files", "max_store_files", 0),
          Column.of("read MB/s", "disk_read_mb_s", 0),
          Column.of("write MB/s", "disk_write_mb_s", 0));

  @Override
  public String summary(ArmResult arm) {
    return "blocked for %s s, at %s rows a second"
        .formatted(number(arm.figure("blocked_s"), 1), number(arm.figure("achieved_per_s"), 0));
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    return List.of(Table.of("Figures", KEY, COLUMNS, arms));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    double more =
        ArmResult.soundFigure(arms, Arm.HEADWAY.name(), "blocked_s")
            - ArmResult.soundFigure(arms, Arm.STOCK.name(), "blocked_s");
    if (Double.isNaN(more)) {
      return List.of();
    }
    return List.of(
        more > 0
            ? "headway was blocked for " + number(more, 1) + " s longer than stock"
            : "headway was blocked no longer than stock");
  }
}
