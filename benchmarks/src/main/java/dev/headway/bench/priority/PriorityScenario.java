package dev.headway.bench.priority;

import static dev.headway.bench.report.Column.BULK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.MEAN;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;
import static dev.headway.bench.report.Column.P99;

import dev.headway.bench.Counters;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Compilers;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Machine.Capability;
import dev.headway.bench.host.MemoryGroup;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.priority.PriorityArm.Load;
import dev.headway.bench.priority.PriorityArm.Setup;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The scenario {@code priority}: HBase Gets beside bulk HDFS readers and writers on one disk. */
public final class PriorityScenario extends Scenario<PriorityArm> {
  private static final String IOPRIO_SCHEDULER = "mq-deadline";
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration GRACE = Duration.ofMinutes(3);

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
    return new Needs(7, 10);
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
        if (!device.canUse(IOPRIO_SCHEDULER)) {
          return Optional.of(IOPRIO_SCHEDULER + " on " + device.describe());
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
    BlockFiles table = BulkMix.TABLE_AND_FILES.load(run, cluster);
    run.results().fact("table_rows", BulkMix.TABLE_AND_FILES.rows());
    run.results().fact("bulk_readers", BulkMix.READERS);
    run.results().fact("bulk_writers", BulkMix.WRITERS);
    run.results().fact("table_span_percent", Spacers.spanPercent(table));
    run.each(arms, cluster, run.stock(), new ArmRun(run, cluster, table)::measure);
  }

  private record ArmRun(BenchRun run, LocalCluster cluster, BlockFiles table) {
    void measure(PriorityArm arm, Findings found) throws IOException {
      Plan plan = arm.plan(run.quick());
      if (arm.setup() == Setup.IOPRIO) {
        for (BlockDevice device : run.disks().devices()) {
          run.keep(device.use(IOPRIO_SCHEDULER));
        }
      }
      if (arm.readsFromCache()) {
        table.hold(run::keep);
      } else {
        table.evict();
      }
      YcsbClient ycsb = null;
      if (arm.hasClient()) {
        run.say("  warming up the JVMs");
        String name = plan.kind() == Plan.Kind.PUTS ? Dataset.PUTS_TABLE : Dataset.TABLE;
        Path samples = run.file("samples", ".csv");
        Path log = run.file("logs", "-ycsb.log");
        boolean cached = arm.readsFromCache();
        ycsb =
            run.keep(
                new YcsbClient(cluster, plan.traffic(), cached, name, arm.high(), samples, log));
        ycsb.awaitReady();
      }
      run.disks().sync();
      IOSupplier<Counters> disturbed = arm.disturbance().start(run, cluster);
      BulkLoad bulk = null;
      if (arm.hasBulk()) {
        bulk = BulkLoad.steady(run, cluster, BulkMix.streams(), found);
      }
      if (arm.readsFromCache()) {
        run.say("  waiting until the JIT compilers are quiet");
        found.expect(
            Compilers.awaitQuiet(), "the JIT compilers were still busy when the measurement began");
        // Memory compaction can unlock the pages that it moves, and the warm-up is long.
        table.hold(run::keep);
      }
      watch(arm, plan, ycsb, bulk, disturbed).describe(found);
      if (bulk != null) {
        bulk.finish();
      }
    }

    private Measurement watch(
        PriorityArm arm,
        Plan plan,
        @Nullable YcsbClient ycsb,
        @Nullable BulkLoad bulk,
        IOSupplier<Counters> disturbed)
        throws IOException {
      run.say("  measuring for " + plan.duration().toSeconds() + " s");
      if (arm.readsFromDisk()) {
        table.evict();
      }
      Window start = Window.now(cluster, run.disks());
      Counters before = disturbed.get();
      if (ycsb != null) {
        ycsb.go();
      }
      Cached tableReads = Cached.NONE;
      for (boolean finished = false; !finished; ) {
        Wait.pause(TICK);
        Duration left = plan.duration().minusNanos(System.nanoTime() - start.startNanos());
        finished = ycsb == null ? left.isNegative() : ycsb.finished();
        if (arm.readsFromDisk()) {
          tableReads = tableReads.plus(table.countAndEvict());
        }
        cluster.checkAlive();
        if (bulk != null) {
          bulk.checkAlive();
        }
        if (left.plus(GRACE).isNegative()) {
          throw new IOException("YCSB is stuck: see " + run.file("logs", "-ycsb.log"));
        }
      }
      Window window = Window.now(cluster, run.disks()).since(start);
      Counters during = disturbed.get().since(before);
      Samples samples = ycsb == null ? Samples.of(List.of()) : ycsb.samples();
      long lostBytes = arm.readsFromCache() ? table.uncachedBytes() : 0;
      return new Measurement(arm, plan, samples, window, tableReads, lostBytes, during);
    }
  }
}
