package dev.headway.bench.shortest;

import static dev.headway.bench.report.Column.CPU;
import static dev.headway.bench.report.Column.DISK;
import static dev.headway.bench.report.Column.SEEKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.Arm.Runs;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Chart;
import dev.headway.bench.report.Chart.Axis;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.settings.Ranking;
import dev.headway.settings.Settings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** The scenario {@code jobs}: three Teragens or Terasorts of sizes 1:2:3 share one disk. */
public final class JobsScenario extends Scenario<JobsScenario.JobsArm> {
  /** A map makes about 13 MB of rows a second, and a lone job's two must keep the disk busy. */
  private static final int DRIVE_MB_S = 8;

  /** Three masters, and Teragen's usual two maps for each. */
  private static final int CONTAINERS = 9;

  /** A sort's input, its maps' and its reducers' spills, and its output. */
  private static final int SORT_COPIES = 4;

  /** Headway times the disk with reads of this size in any block, which are not the jobs'. */
  private static final int PROBE_BYTES = 4096;

  private static final int FREE_GIB = 4;
  private static final int MEGA = 1_000_000;
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final Column MEAN = new Column("mean", "s", "mean_completion_s", 1);
  private static final Column LAST = new Column("last", "s", "last_completion_s", 1);

  private static final Departures ALL_ARMS =
      new Departures()
          .add("small jobs would end with their output in memory", true, "dfs.datanode.synconclose")
          .add("stock's disk would idle until a large block was full", "8m", "dfs.blocksize");

  /** On stock, a reducer's sync waits over a minute behind the spills, and its job would fail. */
  private static final Map<String, String> PATIENT = Map.of("dfs.client.socket-timeout", "600000");

  /** A job, whose size is a multiple of the short one's. */
  private record Job(String name, int units, String colour) {}

  /** In the order of their submission. */
  private static final List<Job> JOBS =
      List.of(
          new Job("long", 3, "#0072b2"),
          new Job("middle", 2, "#009e73"),
          new Job("short", 1, "#d55e00"));

  record JobsArm(String name, Ranking ranking, boolean spills, Runs runs, String meaning)
      implements Arm {
    @Override
    public boolean agent() {
      return ranking != Ranking.OFF;
    }

    @Override
    public ClusterOptions on(ClusterOptions stock) {
      return agent()
          ? stock
              .withAgentOn(Daemon.DATANODE, Daemon.NODEMANAGER)
              .withSettings(Map.of(Settings.JOBS_RANKING.key(), ranking.toString()))
          : stock;
    }
  }

  static final List<JobsArm> ARMS =
      List.of(
          new JobsArm("stock", Ranking.OFF, false, Runs.ALWAYS, "Stock Hadoop"),
          new JobsArm("equal", Ranking.EQUAL, false, Runs.ALWAYS, "Headway, with equal shares"),
          new JobsArm(
              "paper", Ranking.PAPER, false, Runs.UNLESS_QUICK, "Headway, at 70/20/10 and 90/10"),
          new JobsArm("headway", Ranking.STEEP, false, Runs.ALWAYS, "Headway, shortest job first"),
          new JobsArm(
              "stock-spill",
              Ranking.OFF,
              true,
              Runs.IF_NAMED,
              "Sorts, on stock Hadoop, with a time-out of 10 min"),
          new JobsArm(
              "paper-spill", Ranking.PAPER, true, Runs.IF_NAMED, "Sorts, at 70/20/10 and 90/10"),
          new JobsArm(
              "headway-spill", Ranking.STEEP, true, Runs.IF_NAMED, "Sorts, shortest job first"));

  /** It has no options of its own. */
  public JobsScenario() {
    super("jobs", "Three Teragens or sorts of sizes 1:2:3 on a slow disk. It needs root.", ARMS);
  }

