package dev.headway.bench.hybrid;

import static dev.headway.bench.report.Column.MEAN;

import dev.headway.bench.Counters;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.Arm.Plain;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.LinuxFile;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import dev.headway.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The scenario {@code hybrid}: small and synced writes beside bulk streams, with an SSD to hand.
 */
public final class HybridScenario extends Scenario<Arm> {
  private static final Departures HSYNC =
      new Departures().add("the scenario is about synced writes", true, "hbase.wal.hsync");
  private static final String PLACEMENT = Settings.PLACEMENT.key();
  private static final List<Arm> ARMS =
      List.of(
          new Plain("stock", "Stock, which leaves the SSD unused", false, Map.of()),
          new Plain(
              "wal-on-ssd",
              "Stock, with HBase's own storage policy for its log",
              false,
              Map.of("hbase.wal.storage.policy", "ALL_SSD")),
          new Plain("bid", "Headway with placement off", true, Map.of(PLACEMENT, "false")),
          new Plain("hybrid", "Headway with placement on", true, Map.of(PLACEMENT, "true")));

  /** It has no options of its own. */
  public HybridScenario() {
    super("hybrid", "A fixed mix of bulk streams, small files, synced logs and HBase puts.", ARMS);
  }

  @Override
  public Layout layout() {
    Column time = new Column("time", "s", "seconds", 1);
    Column busy = new Column("HDD busy", "s", "hdd_seconds", 1);
    Column ssd = new Column("SSD", "%", "ssd_percent", 2);
    return new Layout(time, busy, ssd)
        .table(
            "The work",
            "Every arm does the same work, which ends when all of it is on the disks. SSD % is of"
                + " the bytes written to HDFS's blocks.",
            time,
            busy,
            new Column("SSD", "MB", "ssd_bytes", 1, 1e-6),
            ssd,
            Column.ERRORS,
            Column.CPU)
        .table(
            "Small writers",
            "Latency counts from an operation's own start: a small file from create to close, a log"
                + " record's hsync, or a put. The first two columns are over all three.",
            MEAN,
            Column.P95,
            new Column("file mean", "ms", "files.mean_ms", 1),
            new Column("log mean", "ms", "logs.mean_ms", 1),
            new Column("put mean", "ms", "puts.mean_ms", 1))
        .compare("hybrid", "bid", busy, time)
        .compare("hybrid", "wal-on-ssd", busy, time)
        .compare("hybrid", "stock", busy, time);
  }

  @Override
  protected Needs needs(BenchOptions options, List<Arm> arms) throws IOException {
    Path ssd = ssdFolder(options);
    Disks.checkSsdFolder(ssd);
    for (Path hdd : options.hdds()) {
      if (Files.getFileStore(hdd).equals(Files.getFileStore(ssd))) {
        throw new IllegalArgumentException(
            ssd + " is on the hard disk's filesystem: give --ssd a folder on another device");
      }
    }
    return new Needs(7, 6, true, 1, List.of());
  }

  @Override
  protected void measure(BenchRun run, List<Arm> arms) throws IOException {
    Results results = run.results();
    Path ssd = ssdFolder(run.options());
    results.fact("ssd", ssd + " on " + Files.getFileStore(ssd).name());
    if (run.options().ssd() == null) {
      results.note("With no --ssd, a folder on this machine's own disk stands for the SSD: " + ssd);
    }
    run.each(arms, (arm, found) -> measure(run, arm, found));
  }

  /** The cluster is new, so that no profile or storage policy is left from the last arm. */
  private static void measure(BenchRun run, Arm arm, Findings found) throws IOException {
    Mix mix = run.quick() ? Mix.QUICK : Mix.FULL;
    Disks disks = run.disks();
    Path ssd = run.keep(new ScratchFolder(ssdFolder(run.options()))).path();
    ClusterOptions stock = run.fresh(run.stock(HSYNC)).withSsd(ssd);
    LocalCluster cluster = run.keep(run.start(arm.on(stock)));
    Load load = new Load(run, mix, cluster);
    load.prepare();
    disks.sync();
    BlockFiles.of(cluster, Mix.INPUTS, disks).evict();

    run.say("  measuring");
    Counters before = usage(disks, ssd);
    Window start = Window.now(cluster, disks);
    load.run();
    disks.sync();
    LinuxFile.syncFilesystem(ssd);
    Window window = Window.now(cluster, disks).since(start);
    Counters used = usage(disks, ssd).since(before);

    found.add(window);
    long modelNanos = window.model().getOrZero("busy_ns");
    found.put("hdd_seconds", modelNanos > 0 ? modelNanos / 1e9 : used.get("busy_ms") / 1e3);
    long writtenBytes = used.get("ssd_bytes") + used.get("hdd_bytes");
    // What has been moved away wore the SSD too.
    long ssdBytes = Math.max(used.get("ssd_bytes"), window.agent().getOrZero("SsdBytes"));
    found.put("ssd_bytes", ssdBytes);
    found.put("written_bytes", writtenBytes);
    found.put("ssd_percent", 100.0 * ssdBytes / Math.max(1, writtenBytes));
    load.checkAndDescribe(found);
    long inputBytes = mix.inputs().stream().mapToLong(PatternFile::bytes).sum();
    found.require(
        window.device().get("read_bytes") >= inputBytes,
        "not all of the readers' input came from the hard disk");
    found.require(
        List.of("wal-on-ssd", "hybrid").contains(arm.name()) == (ssdBytes > 0),
        ssdBytes + " bytes went to the SSD. Is its filesystem nearly full?");
    found.expect(
        window.agent().getOrZero("ColdMoves") == 0,
        "the SSD's filesystem is past the high-water mark, so blocks moved back");
  }

  private static Path ssdFolder(BenchOptions options) {
    return Objects.requireNonNullElse(options.ssd(), Path.of(System.getProperty("java.io.tmpdir")));
  }

  private static Counters usage(Disks disks, Path ssd) throws IOException {
    long busyMillis = 0;
    for (BlockDevice device : disks.devices()) {
      busyMillis += device.busyMillis();
    }
    long hddBytes = disks.volumes().stream().mapToLong(v -> blockBytes(v.toFile())).sum();
    long ssdBytes = blockBytes(ssd.toFile());
    return new Counters(
        Map.of("busy_ms", busyMillis, "hdd_bytes", hddBytes, "ssd_bytes", ssdBytes));
  }

  /** Without checksums. A file that goes away meanwhile counts as empty. */
  private static long blockBytes(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.getName().matches("blk_\\d+") ? file.length() : 0;
    }
    return Stream.of(children).mapToLong(HybridScenario::blockBytes).sum();
  }
}
