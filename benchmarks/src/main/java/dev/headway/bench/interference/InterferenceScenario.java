package dev.headway.bench.interference;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.HiBenchLines;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.harness.Setup;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.jobs.Input;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** The scenario {@code interference}: YCSB beside a real YARN job. */
public final class InterferenceScenario extends Scenario<InterferenceArm> {
  private static final long MIB = 1 << 20;
  private static final long GIB = 1 << 30;

  /** For the daemons and clients, and then for each further DataNode and each container. */
  private static final long DAEMONS_BYTES = 4 * GIB;

  private static final long JVM_BYTES = 400 * MIB;

  /** For HBase's logs and flushes, jobs' jars, and the filesystem's own blocks. */
  private static final long SPARE_BYTES = GIB;

  private final Study study;
  private final @Nullable IOSupplier<GivenCluster> given;

  /** A quick run of DFSIO beside workload C, on a local cluster. */
  public InterferenceScenario() {
    this(Study.quick(), null);
  }

  /** It opens and closes the given cluster, or with none runs on a local one. */
  public InterferenceScenario(Study study, @Nullable IOSupplier<GivenCluster> given) {
    super(
        "interference",
        "YCSB beside a real YARN job, on a local cluster or on yours.",
        InterferenceArm.ALL);
    this.study = study;
    this.given = given;
  }

  @Override
  public Layout layout() {
    return InterferenceLayout.create();
  }

  @Override
  protected int usualRepeats(boolean quick) {
    return quick ? 1 : 3;
  }

  @Override
  protected Needs needs(BenchOptions options, List<InterferenceArm> arms) {
    boolean modelled = options.hdds().isEmpty();
    checkArgument(
        study.regions() <= Study.USUAL_REGIONS,
        "--regions: give at most "
            + Study.USUAL_REGIONS
            + ". A local cluster keeps the table uncached");
    checkArgument(
        modelled || options.hdds().size() >= study.nodes(),
        "--nodes " + study.nodes() + " needs an --hdd for each");
    checkArgument(
        !modelled || study.job().diskBytes() <= ModelledDrive.DEFAULT_MIB * MIB * 3 / 4,
        "the job is too large for the modelled drive: use --hdd or --conf");
    long table = (long) study.regions() * Tables.REGION_ROWS * Rows.VALUE_BYTES;
    long distinct = study.job().distinctBytes();
    long memory = DAEMONS_BYTES + (study.nodes() + study.tasks()) * JVM_BYTES;
    return new Needs(
        (int) ((memory + (modelled ? distinct + study.nodes() * table : 0)) / GIB),
        (int) ((study.job().diskBytes() + table + SPARE_BYTES) / GIB) + 1,
        false,
        study.nodes(),
        List.of("--memory", "" + (distinct + table + 2 * SPARE_BYTES) / MIB));
  }

  @Override
  protected void prepare(Disks disks, Results results) {
    disks.volumes().forEach(ClusterOptions::checkYarnFolder);
  }

  @Override
  protected Optional<String> lack(InterferenceArm arm, Disks disks) throws IOException {
    return arm.equals(InterferenceArm.SGIO_ONLY) && !Machine.has(Machine.Capability.CAP_SYS_RAWIO)
        ? Optional.of("root or CAP_SYS_RAWIO")
        : Optional.empty();
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    if (given == null) {
      return super.run(options, progress);
    }
    List<InterferenceArm> arms = new ArrayList<>(select(options.arms(), options.quick()));
    checkArgument(
        options.hdds().isEmpty()
            && options.ssd() == null
            && options.drive() == null
            && study.nodes() == 1,
        "--conf brings its own disks and nodes: leave out --hdd, --ssd, --drive and --nodes");
    checkArgument(
        options.settings().keySet().stream().noneMatch(key -> key.startsWith("headway.")),
        "with --conf, -D reaches only clients and jobs: change headway.* on the cluster");
    checkArgument(
        !arms.remove(InterferenceArm.SGIO_ONLY) || options.arms().isEmpty(),
        "sgio-only needs a restart, and so cannot run with --conf");
    OutputFolder.check(options.out());
    try (GivenCluster cluster = given.get()) {
      Results results = newResults(GivenTestbed.device(cluster));
      Setup.describe(options, results);
      results.note(
          "Here stock is Headway in the mode off. Page caches are not emptied between runs.");
      IOConsumer<BenchRun> work = run -> measure(run, arms, new GivenTestbed(run, study, cluster));
      BenchRun.perform(this, options, progress, Disks.none(), results, work);
      progress.say("The cluster is as it was");
      return results;
    }
  }

  @Override
  protected void measure(BenchRun run, List<InterferenceArm> arms) throws IOException {
    measure(run, arms, new LocalTestbed(run, study, run.keep(Closer.create())));
  }

  void measure(BenchRun run, List<InterferenceArm> arms, Testbed bed) throws IOException {
    if (arms.stream().anyMatch(InterferenceArm::hasJob)) {
      prepareJob(run, bed.site());
    }
    study.describe(run.results(), bed.disks(), run.quick());
    HiBenchLines lines = new HiBenchLines();
    List<String> order = new ArrayList<>();
    run.each(
        arms,
        (arm, found) -> {
          order.add(arm.name());
          run.results().fact("order", List.copyOf(order));
          Measurement seen = new ArmRun(run, study, bed, arm).perform();
          seen.describe(found);
          if (run.repeat() == 1) {
            found.put(Plots.TRACE, Plots.trace(seen));
          }
          if (seen.timing() != null) {
            lines.add(
                seen.timing(), LocalDateTime.now(ZoneId.systemDefault()), bed.site().nodeCount());
            // The first saving sets an earlier call's hibench.report aside.
            run.out().save(run.results());
            run.out().replace("hibench.report", lines.text());
          }
        });
    Optional<Plot> plot = new Plots(run.results().arms(), run.results().deviceLabel()).overview();
    if (plot.isPresent()) {
      run.out().replace("latency.svg", plot.get().svg());
    }
  }

  private void prepareJob(BenchRun run, JobSite site) throws IOException {
    run.say("Preparing " + study.job().name());
    Path log = run.out().claim("logs/prepare-job.log");
    study.job().prepare(site, log);
    if (site.collectJobs().isEmpty()) {
      // YARN starts its first job seconds later than the next, which the first arm would pay for.
      String folder = site.folder() + "/warm-up";
      site.run(Input.ROWS.generator(1000, 1, folder), log);
      site.delete(folder);
      site.collectJobs();
    }
  }
}
