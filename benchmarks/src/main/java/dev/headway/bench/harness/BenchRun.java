package dev.headway.bench.harness;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Medians;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** One call of a scenario: its disks, its output folder, and its arms' runs so far. */
public final class BenchRun {
  private final List<Digest> digests;
  private final BenchOptions options;
  private final Progress progress;
  private final Disks disks;
  private final OutputFolder out;
  private final Results results;
  private final int repeats;
  private final Map<String, List<ArmResult>> runs = new HashMap<>();
  private Closer closer = Closer.create();
  private int repeat = 1;
  private String stem = "setup";

  private BenchRun(
      Scenario<?> scenario,
      BenchOptions options,
      Progress progress,
      Disks disks,
      OutputFolder out,
      Results results) {
    this.digests = scenario.digests();
    this.repeats =
        Objects.requireNonNullElse(options.repeats(), scenario.usualRepeats(options.quick()));
    this.options = options;
    this.progress = progress;
    this.disks = disks;
    this.out = out;
    this.results = results;
  }

  /** Takes the output folder and does the work. A failure keeps what was done. */
  public static void perform(
      Scenario<?> scenario,
      BenchOptions options,
      Progress progress,
      Disks disks,
      Results results,
      IOConsumer<BenchRun> work)
      throws IOException {
    try (OutputFolder out = OutputFolder.open(options.out())) {
      BenchRun run = new BenchRun(scenario, options, progress, disks, out, results);
      out.keepIfFails(results, () -> run.scoped(() -> work.accept(run)));
    }
  }

  /** Runs each arm after a restart of the DataNode, so that none profits from an earlier one. */
  public <A extends Arm> void each(
      List<A> arms, LocalCluster cluster, ClusterOptions stock, IOBiConsumer<A, Findings> trial)
      throws IOException {
    each(
        arms,
        (arm, found) -> {
          cluster.restart(arm.on(stock));
          trial.accept(arm, found);
        });
  }

  /** Runs each arm, for a scenario that starts or changes the cluster itself. */
  public <A extends Arm> void each(List<A> arms, IOBiConsumer<A, Findings> trial)
      throws IOException {
    rounds(
        arms,
        order -> {
          for (A arm : order) {
            String place = order.indexOf(arm) + 1 + " of " + order.size();
            say("Arm " + place + ", " + arm.name() + ": " + arm.meaning());
            stem = repeats == 1 ? arm.name() : arm.name() + "-" + repeat;
            Findings found = new Findings(arm);
            scoped(() -> trial.accept(arm, found));
            add(found.result());
          }
        });
  }

  /**
   * Runs a round for each repeat. Stock arms come first, and every second round goes backwards, so
   * that a drift in the machine's speed falls on all arms alike. A round gives each arm's result to
   * {@link #add}.
   */
  public <A extends Arm> void rounds(List<A> arms, IOConsumer<List<A>> round) throws IOException {
    List<A> order = new ArrayList<>(arms);
    order.sort(Comparator.comparing(Arm::agent));
    for (repeat = 1; repeat <= repeats; repeat++) {
      if (repeats > 1) {
        say("Repeat " + repeat + " of " + repeats);
      }
      scoped(() -> round.accept(List.copyOf(order)));
      Collections.reverse(order);
    }
  }

  private void scoped(IORunnable work) throws IOException {
    Closer outer = closer;
    try (Closer own = Closer.create()) {
      closer = own;
      work.run();
    } finally {
      closer = outer;
    }
  }

  /** Saves a finished run with the arm's earlier ones, and says how it went. */
  public void add(ArmResult run) throws IOException {
    List<ArmResult> own = runs.computeIfAbsent(run.name(), name -> new ArrayList<>());
    own.add(run);
    results.add(Medians.of(own));
    digests.forEach(digest -> digest.of(results.arms()).ifPresent(results::add));
    out.save(results);
    say("  " + TextReport.summary(run, results));
    run.notes().forEach(note -> say("  note: " + note));
  }

  /** Stock HDFS and HBase on the disks, with the user's settings. */
  public ClusterOptions stock() {
    return ClusterOptions.on(disks.volumes())
        .withSettings(disks.settings())
        .withSettings(options.settings());
  }

  /** The same with a scenario's own settings, which the report lists unless the user's win. */
  public ClusterOptions stock(Departures own) {
    ClusterOptions all = stock().withSettings(own.settings()).withSettings(options.settings());
    results.departFromDefaults(own.kept(all.settings()));
    return all;
  }

  /** Such a stock cluster on new, empty volumes, which are {@linkplain #keep kept}. */
  public ClusterOptions fresh(ClusterOptions stock) throws IOException {
    List<Path> volumes = new ArrayList<>();
    for (Path volume : disks.volumes()) {
      volumes.add(keep(new ScratchFolder(volume)).path());
    }
    return ClusterOptions.on(volumes).withSettings(stock.settings());
  }

  /** Starts a cluster that logs into the output folder. The caller closes or {@link #keep}s it. */
  public LocalCluster start(ClusterOptions options) throws IOException {
    return start(options, "logs");
  }

  /** The same for one of several clusters that run at once, each with a folder for its logs. */
  public LocalCluster start(ClusterOptions options, String logs) throws IOException {
    for (Daemon daemon : Daemon.values()) {
      out.claim(logs + "/" + daemon.logName());
    }
    say(
        "Starting "
            + (options.hbase() ? "HDFS and HBase" : "HDFS")
            + " on "
            + results.deviceLabel());
    LocalCluster cluster = LocalCluster.start(options, out.path().resolve(logs));
    results.departFromDefaults(cluster.departures());
    return cluster;
  }

  /** Adds a cluster's node with this number, from 2. The caller closes or {@link #keep}s it. */
  public LocalCluster addNode(LocalCluster cluster, int number, ClusterOptions options)
      throws IOException {
    Path log = out.claim("logs/node" + number + "/" + Daemon.DATANODE.logName());
    return cluster.addNode(options, Objects.requireNonNull(log.getParent()));
  }

  /** The folder given with --ssd, or else a new modelled SSD. */
  public Path ssdOrModelled() throws IOException {
    Path ssd = options.ssd();
    if (ssd == null) {
      ssd = keep(ModelledDrive.start(List.of("--ssd"))).mount();
    }
    BlockDevice device = BlockDevice.under(ssd);
    results.fact("ssd", (device.modelled() ? "modelled: " : "") + device.describe());
    return ssd.toRealPath();
  }

  /** Closes this at the end of the arm's run, or else of the round, or else of the scenario. */
  public <C extends Closeable> C keep(C resource) {
    return closer.register(resource);
  }

  /** A file of the running arm, such as {@code logs/ARM-ycsb.log}. Each repeat has its own. */
  public Path file(String folder, String ending) throws IOException {
    return out.claim(folder + "/" + stem + ending);
  }

  /** The running arm's part in the names of its files. */
  public String stem() {
    return stem;
  }

  /** The number of this repeat, from 1. */
  public int repeat() {
    return repeat;
  }

  /** Prints a line of progress. */
  public void say(String line) {
    progress.say(line);
  }

  /** Whether the user asked for a short run. */
  public boolean quick() {
    return options.quick();
  }

  /** What the user asked for. */
  public BenchOptions options() {
    return options;
  }

  /** The disks under test. */
  public Disks disks() {
    return disks;
  }

  /** The output folder. */
  public OutputFolder out() {
    return out;
  }

  /** The results so far. */
  public Results results() {
    return results;
  }
}