  @Override
  public Layout layout() {
    return new Layout(MEAN, LAST)
        .table(
            "Completion times",
            "A job's time runs from its submission to its end, by the ResourceManager's clock. Last"
                + " is from the first submission to the last end. The disk's figures are from the"
                + " block layer's trace, between the jobs' first use of it and their last. Other"
                + " is what was written beside their output, such as spills. Equal against"
                + " stock shows what turns alone do, and headway against equal what the order does.",
            MEAN,
            LAST,
            new Column("short", "s", "short_completion_s", 1),
            new Column("middle", "s", "middle_completion_s", 1),
            new Column("long", "s", "long_completion_s", 1),
            new Column("speed", "MB/s", "mb_s", 1),
            new Column("other", "MB", "other_written_mb", 0),
            SEEKS,
            DISK,
            CPU)
        .compare("headway", "stock", MEAN, LAST)
        .compare("paper", "stock", MEAN, LAST)
        .compare("equal", "stock", MEAN, LAST)
        .compare("headway", "equal", MEAN, LAST)
        .compare("headway-spill", "stock-spill", MEAN, LAST)
        .compare("paper-spill", "stock-spill", MEAN, LAST)
        .plots((arms, device) -> arms.stream().map(arm -> plot(arm, arms, device)).toList())
        .caveat(
            "Unless it was given with --hdd, it transfers only "
                + DRIVE_MB_S
                + " MB/s, so that it and not the CPU is the limit.");
  }

  /** All arms have the same axis, so that their plots line up. */
  private static Plot plot(ArmResult arm, List<ArmResult> all, String device) {
    double longest = all.stream().mapToDouble(a -> a.figure(LAST.path()).orElse(0)).max().orElse(0);
    Axis time = Axis.linear("Seconds from the first submission, on " + device, longest);
    Chart chart = new Chart(time, Axis.linear("Share of disk time, %", 100), 160);
    for (Job job : JOBS) {
      String key = "jobs." + job.name + ".";
      double from = arm.figure(key + "submitted_s").orElse(0);
      double to = arm.figure(key + "ended_s").orElse(0);
      chart.lane(job.name + " runs", job.colour, List.of(new Chart.Span(from, to)));
      chart.steps(job.name, job.colour, Measurement.STEP_SECONDS, arm.series(key + "disk_percent"));
    }
    return new Plot(arm.name() + ": " + arm.meaning(), chart.svg());
  }

  @Override
  protected Needs needs(BenchOptions options, List<JobsArm> arms) {
    return new Needs(6, FREE_GIB, false, 1, List.of("--speed", "" + DRIVE_MB_S));
  }

  @Override
  protected void prepare(Disks disks, Results results) throws IOException {
    disks.volumes().forEach(ClusterOptions::checkYarnFolder);
    DiskTrace.require(disks.onlyDevice(), "each job's share");
  }

  @Override
  protected void measure(BenchRun run, List<JobsArm> arms) throws IOException {
    long speed = mbPerSecond(run);
    long unitBytes = MEGA * Math.min(speed * (run.quick() ? 5 : 24), roomMb(run));
    run.results().fact("short_job_mb", unitBytes / MEGA);
    long sortBytes = MEGA * Math.min(speed * (run.quick() ? 5 : 8), roomMb(run) / SORT_COPIES);
    if (arms.stream().anyMatch(JobsArm::spills)) {
      run.results().fact("short_sort_mb", sortBytes / MEGA);
    }
    run.results().fact("all_arms", ALL_ARMS.settings());
    ClusterOptions stock = run.stock(ALL_ARMS).hdfsOnly().withYarn(CONTAINERS);
    run.each(
        arms,
        (arm, found) -> {
          // A new cluster each time, as daemons that have run a job start the next seconds sooner.
          for (Path volume : run.disks().volumes()) {
            PathUtils.deleteDirectory(volume);
            Files.createDirectory(volume);
          }
          LocalCluster cluster = run.keep(run.start(arm.on(stock)));
          runJobs(run, cluster, arm, arm.spills ? sortBytes : unitBytes, found);
          found.require(
              !arm.agent() || cluster.pluginMetrics().path("SizedJobsTotal").asInt() == JOBS.size(),
              "the plug-in did not find every job's size; see logs/nodemanager.log");
        });
  }

