package dev.headway.bench.shortest;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows the jobs' completion times, and their shares of the disk over time. */
final class JobsLayout implements OldLayout {
  private static final String MEAN = "mean_completion_s";
  private static final String LAST = "last_completion_s";

  private static final String KEY =
      "A job's time runs from its submission to its end, by the ResourceManager's clock. Last is"
          + " from the first submission to the last end. The disk's figures are from the block"
          + " layer's trace, between the jobs' first write and their last.";

  private static final List<Column> COLUMNS =
      List.of(
          Column.of("mean s", MEAN, 1),
          Column.of("last s", LAST, 1),
          Column.of("short s", "short_completion_s", 1),
          Column.of("middle s", "middle_completion_s", 1),
          Column.of("long s", "long_completion_s", 1),
          Column.of("MB/s", "mb_s", 1),
          Column.of("seeks", "seeks", 0),
          Column.of("disk %", "disk_busy_percent", 0),
          Column.of("CPU %", "cpu_busy_percent", 0));

  @Override
  public String summary(ArmResult arm) {
    return "mean " + number(arm.figure(MEAN), 1) + " s, last " + number(arm.figure(LAST), 1) + " s";
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    return List.of(Table.of("Completion times", KEY, COLUMNS, arms));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    compare(arms, Arm.HEADWAY, Arm.STOCK, "", sentences);
    compare(arms, Arm.PAPER, Arm.STOCK, "", sentences);
    compare(arms, Arm.EQUAL, Arm.STOCK, ", from taking turns alone", sentences);
    compare(arms, Arm.HEADWAY, Arm.EQUAL, ", from the order alone", sentences);
    return sentences;
  }

  private static void compare(
      List<ArmResult> arms, Arm one, Arm other, String cause, List<String> sentences) {
    double mean = change(arms, one, other, MEAN);
    double last = change(arms, one, other, LAST);
    if (Double.isFinite(mean)) {
      sentences.add(
          "%s against %s: the mean completion is %s%% %s and the last job ends %s%% %s%s"
              .formatted(
                  one.label(),
                  other.label(),
                  number(Math.abs(mean), 1),
                  mean > 0 ? "longer" : "shorter",
                  number(Math.abs(last), 1),
                  last > 0 ? "later" : "sooner",
                  cause));
    }
  }

  private static double change(List<ArmResult> arms, Arm one, Arm other, String figure) {
    double base = ArmResult.soundFigure(arms, other.label(), figure);
    return 100 * (ArmResult.soundFigure(arms, one.label(), figure) - base) / base;
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    double longest = arms.stream().mapToDouble(arm -> arm.figure(LAST).orElse(0)).max().orElse(0);
    return arms.stream()
        .map(
            arm ->
                new Plot(
                    arm.name() + ": " + arm.meaning(), JobsPlot.render(arm, longest, deviceLabel)))
        .toList();
  }

  @Override
  public String modelledCaveat() {
    return "These figures come from a modelled drive, not a physical one: a 7200 rpm disk whose"
        + " timing is computed. Unless it was given with --hdd, it transfers only "
        + JobsScenario.DRIVE_MB_S
        + " MB/s, so that it and not the CPU is the limit. The kernel, the filesystem, HDFS and"
        + " YARN above it are real.";
  }
}
