package dev.headway.bench.sync;

import dev.headway.bench.Counters;
import dev.headway.bench.DriveKind;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Samples;
import dev.headway.core.journal.WriteCycle;
import dev.headway.settings.JournalSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The scenario {@code sync}: HDFS writers that sync small records in bursts. */
public final class SyncScenario extends Scenario<SyncArm> {
  private static final int MOST_DRIVES = 4;
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final List<PatternFile> BULK_INPUTS =
      PatternFile.numbered("/bulk/input", 4, 128L << 20);

  private final @Nullable Path trace;
  private final int drives;
  private final List<String> traceNotes = new ArrayList<>();
  private Schedule schedule = new Schedule(List.of());

  /** A trace's writes take the place of the bursts. It makes so many modelled hard disks. */
  public SyncScenario(@Nullable Path trace, int drives) {
    super("sync", "16 HDFS writers hsync small records in bursts.", SyncArm.ALL);
    if (drives < 1 || drives > MOST_DRIVES) {
      throw new IllegalArgumentException("--drives " + drives + ": give from 1 to " + MOST_DRIVES);
    }
    this.trace = trace;
    this.drives = drives;
  }

  @Override
  public Layout layout() {
    Column mean = new Column("mean", "ms", "mean_ms", 2);
    Column p99 = new Column("p99", "ms", "p99_ms", 2);
    Column ssd = new Column("SSD", "MB", "ssd_bytes", 1, 1e-6);
    Column right = new Column("right", "%", "prediction_accuracy", 1, 100);
    Layout layout =
        new Layout(mean, p99, ssd, right)
            .table(
                "Syncs",
                "A latency is that of a record's write and hsync. SSD is what the kernel wrote to"
                    + " it, and disk logs and padding are what the journal wrote to hard disks'"
                    + " logs. Right is the share of writes that were slow or not as predicted.",
                new Column("syncs", "", "syncs", 0),
                Column.ERRORS,
                mean,
                p99,
                new Column("p99.9", "ms", "p999_ms", 1),
                ssd,
                new Column("disk logs", "MB", "disk_log_bytes", 1, 1e-6),
                new Column("padding", "MB", "padding_bytes", 1, 1e-6),
                right)
            .table(
                "The predictor alone",
                "Each row has the writes of one true state, by what was predicted for them.",
                PredictorTrial::states,
                new Column("writes", "", "writes", 0),
                new Column("as fast", "%", "as_fast", 1, 100),
                new Column("as middle", "%", "as_middle", 1, 100),
                new Column("as slow", "%", "as_slow", 1, 100))
            .plots((arms, device) -> LatencyPlot.of("Latency of a sync", arms, device))
            .caveat(
                "The write buffer and the SSD's pauses are built from the paper whose method is"
                    + " measured, and so cannot confirm it. To measure drives of your own, add"
                    + " --hdd DIR and --ssd DIR.")
            .compare("ssd-log", "stock", mean);
    for (SyncArm arm : SyncArm.ALL.stream().filter(SyncArm::usesHardDiskLogs).toList()) {
      layout.compare(arm.name(), arm.bulk() ? "ssd-log-bulk" : "ssd-log", ssd, mean, p99);
    }
    return layout;
  }

  @Override
  protected Needs needs(BenchOptions options, List<SyncArm> arms) throws IOException {
    if (!options.hdds().isEmpty() && (drives > 1 || options.ssd() == null)) {
      throw new IllegalArgumentException(
          "with --hdd, this scenario needs --ssd DIR and no --drives: repeat --hdd for more disks");
    }
    if (options.drive() != null && options.drive() != DriveKind.SATA) {
      throw new IllegalArgumentException(
          "--drive %s: sync needs a sata disk with a write buffer in place of its cache, so leave --drive out"
              .formatted(options.drive()));
    }
    Duration length = Duration.ofSeconds(options.quick() ? 25 : 90);
    schedule =
        trace == null ? Schedule.bursts(length) : Schedule.of(trace, length, traceNotes::add);
    return new Needs(6, 30, true, drives, List.of("--write-buffer"));
  }

