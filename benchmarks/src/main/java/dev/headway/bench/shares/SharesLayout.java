package dev.headway.bench.shares;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows fairness and efficiency, what each tenant received, and its share over time. */
final class SharesLayout implements OldLayout {
  private static final String INDICES_KEY =
      "F is the sum of the differences between wanted and received shares of disk time, in the worst"
          + " 10 s window: 0 is ideal. E is the sum of each tenant's speed over that of its workload"
          + " alone on stock: at 1, sharing costs nothing. The rows stock and headway have the worst"
          + " of their mixes.";

  private static final String TENANTS_KEY =
      "Shares are of disk time, from the block layer's trace and not from Headway. From disk is the"
          + " bytes that the disk read from a tenant's files for each byte that its clients got:"
          + " about 1 or more shows that no cache served them.";

  private static final List<Column> INDICES =
      List.of(
          Column.of("F", "fairness", 3),
          Column.of("E", "efficiency", 3),
          Column.of("MB/s", "mb_s", 1),
          Column.of("seeks", "seeks", 0),
          Column.of("disk %", "disk_busy_percent", 0),
          Column.of("CPU %", "cpu_busy_percent", 0));

  private static final List<Column> TENANTS =
      List.of(
          Column.of("streams", "streams", 0),
          Column.of("wanted %", "wanted_percent", 1),
          Column.of("received %", "received_percent", 1),
          Column.of("MB/s", "mb_s", 1),
          Column.of("wait s", "longest_wait_s", 2),
          Column.of("from disk", "disk_bytes_per_byte", 2));

  @Override
  public String summary(ArmResult arm) {
    String speed = number(arm.figure("mb_s"), 1) + " MB/s";
    return arm.figure("fairness").isEmpty()
        ? speed
        : "F "
            + number(arm.figure("fairness"), 3)
            + ", E "
            + number(arm.figure("efficiency"), 3)
            + ", "
            + speed;
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    List<ArmResult> tenants = new ArrayList<>();
    for (ArmResult arm : arms) {
      for (Tenant tenant : Tenant.values()) {
        arm.part("tenants." + tenant.label(), arm.name() + ": " + tenant.label())
            .ifPresent(tenants::add);
      }
    }
    return List.of(
        Table.of("Fairness and efficiency", INDICES_KEY, INDICES, arms),
        Table.of("Tenants", TENANTS_KEY, TENANTS, tenants));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    for (Arm arm : Arm.ALL) {
      arm.limit().ifPresent(limit -> compare(arms, arm.name(), limit, sentences));
    }
    return sentences;
  }

  private static void compare(
      List<ArmResult> arms, String name, Arm.Limit limit, List<String> sentences) {
    double received = ArmResult.soundFigure(arms, name, limit.kind() + ".received_percent");
    if (Double.isFinite(received)) {
      sentences.add(
          "%s: %s received %s%% of disk time, which is %sx its %s of %s%%"
              .formatted(
                  name,
                  limit.tenant().label(),
                  number(received, 1),
                  number(received / limit.percent(), 2),
                  limit.kind(),
                  limit.percent()));
    }
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return arms.stream()
        .filter(arm -> arm.figure("fairness_overall").isPresent())
        .map(arm -> new Plot(arm.name() + ": " + arm.meaning(), SharePlot.render(arm, deviceLabel)))
        .toList();
  }
}
