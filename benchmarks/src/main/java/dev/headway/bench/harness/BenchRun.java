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
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** One call of a scenario: its disks, its output folder, and its arms' runs so far. */
public final class BenchRun {
  /** All that a scenario does. */
  public interface Work {
    /** Sets up, and runs the arms. */
    void measure(BenchRun run) throws IOException;
  }

  /** One run of one arm. */
  public interface Trial<A> {
    /** Does the arm's work, and notes what it finds. What the closer takes ends with this run. */
    void measure(A arm, Findings found, Closer closer) throws IOException;
  }

  /** One run of all arms. */
  public interface Round<A> {
    /** Gives each arm's result to {@link BenchRun#add}. */
    void measure(List<A> arms) throws IOException;
  }

  private final List<Digest> digests;
  private final BenchOptions options;
  private final Progress progress;
  private final Disks disks;
  private final OutputFolder out;
  private final Results results;
  private final int repeats;
  private final Closer closer = Closer.create();
  private final Map<String, List<ArmResult>> runs = new HashMap<>();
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
      Work work)
      throws IOException {
    try (OutputFolder out = OutputFolder.open(options.out())) {
      BenchRun run = new BenchRun(scenario, options, progress, disks, out, results);
      out.keepIfFails(
          results,
          () -> {
            try (run.closer) {
              work.measure(run);
            }
          });
    }
  }

  /** Runs each arm after a restart of the DataNode, so that none profits from an earlier one. */
  public <A extends Arm> void each(
      List<A> arms, LocalCluster cluster, ClusterOptions stock, Trial<A> trial) throws IOException {
    each(
        arms,
        (arm, found, own) -> {
          cluster.restart(arm.on(stock));
          trial.measure(arm, found, own);
        });
  }

  /** Runs each arm, for a scenario that starts or changes the cluster itself. */
  public <A extends Arm> void each(List<A> arms, Trial<A> trial) throws IOException {
    rounds(
        arms,
        order -> {
          for (A arm : order) {
            String place = order.indexOf(arm) + 1 + " of " + order.size();
            say("Arm " + place + ", " + arm.name() + ": " + arm.meaning());
            stem = repeats == 1 ? arm.name() : arm.name() + "-" + repeat;
            Findings found = new Findings(arm);
            try (Closer own = Closer.create()) {
              trial.measure(arm, found, own);
            }
            add(found.result());
          }
        });
  }

  /**
   * Runs a round for each repeat. Stock arms come first, and every second round goes backwards, so
   * that a drift in the machine's speed falls on all arms alike.
   */
  public <A extends Arm> void rounds(List<A> arms, Round<A> round) throws IOException {
    List<A> order = new ArrayList<>(arms);
    order.sort(Comparator.comparing(Arm::agent));
    for (repeat = 1; repeat <= repeats; repeat++) {
      if (repeats > 1) {
        say("Repeat " + repeat + " of " + repeats);
      }
      round.measure(List.copyOf(order));
      Collections.reverse(order);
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

  /** Such a stock cluster on new, empty volumes, which the closer removes. */
  public ClusterOptions fresh(ClusterOptions stock, Closer own) throws IOException {
    List<Path> volumes = new ArrayList<>();
    for (Path volume : disks.volumes()) {
      volumes.add(own.register(new ScratchFolder(volume)).path());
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

  /** Closes this when the scenario ends. */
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

  /** Where lines of progress go. */
  public Progress progress() {
    return progress;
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
