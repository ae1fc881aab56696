package dev.headway.bench.ingest;

import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.Arm.Plain;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.ycsb.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** The scenario {@code ingest}: whether flushes and compactions keep up with puts beside bulk. */
public final class IngestScenario extends Scenario<Arm> {
  /** A thirty-second of HBase's own, so that a minute has the flushes of half an hour. */
  private static final long FLUSH_BYTES = 4L << 20;

  private static final String NEVER_SPLIT =
      "org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy";
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Arm IDLE = new Plain("idle", "Puts alone, stock", false, Map.of());
  private static final List<Arm> ARMS =
      List.of(
          IDLE,
          new Plain("stock", "Puts beside bulk, no agent", false, Map.of()),
          new Plain("headway", "Puts beside bulk, default settings", true, Map.of()));

  /** It has no options of its own. */
  public IngestScenario() {
    super("ingest", "HBase puts, with their flushes and compactions, beside bulk streams.", ARMS);
  }

  @Override
  public Layout layout() {
    Column blocked = new Column("blocked", "s", "blocked_s", 1);
    Column rate = new Column("rows/s", "", "achieved_per_s", 0);
    return new Layout(blocked, rate)
        .table(
            "Figures",
            "Blocked is the time in which some client waited after a RegionTooBusyException, and"
                + " too busy is their count. Latency is that of a batch, from its intended start."
                + " Files is the most that the store had: HBase holds flushes back above 16. MB/s"
                + " is all that reached the disk.",
            blocked,
            new Column("too busy", "", "too_busy", 0),
            rate,
            Column.ERRORS,
            Column.MEAN,
            Column.P99,
            new Column("files", "", "max_store_files", 0),
            new Column("read", "MB/s", "disk_read_mb_s", 0),
            new Column("write", "MB/s", "disk_write_mb_s", 0))
        .compare("headway", "stock", blocked, rate, Column.MEAN);
  }

  @Override
  protected Needs needs(BenchOptions options, List<Arm> arms) {
    // Every run's table stays: HBase would delete its files minutes later, in another arm.
    return new Needs(7, 9 + 3 * Objects.requireNonNullElse(options.repeats(), 1));
  }

  @Override
  protected void measure(BenchRun run, List<Arm> arms) throws IOException {
    run.results().fact("flush_bytes", FLUSH_BYTES);
    run.results()
        .departFromDefaults(
            Map.of(
                "hbase.hregion.memstore.flush.size=" + FLUSH_BYTES,
                "a minute has the flushes of half an hour",
                "hbase.regionserver.region.split.policy=" + NEVER_SPLIT,
                "the figures are those of one store",
                Puts.RETRIES + "=0",
                "the clients repeat a refused batch themselves, and count it"));
    LocalCluster cluster = run.keep(run.start(run.stock()));
    if (!arms.equals(List.of(IDLE))) {
      BulkMix.FILES.load(run, cluster);
    }
    run.each(arms, cluster, run.stock(), (arm, found) -> measure(run, cluster, arm, found));
  }

  private static void measure(BenchRun run, LocalCluster cluster, Arm arm, Findings found)
      throws IOException {
    run.say("  warming up the JVMs");
    try (Puts warmUp = new Puts(cluster, table(run.stem() + "-warm-up"))) {
      warmUp.runFor(WARM_UP);
      warmUp.retire();
    }
    Puts puts = run.keep(new Puts(cluster, table(run.stem())));
    run.disks().sync();
    BulkLoad bulk =
        arm.equals(IDLE) ? null : BulkLoad.steady(run, cluster, BulkMix.streams(), found);
    Duration time = Duration.ofMinutes(run.quick() ? 1 : 3);
    run.say("  measuring for " + time.toSeconds() + " s");
    Window window = Window.during(cluster, run.disks(), () -> puts.runFor(time));
    if (bulk != null) {
      bulk.finish();
    }
    puts.checkAndDescribe(found, time);
    puts.retire();
    found.put("disk_read_mb_s", window.device().get("read_bytes") / 1e6 / window.seconds());
    found.put("disk_write_mb_s", window.device().get("written_bytes") / 1e6 / window.seconds());
    found.add(window);
    for (String counter : List.of("FlushWrites", "LowWrites", "TurnReadBytes")) {
      found.require(
          !arm.agent() || window.agent().getOrZero(counter) > 0, counter + " did not grow");
    }
  }

  private static TableDescriptor table(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name))
        // A flush asks for no compaction while the policy wants a split, even a forbidden one.
        .setRegionSplitPolicyClassName(NEVER_SPLIT)
        .setMemStoreFlushSize(FLUSH_BYTES)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Rows.FAMILY))
        .build();
  }
}
