package dev.headway.bench.ingest;

import com.google.common.io.Closer;
import dev.headway.bench.OldRun;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Runs one arm on a new table, in a cluster that already has its settings. */
record ArmRun(OldRun run, LocalCluster cluster, Duration time) {
  /** A thirty-second of HBase's own, so that a minute has the flushes of half an hour. */
  static final long FLUSH_BYTES = 4L << 20;

  private static final String NEVER_SPLIT =
      "org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy";
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Duration GRACE = Duration.ofMinutes(3);
  private static final Duration TICK = Duration.ofMillis(400);

  ArmResult measure(Arm arm) throws IOException {
    try (Closer closer = Closer.create()) {
      Connection hbase =
          closer.register(ConnectionFactory.createConnection(cluster.configuration()));
      Admin admin = closer.register(hbase.getAdmin());
      run.progress().say("  warming up the JVMs");
      TableName scratch = create(admin, arm.name() + "-warm-up");
      try (Puts warmUp = new Puts(cluster.configuration(), scratch)) {
        putFor(WARM_UP, warmUp, admin, scratch);
      }
      admin.disableTable(scratch);
      TableName table = create(admin, arm.name());
      Puts puts = closer.register(new Puts(cluster.configuration(), table));
      run.disks().sync();
      List<String> notes = new ArrayList<>();
      BulkLoad bulk = null;
      if (arm.bulk()) {
        run.progress().say("  starting the bulk load, and waiting until dirty pages are steady");
        bulk = closer.register(new BulkLoad(run, cluster, arm.name(), BulkMix.streams()));
        if (!bulk.awaitSteady()) {
          notes.add("dirty pages were still growing when the measurement began");
        }
      }
      run.progress().say("  measuring for " + time.toSeconds() + " s");
      Window start = Window.now(cluster, run.disks());
      IntSummaryStatistics storeFiles = putFor(time, puts, admin, table);
      Window window = Window.now(cluster, run.disks()).since(start);
      if (bulk != null) {
        bulk.finish();
      }
      puts.check();
      // Or its compactions would go on into the next arm.
      admin.disableTable(table);
      notes.addAll(window.noise());
      return ArmResult.checked(
          arm.name(),
          arm.meaning(),
          figures(puts, storeFiles, window),
          unmetClaims(arm, puts, window),
          notes);
    }
  }

  private static TableName create(Admin admin, String name) throws IOException {
    TableName table = TableName.valueOf(name);
    admin.createTable(
        TableDescriptorBuilder.newBuilder(table)
            // A flush asks for no compaction while the policy wants a split, even a forbidden one.
            .setRegionSplitPolicyClassName(NEVER_SPLIT)
            .setMemStoreFlushSize(FLUSH_BYTES)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Rows.FAMILY))
            .build());
    return table;
  }

  /** Returns the counts of the store's files that it saw meanwhile. */
  private IntSummaryStatistics putFor(Duration length, Puts puts, Admin admin, TableName table)
      throws IOException {
    ServerName server = admin.getRegionServers().iterator().next();
    IntSummaryStatistics storeFiles = new IntSummaryStatistics();
    puts.start(length);
    Wait.until(
        "the last puts to end",
        length.plus(GRACE),
        () -> {
          Wait.pause(TICK);
          cluster.checkAlive();
          for (RegionMetrics region : admin.getRegionMetrics(server, table)) {
            storeFiles.accept(region.getStoreFileCount());
          }
          return puts.finished();
        });
    return storeFiles;
  }

  private Map<String, Object> figures(Puts puts, IntSummaryStatistics storeFiles, Window window) {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("blocked_s", puts.blocking.seconds());
    figures.put("too_busy", puts.blocking.refusals());
    figures.put("target_per_s", Puts.ROWS_PER_SECOND);
    figures.put("achieved_per_s", (double) puts.acknowledgedRows() / time.toSeconds());
    figures.put("errors", puts.failures.size());
    if (puts.acknowledgedRows() > 0) {
      puts.samples().describe(figures);
    }
    figures.put("mean_store_files", storeFiles.getAverage());
    figures.put("max_store_files", storeFiles.getMax());
    figures.put("disk_read_mb_s", window.device().get("read_bytes") / 1e6 / window.seconds());
    figures.put("disk_write_mb_s", window.device().get("written_bytes") / 1e6 / window.seconds());
    window.describe(figures);
    return figures;
  }

  private static List<String> unmetClaims(Arm arm, Puts puts, Window window) {
    List<String> unmet = new ArrayList<>();
    puts.failures.stream().limit(1).forEach(first -> unmet.add("a put failed: " + first));
    if (arm.agent()) {
      window.agentTrouble().ifPresent(unmet::add);
      for (String counter : List.of("FlushWrites", "LowWrites", "TurnReadBytes")) {
        if (window.agent().getOrZero(counter) == 0) {
          unmet.add(counter + " did not grow");
        }
      }
    }
    return unmet;
  }
}
