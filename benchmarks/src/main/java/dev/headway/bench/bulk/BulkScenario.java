package dev.headway.bench.bulk;

import static dev.headway.bench.report.Column.CPU;
import static dev.headway.bench.report.Column.DISK;
import static dev.headway.bench.report.Column.ERRORS;
import static dev.headway.bench.report.Column.MEAN;
import static dev.headway.bench.report.Column.P50;
import static dev.headway.bench.report.Column.P95;
import static dev.headway.bench.report.Column.SEEKS;

import dev.headway.bench.Background;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Digest;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The scenario {@code bulk}: many HDFS streams on one disk, and small readers beside them. */
public final class BulkScenario extends Scenario<BulkArm> {
  private static final Column SPEED = new Column("bulk", "MB/s", "bulk_mb_s", 1);
  private static final Column WAIT = new Column("wait", "s", "longest_wait_s", 2);
  private static final Duration READERS_WARM_UP = Duration.ofSeconds(8);

  /** It has no options of its own. */
  public BulkScenario() {
    super("bulk", "12 HDFS readers and 4 writers: speed, seeks and the longest wait.", BulkArm.ALL);
  }

  @Override
  public Layout layout() {
    Layout layout =
        new Layout(SPEED, SEEKS, WAIT)
            .table(
                "Streams",
                "Bulk counts the streams' bytes that reached the drive, and read and write are its"
                    + " parts. Readers got is what their clients received, so the page cache did"
                    + " not serve them if it is near read. A wait is the longest that any stream's"
                    + " call made no progress. Seeks are jumps of a track or more between commands,"
                    + " which a drive's cache may reorder; the model counts those of its arms.",
                SPEED,
                new Column("read", "", "bulk_read_mb_s", 1),
                new Column("write", "", "bulk_write_mb_s", 1),
                new Column("readers got", "", "client_read_mb_s", 1),
                WAIT,
                SEEKS,
                new Column("model's seeks", "", "modelled_drive.seeks", 0),
                new Column("readahead", "KiB", "readahead_kib", 0),
                DISK,
                CPU)
            .table(
                "Small readers",
                "The reads carry no priority. Latency counts from each one's intended start. The"
                    + " last two columns are what one read asked of the drive.",
                arms -> ArmResult.parts(arms, "", SmallReaders.KEYS),
                new Column("count", "", "count", 0),
                ERRORS,
                MEAN,
                P50,
                P95,
                new Column("cmds/read", "", "disk_commands_per_read", 2),
                new Column("KiB/read", "", "disk_kib_per_read", 0))
            .compare("headway", "one-stream", SPEED)
            .compare("headway", "stock", SPEED, WAIT)
            .compare("headway-busy", "stock-busy", SPEED, WAIT);
    for (String beside : List.of("-beside-2", "-beside-16")) {
      for (String key : SmallReaders.KEYS) {
        Column mean = new Column(key + " mean", "ms", key + ".mean_ms", 1);
        layout.compare("headway" + beside, "stock" + beside, mean, P95.in(key));
      }
    }
    return layout;
  }

  @Override
  protected List<Digest> digests() {
    String meaning = "The figures of the faster of " + String.join(" and ", BulkArm.STOCKS);
    return List.of(new Digest("stock", meaning, BulkArm.STOCKS, BulkScenario::faster));
  }

  static Map<String, Object> faster(List<ArmResult> arms) {
    return Collections.max(arms, Comparator.comparing(arm -> arm.figure(SPEED.path()).orElse(0)))
        .figures();
  }

  @Override
  protected Needs needs(BenchOptions options, List<BulkArm> arms) {
    return new Needs(arms.stream().anyMatch(BulkArm::smallReads) ? 7 : 4, 10);
  }

  @Override
  protected void prepare(Disks disks, Results results) {
    if (!disks.onlyDevice().canSetReadahead()) {
      results.note("Only root may set the readahead, so stock runs once, with the device's own.");
    }
    String loss = ". So the bulk speed includes any small readers', and only a model counts seeks.";
    DiskTrace.obstacle(disks.onlyDevice())
        .ifPresent(why -> results.note("The disk is not traced, as " + why + loss));
  }

  @Override
  protected void measure(BenchRun run, List<BulkArm> arms) throws IOException {
    boolean small = arms.stream().anyMatch(BulkArm::smallReads);
    ClusterOptions stock = small ? run.stock() : run.stock().hdfsOnly();
    LocalCluster cluster = run.keep(run.start(stock));
    Dataset data = small ? SmallReaders.DATA : new Dataset(0, List.of(BulkArm.INPUTS));
    BlockFiles table = data.load(run, cluster);
    BlockFiles inputs = BlockFiles.of(cluster, BulkArm.FOLDER, run.disks());
    run.results().fact("data_span_percent", Spacers.spanPercent(inputs));
    List<BulkArm> able =
        run.disks().onlyDevice().canSetReadahead()
            ? arms
            : arms.stream().map(BulkArm::withReadaheadAsItIs).distinct().toList();
    run.each(able, cluster, stock, new ArmRun(run, cluster, table, inputs)::measure);
  }

  /** It has no spin-wait hint, on which a hypervisor would give the core away. */
  private static long spin() {
    long turns = 0;
    while (!Thread.currentThread().isInterrupted()) {
      turns++;
    }
    return turns;
  }

  private record ArmRun(BenchRun run, LocalCluster cluster, BlockFiles table, BlockFiles inputs) {
    void measure(BulkArm arm, Findings found) throws IOException {
      BlockDevice device = run.disks().onlyDevice();
      boolean traced = DiskTrace.obstacle(device).isEmpty();
      if (arm.readaheadKib() != BulkArm.AS_IT_IS) {
        run.keep(device.useReadahead(arm.readaheadKib()));
      }
      Duration duration = arm.duration(run.quick());
      SmallReaders small =
          arm.smallReads() ? new SmallReaders(run, cluster, table, duration) : null;
      run.disks().sync();
      inputs.evict();
      if (arm.beside() == BulkArm.Beside.BUSY_CORES) {
        int cores = Runtime.getRuntime().availableProcessors();
        for (int core = 0; core < cores; core++) {
          run.keep(new Background<>("busy loop", BulkScenario::spin));
        }
        found.put("busy_loops", cores);
      }
      BulkLoad bulk =
          arm.writers() > 0
              ? BulkLoad.steady(run, cluster, arm.streams(), found)
              : BulkLoad.warm(run, cluster, arm.streams(), READERS_WARM_UP);
      run.say("  measuring for " + duration.toSeconds() + " s");
      DiskTrace trace = traced ? run.keep(DiskTrace.start(device)) : null;
      Window start = Window.now(cluster, run.disks());
      if (small == null) {
        bulk.runFor(duration);
      } else {
        small.readBeside(bulk);
      }
      Window window = Window.now(cluster, run.disks()).since(start);
      List<DiskTrace.Command> commands = trace == null ? List.of() : trace.stop();
      new Measurement(
              arm, window, commands, bulk.finish(), small == null ? List.of() : small.outcomes())
          .describe(found);
      found.put("readahead_kib", device.readaheadKib());
    }
  }
}
