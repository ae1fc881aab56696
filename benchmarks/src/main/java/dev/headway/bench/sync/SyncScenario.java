package dev.headway.bench.sync;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.Results;
import dev.headway.core.journal.WriteCycle;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * The scenario {@code sync}: HDFS writers that sync small records in bursts.
 *
 * @param trace whose writes take the place of the bursts
 * @param drives how many modelled hard disks to make
 */
public record SyncScenario(@Nullable Path trace, int drives) implements OldScenario {
  private static final String NAME = "sync";
  private static final int MOST_DRIVES = 4;
  private static final int MEMORY_GIB = 6;

  /** Every arm's files stay until the end, since deleting them would disturb the next. */
  private static final int FREE_GIB = 30;

  /** Throws IllegalArgumentException for too few or too many drives. */
  public SyncScenario {
    if (drives < 1 || drives > MOST_DRIVES) {
      throw new IllegalArgumentException("--drives " + drives + ": give from 1 to " + MOST_DRIVES);
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "16 HDFS writers hsync records of 4 to 64 KiB in bursts: latency and SSD bytes.",
        "stock, ssd-log, mios-d, mios-e",
        "predictor                             the write-state predictor alone",
        "When named, or without --quick:",
        "ssd-log-bulk, mios-d-bulk,            beside 4 bulk readers and a writer",
        "mios-e-bulk");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    Path ssd = options.ssd();
    if (!options.hdds().isEmpty() && (drives > 1 || ssd == null)) {
      throw new IllegalArgumentException(
          "with --hdd, this scenario needs --ssd DIR and no --drives: repeat --hdd for more disks");
    }
    if (ssd != null) {
      Disks.checkSsdFolder(ssd);
    }
    List<String> arms = Arm.select(options.arms(), options.quick());
    Duration length = Duration.ofSeconds(options.quick() ? 25 : 90);
    List<String> notes = new ArrayList<>();
    Schedule schedule =
        trace == null ? Schedule.bursts(length) : Schedule.of(trace, length, notes::add);
    return OldRun.perform(options, progress, new Work(this, arms, schedule, notes));
  }

  private record Work(
      SyncScenario scenario, List<String> names, Schedule schedule, List<String> notes)
      implements OldRun.Work {

    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, arms().stream().anyMatch(Arm::agent), true);
    }

    @Override
    public List<String> driveOptions() {
      return List.of("--write-buffer");
    }

    @Override
    public int drives() {
      return scenario.drives;
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new SyncLayout(), device, Arm.names());
    }

    @Override
    public void prepare(Disks disks, Results results) {
      notes.forEach(results::note);
      results.fact("load", scenario.trace == null ? "bursts" : scenario.trace.toString());
      results.fact("records", schedule.entries().size());
      results.fact("record_bytes", schedule.bytes());
      if (!disks.made()) {
        results.note("The drives are declared power-safe for this run, whether they are or not.");
      }
    }

    @Override
    public void measure(OldRun run) throws IOException {
      Optional<WriteCycle> cycle = Profiles.measure(run);
      if (names.contains(Arm.PREDICTOR) && cycle.isPresent()) {
        run.progress().say("Trying the predictor alone");
        run.add(new PredictorTrial(run.disks(), cycle.get()).run(run.options().quick() ? 8 : 40));
      }
      if (arms().isEmpty()) {
        return;
      }
      try (Closer closer = Closer.create()) {
        Path ssd = run.ssdOrModelled(closer);
        measureArms(run, closer.register(new ScratchFolder(ssd)).path(), BlockDevice.under(ssd));
      }
    }

    private void measureArms(OldRun run, Path journal, BlockDevice ssd) throws IOException {
      List<Arm> arms = arms();
      try (LocalCluster cluster = run.start(optionsFor(arms.get(0), run, journal))) {
        if (arms.stream().anyMatch(Arm::bulk)) {
          run.progress().say("Loading the bulk readers' files");
          new Dataset(0, List.of(ArmRun.INPUTS)).load(cluster, run.disks(), run.progress());
        }
        for (Arm arm : arms) {
          run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.meaning());
          if (arms.indexOf(arm) > 0) {
            cluster.restart(optionsFor(arm, run, journal));
          }
          run.add(new ArmRun(run, cluster, ssd, schedule).measure(arm));
        }
      }
    }

    private List<Arm> arms() {
      return Arm.ALL.stream().filter(arm -> names.contains(arm.name())).toList();
    }

    /** As in the paper, no log's write is followed by a flush: not the SSD's either. */
    private static ClusterOptions optionsFor(Arm arm, OldRun run, Path journal) {
      ClusterOptions stock = run.stock().hdfsOnly();
      if (!arm.agent()) {
        return stock;
      }
      return stock
          .withAgentOn(Daemon.DATANODE)
          .withSettings(
              Map.of(
                  Settings.JOURNAL_POWER_SAFE.key() + "." + journal,
                  "true",
                  Settings.JOURNAL_DISK_BYTES.key(),
                  "256MiB"))
          .withSettings(run.options().settings())
          .withSettings(
              Map.of(
                  Settings.JOURNAL_FOLDER.key(), journal.toString(),
                  Settings.JOURNAL_STEERING.key(), arm.steering(),
                  Settings.JOURNAL_POWER_SAFE.key(), "" + arm.usesHardDiskLogs()));
    }
  }
}
