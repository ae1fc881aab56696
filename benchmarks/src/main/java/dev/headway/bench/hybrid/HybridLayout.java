package dev.headway.bench.hybrid;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows the time that the work took, where its bytes went, and the small writers' latency. */
final class HybridLayout implements OldLayout {
  private static final String WORK_KEY =
      "Every arm does the same work, which ends when all of it is on the disks. HDD s is the time"
          + " that the hard disk was busy. SSD % is of the bytes written to HDFS's blocks.";

  private static final String SMALL_KEY =
      "Milliseconds from an operation's own start: a small file from create to close, a log"
          + " record's hsync, or a put. The first two columns are over all three.";

  private static final List<Column> WORK =
      List.of(
          Column.of("seconds", "seconds", 1),
          Column.of("HDD s", "hdd_seconds", 1),
          Column.of("SSD bytes", "ssd_bytes", 0),
          Column.of("SSD %", "ssd_percent", 2),
          Column.of("errors", "errors", 0),
          Column.of("CPU %", "cpu_busy_percent", 0));

  private static final List<Column> SMALL =
      List.of(
          Column.of("mean", "mean_ms", 1),
          Column.of("p99", "p99_ms", 1),
          Column.of("file mean", "files.mean_ms", 1),
          Column.of("log mean", "logs.mean_ms", 1),
          Column.of("put mean", "puts.mean_ms", 1));

  @Override
  public String summary(ArmResult arm) {
    return "%s s, with the hard disk busy for %s s and %s%% of the bytes on the SSD"
        .formatted(
            number(arm.figure("seconds"), 1),
            number(arm.figure("hdd_seconds"), 1),
            number(arm.figure("ssd_percent"), 2));
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    return List.of(
        Table.of("The work", WORK_KEY, WORK, arms),
        Table.of("Small writers", SMALL_KEY, SMALL, arms));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    for (Arm other : List.of(Arm.BID, Arm.WAL_ON_SSD, Arm.STOCK)) {
      double disk = percent(arms, other, "hdd_seconds");
      if (Double.isFinite(disk)) {
        sentences.add(
            "hybrid takes %s%% of the hard disk time of %s, and %s%% of its seconds"
                .formatted(
                    number(disk, 0), other.name(), number(percent(arms, other, "seconds"), 0)));
      }
    }
    return sentences;
  }

  private static double percent(List<ArmResult> arms, Arm other, String figure) {
    return 100
        * ArmResult.soundFigure(arms, Arm.HYBRID.name(), figure)
        / ArmResult.soundFigure(arms, other.name(), figure);
  }
}
