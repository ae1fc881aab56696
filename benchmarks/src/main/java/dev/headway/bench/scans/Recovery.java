package dev.headway.bench.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.bench.Background;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.ycsb.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;

/** Kills a RegionServer whose log holds edits, starts another, and times the tables' return. */
record Recovery(BenchRun run, LocalCluster cluster, Connection connection) {
  static final List<PatternFile> INPUTS =
      PatternFile.numbered("/bulk/input", Row.RECOVERY.threads, 96L << 20);

  /** A little less than would start a flush. */
  private static final int ROWS = 100_000;

  private static final TableName TABLE = TableName.valueOf(Dataset.PUTS_TABLE);

  void measure(boolean besideBulk, Findings found) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.disableTable(TABLE);
      admin.truncateTable(TABLE, false);
      fillLog();
      run.disks().sync();
      BlockFiles.of(cluster, "/hbase", run.disks()).evict();
      List<Stream> readers =
          INPUTS.stream()
              .map(
                  file ->
                      new Stream(Stream.Kind.READER, "job" + INPUTS.indexOf(file), List.of(file)))
              .toList();
      BulkLoad bulk =
          besideBulk ? BulkLoad.warm(run, cluster, readers, Duration.ofSeconds(3)) : null;
      Collection<ServerName> former = admin.getRegionServers();
      Window start = Window.now(cluster, run.disks());
      try (var noticed = new Background<>("the Master", () -> timeOfChange(admin, former))) {
        cluster.crashRegionServer();
        long backNanos = System.nanoTime();
        found.put("back_s", (backNanos - noticed.result()) / 1e9);
        found.put("since_kill_s", (backNanos - start.startNanos()) / 1e9);
      }
      found.add(Window.now(cluster, run.disks()).since(start));
      if (bulk != null) {
        bulk.finish();
      }
    }
    Reads reads = new Reads(connection, Dataset.PUTS_TABLE, false, false);
    for (int row = ROWS - 1; row >= 0; row -= ROWS / 100) {
      reads.get(row);
    }
  }

  private void fillLog() throws IOException {
    try (BufferedMutator puts = connection.getBufferedMutator(TABLE)) {
      for (int row = 0; row < ROWS; row++) {
        String key = Rows.key(row);
        puts.mutate(
            new Put(toBytes(key))
                .addColumn(toBytes(Rows.FAMILY), toBytes(Rows.FIELD), Rows.value(key)));
      }
    }
  }

  /** The Master learns of the death when the new server reports, at the same address. */
  private static long timeOfChange(Admin admin, Collection<ServerName> former) throws IOException {
    Wait.until(
        "the Master to notice",
        Duration.ofMinutes(3),
        () -> !admin.getRegionServers().containsAll(former));
    return System.nanoTime();
  }
}