  @Override
  protected void prepare(Disks disks, Results results) {
    traceNotes.forEach(results::note);
    results.fact("load", trace == null ? "bursts" : trace.toString());
    results.fact("records", schedule.entries().size());
    results.fact("record_bytes", schedule.bytes());
    if (!disks.made()) {
      results.note("The drives are declared power-safe for this run, whether they are or not.");
    }
  }

  @Override
  protected void measure(BenchRun run, List<SyncArm> arms) throws IOException {
    Optional<WriteCycle> cycle = Calibration.ofDisks(run);
    Path ssd = arms.equals(List.of(SyncArm.PREDICTOR)) ? null : run.ssdOrModelled();
    run.each(
        arms,
        (arm, found) -> {
          if (!arm.equals(SyncArm.PREDICTOR)) {
            write(run, Objects.requireNonNull(ssd), arm, found);
          } else if (cycle.isPresent()) {
            new PredictorTrial(run.disks(), cycle.get()).run(run.quick() ? 8 : 40, found);
          } else {
            found.require(false, "the first disk has no write cycle to predict");
          }
        });
  }

  /** Each run has a new HDFS, so that none is at work on the disk beside the predictor. */
  private void write(BenchRun run, Path ssd, SyncArm arm, Findings found) throws IOException {
    LocalCluster cluster = run.keep(run.start(options(run, ssd, arm)));
    if (arm.bulk()) {
      new Dataset(0, List.of(BULK_INPUTS)).load(run, cluster);
    }
    // Stock waits for its disk so much longer than for Java that it needs little.
    int warmUpSeconds = !arm.agent() ? 2 : run.quick() ? 15 : 30;
    Path samples = run.file("samples", ".csv");
    Path records = schedule.write(run.out().claim("samples/schedule.csv"));
    List<String> arguments = SyncClient.arguments(warmUpSeconds, records, samples);
    Path log = run.file("logs", "-writers.log");
    Jvm writers = run.keep(cluster.startClient("the writers", arguments, log));
    run.say("  warming up for " + 2 * warmUpSeconds + " s");
    Wait.until("the writers to warm up", LIMIT, () -> writers.hasPrinted(SyncClient.READY));
    run.disks().sync();
    BulkLoad bulk = null;
    if (arm.bulk()) {
      List<Stream> streams = new ArrayList<>(List.of(Stream.writer()));
      BULK_INPUTS.forEach(input -> streams.add(Stream.reader(List.of(input))));
      bulk = BulkLoad.warm(run, cluster, streams, Duration.ofSeconds(3));
    }

    run.say("  measuring for " + schedule.span().toSeconds() + " s");
    List<BlockDevice> ssdDevice = List.of(BlockDevice.under(ssd));
    Window start = Window.now(cluster, run.disks());
    Counters before = BlockDevice.completed(ssdDevice);
    writers.endInput();
    writers.awaitSuccess(schedule.span().plus(LIMIT));
    found.put("ssd_bytes", BlockDevice.completed(ssdDevice).since(before).get("written_bytes"));
    Window window = Window.now(cluster, run.disks()).since(start);
    if (bulk != null) {
      bulk.finish();
    }
    SyncClient.readBack(run.keep(cluster.newFileSystem()));
    int planned = schedule.entries().size();
    arm.describe(found, planned, Samples.parse(Files.readAllLines(samples)), window);
  }

  /** As in the paper, no log's write is followed by a flush: not the SSD's either. */
  private static ClusterOptions options(BenchRun run, Path ssd, SyncArm arm) throws IOException {
    ClusterOptions stock = run.fresh(run.stock()).hdfsOnly();
    if (!arm.agent()) {
      return stock;
    }
    Path journal = run.keep(new ScratchFolder(ssd)).path();
    return arm.on(
        stock
            .withSettings(Map.of(JournalSettings.DISK_BYTES.key(), "256MiB"))
            .withSettings(Map.of(JournalSettings.POWER_SAFE.key() + "." + journal, "true"))
            .withSettings(run.options().settings())
            .withSettings(Map.of(JournalSettings.FOLDER.key(), journal.toString())));
  }
}
