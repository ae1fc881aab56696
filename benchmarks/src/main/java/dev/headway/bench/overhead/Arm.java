package dev.headway.bench.overhead;

import dev.headway.bench.OldRun;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.overhead.Trial.Kind;
import dev.headway.bench.overhead.Trial.Place;
import dev.headway.bench.report.ArmResult;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** An arm's own HDFS, which stays up beside the other's so that they can take turns. */
final class Arm {
  static final String STOCK = "stock";
  static final String HEADWAY = "headway";
  static final List<String> NAMES = List.of(STOCK, HEADWAY);

  private final String name;
  private final OldRun run;
  private final LocalCluster cluster;
  private final Client client;
  private final BlockDevice ssd;
  private final Map<PatternFile, BlockFiles> inputs = new LinkedHashMap<>();
  private final Map<Trial, Timings> timings = new LinkedHashMap<>();
  private Window start;
  private Duration cpuAtRound = Duration.ZERO;
  private long roundNanos;
  private long roundDeviceBytes;

  /** Starts the cluster and loads it. The closer ends it. */
  Arm(String name, OldRun run, Path ssdParent, Closer closer) throws IOException {
    this.name = name;
    this.run = run;
    this.ssd = BlockDevice.under(ssdParent);
    Path diskVolume = closer.register(new ScratchFolder(run.disks().volumes().get(0))).path();
    Path ssdVolume = closer.register(new ScratchFolder(ssdParent)).path();
    ClusterOptions stock =
        ClusterOptions.on(List.of(diskVolume))
            .hdfsOnly()
            .withSsd(ssdVolume)
            .withSettings(Map.of(Settings.DISK_KIND.key() + "." + ssdVolume, "ssd"))
            .withSettings(run.stock().settings());
    for (Daemon daemon : Daemon.values()) {
      run.out().claim("logs/" + name + "/" + daemon.logName());
    }
    cluster =
        closer.register(
            LocalCluster.start(
                name.equals(HEADWAY) ? stock.withAgentOn(Daemon.DATANODE) : stock,
                run.out().path().resolve("logs/" + name)));
    DistributedFileSystem hdfs = closer.register(cluster.newFileSystem());
    org.apache.hadoop.fs.Path onSsd = new org.apache.hadoop.fs.Path(Place.SSD.folder);
    hdfs.mkdirs(onSsd);
    hdfs.setStoragePolicy(onSsd, "ALL_SSD");
    for (Place place : Place.values()) {
      for (PatternFile file : place.inputs()) {
        file.write(hdfs);
        inputs.put(file, BlockFiles.of(hdfs, file.path(), List.of(diskVolume, ssdVolume)));
      }
      run.disks().sync();
    }
    LinuxFile.syncFilesystem(ssdVolume);
    for (PatternFile file : Place.CACHE.inputs()) {
      blocksOf(file).hold(closer);
    }
    client = new Client(hdfs);
    start = Window.now(cluster, run.disks());
  }

  /** Forgets the rounds so far, which were for the JIT compilers. */
  void endWarmUp() throws IOException {
    timings.clear();
    start = Window.now(cluster, run.disks());
  }

  /** The CPU time comes in coarse steps, so it is read around all of a round's slices. */
  void beginRound() throws IOException {
    cpuAtRound = cluster.cpuTime(Daemon.DATANODE);
    roundNanos = 0;
    roundDeviceBytes = 0;
  }

  void perform(Trial trial, int slice) throws IOException {
    if (trial.place() != Place.CACHE) {
      blocksOf(trial.input(slice)).evict();
    }
    long bytesBefore = deviceBytes(trial);
    roundNanos += client.perform(trial, slice);
    roundDeviceBytes += deviceBytes(trial) - bytesBefore;
  }

  void endRound(Trial trial) throws IOException {
    double cpuSeconds = cluster.cpuTime(Daemon.DATANODE).minus(cpuAtRound).toNanos() / 1e9;
    timings
        .computeIfAbsent(trial, Timings::new)
        .add(roundNanos / 1e9, cpuSeconds, roundDeviceBytes);
  }

  ArmResult result() throws IOException {
    Map<String, Object> figures = new LinkedHashMap<>();
    Map<String, Object> rounds = new LinkedHashMap<>();
    List<String> unmet = new ArrayList<>();
    for (Timings trial : timings.values()) {
      trial.describe(figures, rounds);
      unmet.addAll(trial.unmetClaims());
    }
    figures.put("rounds", rounds);
    Window window = Window.now(cluster, run.disks()).since(start);
    window.describe(figures);
    if (name.equals(HEADWAY)) {
      window.agentTrouble().ifPresent(unmet::add);
      if (window.agent().getOrZero("TurnWriteBytes") == 0) {
        unmet.add("the hard disk was not scheduled");
      }
    }
    String meaning = name.equals(HEADWAY) ? "The default settings" : "No agent";
    return ArmResult.checked(name, meaning, figures, unmet, window.noise());
  }

  private BlockFiles blocksOf(PatternFile file) {
    return Objects.requireNonNull(inputs.get(file));
  }

  private long deviceBytes(Trial trial) throws IOException {
    BlockDevice device = trial.place() == Place.SSD ? ssd : run.disks().onlyDevice();
    return BlockDevice.completed(List.of(device))
        .get(trial.kind() == Kind.WRITE ? "written_bytes" : "read_bytes");
  }
}
