package dev.headway.bench.interference;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import dev.headway.bench.ycsb.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** The scenario {@code interference}: YCSB beside a real YARN job. */
public final class InterferenceScenario implements OldScenario {
  private static final String NAME = "interference";
  private static final long MIB = 1 << 20;
  private static final long GIB = 1 << 30;

  /** For the daemons and clients, and then for each further DataNode and each container. */
  private static final long DAEMONS_BYTES = 4 * GIB;

  private static final long JVM_BYTES = 400 * MIB;

  /** For HBase's logs and flushes, jobs' jars, and the filesystem's own blocks. */
  private static final long SPARE_BYTES = GIB;

  /** Opens the user's cluster. Throws IllegalArgumentException if its settings are no good. */
  public interface Connector {
    /** The caller closes it. */
    GivenCluster connect() throws IOException;
  }

  private final Study study;
  private final @Nullable Connector given;

  /** A quick run of DFSIO beside workload C, on a local cluster. */
  public InterferenceScenario() {
    this(
        new Study(
            JobKind.DFSIO.at(new Scale(JobKind.DFSIO.usualMib(true), JobKind.DFSIO.usualTasks())),
            JobKind.DFSIO.usualTasks(),
            Workload.C,
            null,
            List.of(),
            false,
            Study.USUAL_REGIONS,
            0,
            1,
            1),
        null);
  }

  /** With no connector, it runs on a local cluster. */
  public InterferenceScenario(Study study, @Nullable Connector given) {
    this.study = study;
    this.given = given;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "YCSB beside a real YARN job, on a local cluster or on yours.",
        "idle, job-alone, stock, sgio-only, headway");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    List<Arm> arms = new ArrayList<>(Arm.select(options.arms()));
    if (given != null) {
      return runOnGiven(given, arms, options, progress);
    }
    if (study.regions() > Study.USUAL_REGIONS) {
      throw new IllegalArgumentException(
          "--regions: give at most "
              + Study.USUAL_REGIONS
              + ". A local cluster keeps the table uncached");
    }
    if (!options.hdds().isEmpty() && options.hdds().size() < study.nodes()) {
      throw new IllegalArgumentException("--nodes " + study.nodes() + " needs an --hdd for each");
    }
    if (options.hdds().isEmpty()
        && study.job().diskBytes() > ModelledDrive.DEFAULT_MIB * MIB * 3 / 4) {
      throw new IllegalArgumentException(
          "the job is too large for the modelled drive: use --hdd or --conf");
    }
    return OldRun.perform(
        options,
        progress,
        new LocalWork(study, arms, options.hdds().isEmpty(), new InterferenceLayout()));
  }

  private Results runOnGiven(
      Connector connector, List<Arm> arms, BenchOptions options, Progress progress)
      throws IOException {
    if (!options.hdds().isEmpty() || options.ssd() != null || study.nodes() > 1) {
      throw new IllegalArgumentException(
          "--conf brings its own disks and nodes: leave out --hdd, --ssd and --nodes");
    }
    if (options.settings().keySet().stream().anyMatch(key -> key.startsWith("headway."))) {
      throw new IllegalArgumentException(
          "with --conf, -D reaches only clients and jobs: change headway.* on the cluster");
    }
    if (arms.remove(Arm.SGIO_ONLY) && !options.arms().isEmpty()) {
      throw new IllegalArgumentException(
          "sgio-only needs a restart, and so cannot run with --conf");
    }
    OutputFolder.check(options.out());
    try (GivenCluster cluster = connector.connect()) {
      InterferenceLayout layout = new InterferenceLayout();
      Results results = new Results(NAME, layout, device(cluster), Arm.labels());
      OldRun.describe(options, results);
      results.note(
          "Here stock is Headway in the mode off. Page caches are not emptied between runs.");
      try (OutputFolder out = OutputFolder.open(options.out())) {
        Experiment experiment =
            new Experiment(study, arms, options.quick(), progress, out, results, layout);
        out.keepIfFails(
            results,
            () ->
                perform(
                    experiment,
                    closer -> new GivenTestbed(cluster, experiment, options.settings(), closer)));
      }
      progress.say("The cluster is as it was");
      return results;
    }
  }

  /**
   * A cluster on this machine, such as that of {@code headway cluster}, may have modelled drives.
   */
  private static Results.Device device(GivenCluster cluster) throws IOException {
    for (String name : GivenTestbed.diskNames(cluster.status())) {
      if (name.matches("loop\\d+") && new BlockDevice(Path.of("/sys/block", name)).modelled()) {
        return Results.Device.GIVEN_MODELLED;
      }
    }
    return Results.Device.CLUSTER;
  }

  private interface Opener {
    Testbed open(Closer closer) throws IOException;
  }

  // Unlike Closer alone, try-with-resources keeps the first failure when cleaning up fails too.
  private static void perform(Experiment experiment, Opener opener) throws IOException {
    try (Closer closer = Closer.create()) {
      experiment.perform(opener.open(closer));
    }
  }

  private record LocalWork(Study study, List<Arm> arms, boolean modelled, InterferenceLayout layout)
      implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      long memory = DAEMONS_BYTES + (study.nodes() + study.tasks()) * JVM_BYTES;
      if (modelled) {
        memory += study.job().distinctBytes() + study.nodes() * tableBytes();
      }
      long free = study.job().diskBytes() + tableBytes() + SPARE_BYTES;
      return new OldRun.Needs(
          (int) (memory / GIB), (int) (free / GIB) + 1, arms.stream().anyMatch(Arm::agent), false);
    }

    private long tableBytes() {
      return (long) study.regions() * Tables.REGION_ROWS * Rows.VALUE_BYTES;
    }

    @Override
    public List<String> driveOptions() {
      return List.of(
          "--memory", "" + (study.job().distinctBytes() + tableBytes() + 2 * SPARE_BYTES) / MIB);
    }

    @Override
    public int drives() {
      return study.nodes();
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, layout, device, Arm.labels());
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      disks.volumes().forEach(ClusterOptions::checkYarnFolder);
      if (!Machine.has(Machine.Capability.CAP_SYS_RAWIO) && arms.remove(Arm.SGIO_ONLY)) {
        if (arms.isEmpty()) {
          throw new UnfitMachineException("sgio-only needs CAP_SYS_RAWIO: run as root");
        }
        results.note("Skipped sgio-only, which needs root or CAP_SYS_RAWIO.");
      }
    }

    @Override
    public void measure(OldRun run) throws IOException {
      perform(
          new Experiment(
              study, arms, run.options().quick(), run.progress(), run.out(), run.results(), layout),
          closer -> new LocalTestbed(run, study, closer));
    }
  }
}
