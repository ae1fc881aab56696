package dev.headway.bench.replay;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.DriveKind;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a replay is shown. */
public final class ReplayLayout implements OldLayout {
  private static final String OURS = "bid";

  private static final String KEY =
      "Disk seconds are spent seeking, turning and transferring; idle time is left out, and"
          + " elapsed seconds include it. A command is one or more merged requests. Latency counts"
          + " from a request's time in the trace, so it grows without bound when a policy cannot"
          + " keep up.";

  private static final List<Column> COLUMNS =
      List.of(
          Column.of("disk s", "disk_seconds", 3),
          Column.of("seeks", "seeks", 0),
          Column.of("requests", "requests", 0),
          Column.of("commands", "commands", 0),
          Column.of("SSD bytes", "ssd_bytes", 0),
          Column.of("elapsed s", "elapsed_seconds", 1),
          Column.of("read ms", "read_mean_ms", 1),
          Column.of("longest", "read_max_ms", 0),
          Column.of("write ms", "write_mean_ms", 1),
          Column.of("longest", "write_max_ms", 0));

  private final Map<String, String> svgByArm = new HashMap<>();
  private final DriveKind drive;

  /** The kind shows only in the caveat that heads report.html. */
  public ReplayLayout(DriveKind drive) {
    this.drive = drive;
  }

  void plot(String arm, String svg) {
    svgByArm.put(arm, svg);
  }

  @Override
  public String modelledCaveat() {
    return "These figures come from a modelled drive, not a physical one: "
        + drive.description()
        + ". It is given one command at a time. Requests arrive as they did in the trace, however"
        + " fast or slow a policy is.";
  }

  @Override
  public String summary(ArmResult arm) {
    return Table.number(arm.figure("disk_seconds"), 3)
        + " s of disk time and "
        + Table.number(arm.figure("seeks"), 0)
        + " seeks";
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    return List.of(Table.of("Figures", KEY, COLUMNS, arms));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    return arms.stream()
        .filter(arm -> arm.name().startsWith(OURS) && arms.size() > 1)
        .map(
            ours ->
                arms.stream()
                    .filter(other -> other != ours)
                    .map(other -> difference(ours, other))
                    .collect(joining(", ", "The disk time of " + ours.name() + " is ", ".")))
        .toList();
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return arms.stream()
        .map(
            arm ->
                new Plot(arm.name() + ": " + summary(arm), svgByArm.getOrDefault(arm.name(), "")))
        .toList();
  }

  private static String difference(ArmResult ours, ArmResult other) {
    if (seconds(other) == 0) {
      return (seconds(ours) == 0 ? "the same as " : "above ") + other.name();
    }
    double ratio = seconds(ours) / seconds(other);
    return Table.number(100 * Math.abs(1 - ratio), 0)
        + (ratio <= 1 ? "% below " : "% above ")
        + other.name();
  }

  private static double seconds(ArmResult arm) {
    return arm.figure("disk_seconds").orElseThrow();
  }
}
