package dev.headway.bench.shortest;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Results;
import dev.headway.settings.Settings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** The scenario {@code jobs}: three Teragens of sizes 1:2:3 write to one disk at once. */
public final class JobsScenario implements OldScenario {
  /** A map makes about 13 MB of rows a second, and a lone job's two must keep the disk busy. */
  static final int DRIVE_MB_S = 8;

  private static final String NAME = "jobs";
  private static final int MEMORY_GIB = 6;
  private static final int FREE_GIB = 4;
  private static final int MEGA = 1_000_000;

  /** How long the short job would keep the disk busy by itself. */
  private static final int UNIT_SECONDS = 24;

  private static final int QUICK_UNIT_SECONDS = 5;

  /** Three masters, and Teragen's usual two maps for each. */
  private static final int CONTAINERS = 9;

  private static final Duration LIMIT = Duration.ofMinutes(30);

  /**
   * The paper's jobs were larger than memory. These are not, so without the sync they would end
   * with all their output in the page cache. Their blocks are smaller, as they are.
   */
  private static final Map<String, String> ALL_ARMS =
      Map.of("dfs.datanode.synconclose", "true", "dfs.blocksize", "8m");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "Three Teragen jobs of sizes 1:2:3 on a slow disk: their times. It needs root.",
        "stock, equal, headway   stock, equal shares, and the shortest job first",
        "paper                   shares of 70/20/10; runs only if it is named");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    return OldRun.perform(options, progress, new Work(Arm.select(options.arms())));
  }

  private record Work(List<Arm> arms) implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, true, false);
    }

    @Override
    public List<String> driveOptions() {
      return List.of("--speed", Integer.toString(DRIVE_MB_S));
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new JobsLayout(), device, Arm.labels());
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      disks.volumes().forEach(ClusterOptions::checkYarnFolder);
      Optional<String> obstacle = DiskTrace.obstacle(disks.onlyDevice());
      if (obstacle.isPresent()) {
        throw new UnfitMachineException(
            "this scenario takes each job's share from a block trace, but " + obstacle.get());
      }
    }

    @Override
    public void measure(OldRun run) throws IOException {
      long unitBytes = unitBytes(run);
      run.results().fact("short_job_mb", unitBytes / MEGA);
      run.results().fact("all_arms", new TreeMap<>(ALL_ARMS));
      ClusterOptions stock =
          run.stock()
              .hdfsOnly()
              .withYarn(CONTAINERS)
              .withSettings(ALL_ARMS)
              .withSettings(run.options().settings());
      for (Arm arm : arms) {
        run.announce(arms.indexOf(arm), arms.size(), arm.label(), arm.meaning());
        // A new cluster each time, as daemons that have run a job start the next seconds sooner.
        try (LocalCluster cluster = run.start(arm.on(stock));
            Yarn yarn = cluster.newYarn()) {
          run.add(measure(run, cluster, yarn, arm, unitBytes));
        }
        for (Path volume : run.disks().volumes()) {
          PathUtils.deleteDirectory(volume);
          Files.createDirectory(volume);
        }
      }
    }

    private static ArmResult measure(
        OldRun run, LocalCluster cluster, Yarn yarn, Arm arm, long unitBytes) throws IOException {
      run.disks().sync();
      Map<Size, ApplicationReport> reports = new EnumMap<>(Size.class);
      Window start = Window.now(cluster, run.disks());
      long clockGapNanos =
          System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
      List<Command> commands;
      try (DiskTrace trace = DiskTrace.start(run.disks().onlyDevice())) {
        Map<Size, Teragen> jobs = new EnumMap<>(Size.class);
        for (Size size : Size.values()) {
          // Teragen's splits have no length. Stock Hadoop ignores the setting.
          long bytes = size.bytes(unitBytes);
          Map<String, String> settings = Map.of(Settings.JOB_SIZE.key(), Long.toString(bytes));
          jobs.put(size, Teragen.submit(cluster, yarn, bytes, folder(size), settings));
        }
        for (Map.Entry<Size, Teragen> job : jobs.entrySet()) {
          reports.put(job.getKey(), job.getValue().await(LIMIT));
        }
        commands = trace.stop();
      }
      Window window = Window.now(cluster, run.disks()).since(start);
      List<Measurement.Outcome> outcomes = new ArrayList<>();
      for (Map.Entry<Size, ApplicationReport> job : reports.entrySet()) {
        Size size = job.getKey();
        outcomes.add(
            new Measurement.Outcome(
                size,
                size.bytes(unitBytes),
                clockGapNanos + TimeUnit.MILLISECONDS.toNanos(job.getValue().getStartTime()),
                clockGapNanos + TimeUnit.MILLISECONDS.toNanos(job.getValue().getFinishTime()),
                Footprint.of(BlockFiles.of(cluster, folder(size), run.disks())).writes(commands)));
      }
      List<String> troubles = new ArrayList<>();
      if (arm != Arm.STOCK) {
        window.agentTrouble().ifPresent(troubles::add);
        if (cluster.pluginMetrics().path("SizedJobsTotal").asInt() != reports.size()) {
          troubles.add("the plug-in did not find every job's size; see logs/nodemanager.log");
        }
      }
      return new Measurement(arm, outcomes, commands).result(window, troubles);
    }

    private static String folder(Size size) {
      return "/" + NAME + "/" + size.label();
    }

    /** On a given disk the jobs are sized to last as long, as far as there is room. */
    private static long unitBytes(OldRun run) throws IOException {
      long seconds = run.options().quick() ? QUICK_UNIT_SECONDS : UNIT_SECONDS;
      if (run.disks().made()) {
        return seconds * DRIVE_MB_S * MEGA;
      }
      Path folder = run.disks().folders().get(0);
      // A modelled drive keeps its contents in memory.
      long roomMb =
          run.disks().onlyDevice().modelled()
              ? 1000L * FREE_GIB
              : Files.getFileStore(folder).getUsableSpace() / MEGA * 3 / 4;
      return Math.min(seconds * mbPerSecond(folder), roomMb / Size.ALL_UNITS) * MEGA;
    }

    private static long mbPerSecond(Path folder) throws IOException {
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
}
