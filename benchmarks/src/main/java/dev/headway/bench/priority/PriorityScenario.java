package dev.headway.bench.priority;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.MEAN;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;
import static dev.headway.bench.report.Column.P99;

import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Machine.Capability;
import dev.headway.bench.host.MemoryGroup;
import dev.headway.bench.priority.PriorityArm.Load;
import dev.headway.bench.priority.PriorityArm.Setup;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The scenario {@code priority}: HBase Gets beside bulk HDFS readers and writers on one disk. */
public final class PriorityScenario extends Scenario<PriorityArm> {
  /** It has no options of its own. */
  public PriorityScenario() {
    super("priority", "HBase Gets beside bulk HDFS readers and writers.", PriorityArm.ALL);
  }

  @Override
  public Layout layout() {
    Layout layout =
        new Layout(MEAN, P95, BULK, ERRORS)
            .table(
                "Figures",
                "Latency counts from each operation's intended start. cmds/read is disk commands per"
                    + " read: 1 or more shows that no cache served it. Bulk MB/s counts bytes that"
                    + " reached the disk, and read and write are its parts.",
                new Column("ops", "", "samples", 0),
                ERRORS,
                new Column("ops/s", "", "achieved_per_s", 1),
                MEAN,
                P50,
                P95,
                P99,
                new Column("cmds/read", "", "disk_commands_per_read", 2),
                BULK,
                new Column("read", "", "bulk_read_mb_s", 0),
                new Column("write", "", "bulk_write_mb_s", 0));
    for (PriorityArm arm : PriorityArm.ALL) {
      if (arm.hasBulk() && arm.hasClient()) {
        layout.compare(arm.name(), "idle" + arm.load().suffix(), MEAN, P95);
        layout.compare(arm.name(), "bulk-alone", BULK);
      }
      if (arm.agent()) {
        layout.compare(arm.name(), "stock" + arm.load().suffix(), MEAN, P95, BULK);
      }
    }
    for (Load load : PriorityArm.ALL.stream().map(PriorityArm::load).distinct().toList()) {
      layout.plots((arms, device) -> LatencyPlot.of(load.title(), under(load, arms), device));
    }
    return layout;
  }

  private static List<ArmResult> under(Load load, List<ArmResult> arms) {
    List<String> names =
        PriorityArm.ALL.stream()
            .filter(arm -> arm.load().equals(load))
            .map(PriorityArm::name)
            .toList();
    return arms.stream().filter(arm -> names.contains(arm.name())).toList();
  }

  @Override
  protected Needs needs(BenchOptions options, List<PriorityArm> arms) {
    return ArmRun.NEEDS;
  }

  @Override
  protected Optional<String> lack(PriorityArm arm, Disks disks) throws IOException {
    if (arm.setup() == Setup.SGIO_ONLY && !Machine.has(Capability.CAP_SYS_RAWIO)) {
      return Optional.of("root or CAP_SYS_RAWIO");
    }
    if (arm.setup() == Setup.IOPRIO) {
      if (!Machine.has(Capability.CAP_SYS_NICE)) {
        return Optional.of("root or CAP_SYS_NICE");
      }
      for (BlockDevice device : disks.devices()) {
        if (!device.canUse(ArmRun.IOPRIO_SCHEDULER)) {
          return Optional.of(ArmRun.IOPRIO_SCHEDULER + " on " + device.describe());
        }
      }
    }
    if (arm.disturbance() == Disturbance.PRESSURE) {
      return MemoryGroup.obstacle().map(why -> "a memory cgroup of its own (" + why + ")");
    }
    return Optional.empty();
  }

  @Override
  protected void measure(BenchRun run, List<PriorityArm> arms) throws IOException {
    LocalCluster cluster = run.keep(run.start(run.stock()));
    run.each(arms, cluster, run.stock(), ArmRun.load(run, cluster)::measure);
  }
}
