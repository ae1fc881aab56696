package dev.headway.bench.priority;

import dev.headway.bench.Background;
import dev.headway.bench.Counters;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.MemoryGroup;
import dev.headway.bench.load.PatternFile;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/** Something beside the bulk load that makes the kernel or the drive write pages out. */
public enum Disturbance {
  NONE(""),
  HSYNC("; a writer calls hsync ten times a second"),
  SYNC("; the filesystem is synced every 10 s"),
  PRESSURE("; the DataNode is short of memory");

  private static final Duration HSYNC_PERIOD = Duration.ofMillis(100);
  private static final Duration SYNC_PERIOD = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(5);
  private static final int RECORD_BYTES = 4 << 10;
  private static final long MEMORY_BYTES = 384L << 20;
  private static final double MOST = 0.8;
  private static final String FOLDER = "/priority/synced";

  private static final String HSYNCS = "hsyncs";
  private static final String SYNCS = "syncs";
  private static final String LIMIT_HITS = "memory_limit_hits";
  private static final String DIRTY_PAGES = "dirty_pages_met_by_reclaim";

  /** What it adds to an arm's line in the report. */
  final String meaning;

  Disturbance(String meaning) {
    this.meaning = meaning;
  }

  /** Starts it for the rest of the arm. The result gives its counts so far. */
  IOSupplier<Counters> start(BenchRun run, LocalCluster cluster) throws IOException {
    return switch (this) {
      case NONE -> () -> Counters.NONE;
      case HSYNC -> paced(run, HSYNCS, HSYNC_PERIOD, syncedWriter(run, cluster));
      case SYNC -> paced(run, SYNCS, SYNC_PERIOD, run.disks()::sync);
      case PRESSURE -> confine(run, cluster);
    };
  }

  /** Adds what it counted in this time, and checks that it took place. */
  void describe(Counters counts, double seconds, Findings found) {
    counts.values().forEach(found::put);
    switch (this) {
      case NONE -> {}
      case HSYNC -> {
        found.put("hsyncs_per_s", counts.get(HSYNCS) / seconds);
        checkPace(counts, HSYNCS, HSYNC_PERIOD, seconds, found);
      }
      case SYNC -> checkPace(counts, SYNCS, SYNC_PERIOD, seconds, found);
      case PRESSURE -> {
        found.require(counts.get(LIMIT_HITS) > 0, "the DataNode never reached its memory limit");
        // A scheduler that keeps few pages dirty may rightly leave reclaim none to meet.
        found.expect(counts.get(DIRTY_PAGES) > 0, "reclaim met no dirty page");
      }
    }
  }

  private static void checkPace(
      Counters counts, String key, Duration period, double seconds, Findings found) {
    long done = counts.get(key);
    long due = (long) (seconds * 1e9 / period.toNanos());
    found.require(done > 0, "none of the " + key + " ended");
    found.expect(
        done == 0 || done >= MOST * due, "only " + done + " of " + due + " " + key + " ended");
  }

  /** A step that comes late is made up for, so that a slow one does not lighten the load. */
  private static IOSupplier<Counters> paced(
      BenchRun run, String key, Duration period, Closeable step) {
    AtomicLong done = new AtomicLong();
    long startNanos = System.nanoTime();
    Closeable stepIfDue =
        () -> {
          if (System.nanoTime() - startNanos >= done.get() * period.toNanos()) {
            step.close();
            done.incrementAndGet();
          }
        };
    run.keep(Background.repeat(key, POLL, stepIfDue));
    return () -> new Counters(Map.of(key, done.get()));
  }

  private static Closeable syncedWriter(BenchRun run, LocalCluster cluster) throws IOException {
    run.keep(() -> BlockFiles.delete(cluster, FOLDER, run.disks()));
    FSDataOutputStream out =
        run.keep(run.keep(cluster.newFileSystem()).create(new Path(FOLDER, "log")));
    byte[] record = new byte[RECORD_BYTES];
    return () -> {
      PatternFile.fill(out.getPos(), record, record.length);
      out.write(record);
      out.hsync();
    };
  }

  private static IOSupplier<Counters> confine(BenchRun run, LocalCluster cluster)
      throws IOException {
    MemoryGroup group = run.keep(new MemoryGroup(MEMORY_BYTES));
    group.add(cluster.dataNodePid());
    return () ->
        new Counters(
            Map.of(LIMIT_HITS, group.limitHits(), DIRTY_PAGES, Machine.dirtyPagesMetByReclaim()));
  }
}