  private static void runJobs(
      BenchRun run, LocalCluster cluster, JobsArm arm, long unitBytes, Findings found)
      throws IOException {
    boolean sorts = arm.spills;
    Yarn yarn = run.keep(cluster.newYarn());
    Map<Job, Footprint> inputs = new HashMap<>();
    for (Job job : JOBS) {
      inputs.put(job, sorts ? coldInput(run, cluster, job, unitBytes) : new Footprint(List.of()));
    }
    run.disks().sync();
    Window start = Window.now(cluster, run.disks());
    long clockGapNanos = System.nanoTime() - MILLISECONDS.toNanos(System.currentTimeMillis());
    DiskTrace trace = run.keep(DiskTrace.start(run.disks().onlyDevice()));
    List<ExampleJob> running = new ArrayList<>();
    for (Job job : JOBS) {
      // Teragen's splits have no length, and a sort's leave its output out. Stock ignores this.
      long bytes = job.units * unitBytes;
      Map<String, String> settings = new HashMap<>(sorts && !arm.agent() ? PATIENT : Map.of());
      settings.put(Settings.JOB_SIZE.key(), "" + (sorts ? 2 * bytes : bytes));
      running.add(
          sorts
              ? ExampleJob.terasort(
                  cluster, yarn, "/input/" + job.name, "/jobs/" + job.name, settings)
              : ExampleJob.teragen(cluster, yarn, bytes, "/jobs/" + job.name, settings));
    }
    for (ExampleJob job : running) {
      job.await(LIMIT);
    }
    List<Command> commands = trace.stop();
    Window window = Window.now(cluster, run.disks()).since(start);
    List<Measurement.Outcome> outcomes = new ArrayList<>();
    for (Job job : JOBS) {
      ApplicationReport report = running.get(JOBS.indexOf(job)).report();
      BlockFiles output = BlockFiles.of(cluster, "/jobs/" + job.name, run.disks());
      outcomes.add(
          new Measurement.Outcome(
              job.name,
              job.units * unitBytes,
              clockGapNanos + MILLISECONDS.toNanos(report.getStartTime()),
              clockGapNanos + MILLISECONDS.toNanos(report.getFinishTime()),
              Objects.requireNonNull(inputs.get(job)).reads(commands).stream()
                  .filter(read -> read.bytes() > PROBE_BYTES)
                  .toList(),
              Footprint.of(output).writes(commands)));
    }
    new Measurement(outcomes, commands, window.model().getOrZero("busy_ns")).describe(found);
    found.add(window);
  }

  private static Footprint coldInput(BenchRun run, LocalCluster cluster, Job job, long unitBytes)
      throws IOException {
    try (FileSystem hdfs = cluster.newFileSystem()) {
      ExampleJob.writeRows(hdfs, job.units * unitBytes, "/input/" + job.name);
    }
    run.disks().sync();
    BlockFiles input = BlockFiles.of(cluster, "/input/" + job.name, run.disks());
    input.evict();
    return Footprint.of(input);
  }

  /** The short job's part of the room on the disk. */
  private static long roomMb(BenchRun run) throws IOException {
    Path folder = run.disks().folders().get(0);
    // A modelled drive keeps its contents in memory.
    long roomMb =
        run.disks().onlyDevice().modelled()
            ? 1000L * FREE_GIB
            : Files.getFileStore(folder).getUsableSpace() / MEGA * 3 / 4;
    int allUnits = JOBS.stream().mapToInt(Job::units).sum();
    return roomMb / allUnits;
  }

  /** The jobs are sized to keep any disk busy for the same time. */
  private static long mbPerSecond(BenchRun run) throws IOException {
    if (run.disks().made()) {
      return DRIVE_MB_S;
    }
    Path folder = run.disks().folders().get(0);
    byte[] data = new byte[64 * MEGA];
    new Random(1).nextBytes(data);
    Path file = folder.resolve("speed");
    try (FileOutputStream out = new FileOutputStream(file.toFile())) {
      long startNanos = System.nanoTime();
      out.write(data);
      out.getFD().sync();
      return Math.max(1, data.length * 1000L / (System.nanoTime() - startNanos));
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
