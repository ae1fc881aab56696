package dev.headway.bench.overhead;

import static dev.headway.bench.report.ArmResult.soundFigure;
import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows a table for each trial, and sets Headway's speed and CPU time against stock's. */
final class OverheadLayout implements OldLayout {
  private static final String KEY =
      "All rounds together, and the DataNode's CPU seconds for each GB.";

  @Override
  public String summary(ArmResult arm) {
    return "%s: %s MB/s from the cache, and %s MB/s from the hard disk"
        .formatted(
            arm.name(),
            number(arm.figure("cached_mb_s"), 0),
            number(arm.figure("one_stream_mb_s"), 0));
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    List<Table> tables = new ArrayList<>();
    for (Trial trial : Trial.ALL) {
      Column speed =
          trial.kind() == Trial.Kind.PREADS
              ? Column.of("mean ms", trial.speed(), 3)
              : Column.of("MB/s", trial.speed(), 1);
      List<Column> columns = List.of(speed, Column.of("CPU s/GB", trial.cpu(), 3));
      tables.add(Table.of("With " + trial.title(), KEY, columns, arms));
    }
    return tables;
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    for (Trial trial : Trial.ALL) {
      double speed =
          trial.speedRatio(
              soundFigure(arms, Arm.HEADWAY, trial.speed()),
              soundFigure(arms, Arm.STOCK, trial.speed()));
      double cpu =
          soundFigure(arms, Arm.HEADWAY, trial.cpu()) / soundFigure(arms, Arm.STOCK, trial.cpu());
      if (Double.isFinite(speed * cpu)) {
        sentences.add(
            "with %s, headway has %s%% of the speed of stock, for %s%% of its CPU time"
                .formatted(trial.title(), number(100 * speed, 1), number(100 * cpu, 0)));
      }
    }
    return sentences;
  }
}
