package dev.headway.bench.priority;

import dev.headway.bench.Counters;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Compilers;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.priority.PriorityArm.Setup;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A cluster with the table and the bulk load's files, on which arms are measured. */
public record ArmRun(BenchRun run, LocalCluster cluster, BlockFiles table) {
  /** What the data and the daemons take. */
  public static final Needs NEEDS = new Needs(7, 10);

  static final String IOPRIO_SCHEDULER = "mq-deadline";

  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration GRACE = Duration.ofMinutes(3);

  /** Loads the data. */
  public static ArmRun load(BenchRun run, LocalCluster cluster) throws IOException {
    BlockFiles table = BulkMix.TABLE_AND_FILES.load(run, cluster);
    run.results().fact("table_rows", BulkMix.TABLE_AND_FILES.rows());
    run.results().fact("bulk_readers", BulkMix.READERS);
    run.results().fact("bulk_writers", BulkMix.WRITERS);
    run.results().fact("table_span_percent", Spacers.spanPercent(table));
    return new ArmRun(run, cluster, table);
  }

  /** Runs an arm's load on the daemons as they are, and returns its operations. */
  public Samples measure(PriorityArm arm, Findings found) throws IOException {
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
          run.keep(new YcsbClient(cluster, plan.traffic(), cached, name, arm.high(), samples, log));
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
    Measurement seen = watch(arm, plan, ycsb, bulk, disturbed);
    seen.describe(found);
    if (bulk != null) {
      bulk.finish();
    }
    return seen.samples();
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
