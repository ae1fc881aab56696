package dev.headway.bench.priority;

import dev.headway.bench.BenchRun;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Compilers;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** Runs one arm on a cluster that already has its settings: warms up, measures and cleans up. */
record ArmRun(BenchRun bench, LocalCluster cluster, BlockFiles table) {
  static final String IOPRIO_SCHEDULER = "mq-deadline";

  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(20);
  private static final Duration LONGEST_BULK_ALONE = Duration.ofSeconds(100);
  private static final Duration GRACE = Duration.ofMinutes(3);

  ArmResult run(Arm arm, Plan plan) throws IOException {
    List<String> notes = new ArrayList<>();
    try (Closer closer = Closer.create()) {
      if (arm.setup() == Arm.Setup.IOPRIO) {
        for (BlockDevice device : bench.disks().devices()) {
          closer.register(device.use(IOPRIO_SCHEDULER));
        }
      }
      if (arm.readsFromCache()) {
        table.hold(closer);
      } else {
        table.evict();
      }
      YcsbClient ycsb = null;
      if (arm.hasClient()) {
        bench.progress().say("  warming up the JVMs");
        ycsb = closer.register(startYcsb(arm, plan));
        ycsb.awaitReady();
      }
      bench.disks().sync();
      BulkLoad bulk = null;
      if (arm.hasBulk()) {
        bench.progress().say("  starting the bulk load, and waiting until dirty pages are steady");
        bulk = closer.register(new BulkLoad(bench, cluster, arm.name(), Data.streams()));
        if (!bulk.awaitSteady()) {
          notes.add("dirty pages were still growing when the measurement began");
        }
      }
      if (arm.readsFromCache()) {
        bench.progress().say("  waiting until the JIT compilers are quiet");
        if (!Compilers.awaitQuiet()) {
          notes.add("the JIT compilers were still busy when the measurement began");
        }
        // Memory compaction can unlock the pages that it moves, and the warm-up is long.
        table.hold(closer);
      }
      Measurement measurement = measure(arm, plan, ycsb, bulk);
      if (bulk != null) {
        bulk.finish();
      }
      return measurement.result(notes);
    }
  }

  private YcsbClient startYcsb(Arm arm, Plan plan) throws IOException {
    return new YcsbClient(
        cluster,
        plan,
        plan.kind() == Plan.Kind.PUTS ? Dataset.PUTS_TABLE : Dataset.TABLE,
        arm.high(),
        bench.out().claim("samples/" + arm.name() + ".csv"),
        bench.out().claim(ycsbLog(arm)));
  }

  private static String ycsbLog(Arm arm) {
    return "logs/" + arm.name() + "-ycsb.log";
  }

  private Measurement measure(
      Arm arm, Plan plan, @Nullable YcsbClient ycsb, @Nullable BulkLoad bulk) throws IOException {
    Duration planned = plan.duration();
    if (ycsb == null && planned.compareTo(LONGEST_BULK_ALONE) > 0) {
      planned = LONGEST_BULK_ALONE;
    }
    bench.progress().say("  measuring for " + planned.toSeconds() + " s");
    if (arm.readsFromDisk()) {
      table.evict();
    }
    Window start = Window.now(cluster, bench.disks());
    if (ycsb != null) {
      ycsb.go();
    }
    Cached tableReads = Cached.NONE;
    Duration nextLine = PROGRESS_EVERY;
    for (boolean finished = false; !finished; ) {
      Wait.pause(TICK);
      Duration elapsed = Duration.ofNanos(System.nanoTime() - start.nanos());
      finished = ycsb == null ? elapsed.compareTo(planned) >= 0 : ycsb.finished();
      if (arm.readsFromDisk()) {
        tableReads = tableReads.plus(table.countAndEvict());
      }
      cluster.checkAlive();
      if (bulk != null) {
        bulk.checkAlive();
      }
      if (elapsed.compareTo(planned.plus(GRACE)) > 0) {
        throw new IOException("YCSB is stuck: see " + bench.out().path().resolve(ycsbLog(arm)));
      }
      if (elapsed.compareTo(nextLine) >= 0 && !finished) {
        bench.progress().say("  " + nextLine.toSeconds() + " of " + planned.toSeconds() + " s");
        nextLine = nextLine.plus(PROGRESS_EVERY);
      }
    }
    Window window = Window.now(cluster, bench.disks()).since(start);
    Samples samples = ycsb == null ? new Samples(List.of(), 0, 0) : ycsb.samples();
    long lostBytes = arm.readsFromCache() ? table.uncachedBytes() : 0;
    return new Measurement(arm, plan, samples, window, tableReads, lostBytes);
  }
}
