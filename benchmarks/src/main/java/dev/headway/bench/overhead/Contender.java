package dev.headway.bench.overhead;

import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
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
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** An arm's own HDFS and its stock client, which stay up beside the other's to take turns. */
final class Contender {
  private final Arm arm;
  private final Disks disks;
  private final BlockDevice ssd;
  private final LocalCluster cluster;
  private final DistributedFileSystem hdfs;
  private final Map<PatternFile, BlockFiles> inputs = new HashMap<>();
  private final Map<Trial, Timings> timings = new EnumMap<>(Trial.class);
  private final byte[] buffer = new byte[Trial.PREAD_BYTES];

  /** Every arm makes the same preads. */
  private final Random offsets = new Random(1);

  private Window start;
  private int outputs;
  private Duration cpuAtRound = Duration.ZERO;
  private long roundNanos;
  private long roundDeviceBytes;

  /** Starts the cluster and loads it. */
  Contender(Arm arm, BenchRun run, Path ssdParent) throws IOException {
    this.arm = arm;
    disks = run.disks();
    ssd = BlockDevice.under(ssdParent);
    Path ssdVolume = run.keep(new ScratchFolder(ssdParent)).path();
    ClusterOptions stock =
        run.fresh(run.stock())
            .hdfsOnly()
            .withSsd(ssdVolume)
            .withSettings(Map.of(Settings.DISK_KIND.key() + "." + ssdVolume, "ssd"));
    cluster = run.keep(run.start(arm.on(stock), "logs/" + arm.name()));
    hdfs = run.keep(cluster.newFileSystem());
    var onSsd = new org.apache.hadoop.fs.Path(Place.SSD.folder);
    hdfs.mkdirs(onSsd);
    hdfs.setStoragePolicy(onSsd, "ALL_SSD");
    for (Place place : Place.values()) {
      List<Path> volumes = place == Place.SSD ? List.of(ssdVolume) : stock.volumes();
      for (PatternFile file : place.inputs) {
        file.write(hdfs);
        inputs.put(file, BlockFiles.of(hdfs, file.path(), volumes));
      }
      disks.sync();
    }
    LinuxFile.syncFilesystem(ssdVolume);
    BlockFiles.of(hdfs, Place.CACHE.folder, stock.volumes()).hold(run::keep);
    start = Window.now(cluster, disks);
  }

  /** Forgets the rounds so far, which were for the JIT compilers. */
  void endWarmUp() throws IOException {
    timings.clear();
    start = Window.now(cluster, disks);
  }

  /** The CPU time comes in coarse steps, so it is read around all of a round's slices. */
  void beginRound() throws IOException {
    cpuAtRound = cluster.cpuTime(Daemon.DATANODE);
    roundNanos = 0;
    roundDeviceBytes = 0;
  }

  void perform(Trial trial, int slice) throws IOException {
    if (trial.place != Place.CACHE) {
      Objects.requireNonNull(inputs.get(trial.input(slice))).evict();
    }
    long bytesBefore = deviceBytes(trial);
    roundNanos += trial.kind == Kind.WRITE ? write(trial) : read(trial, trial.input(slice));
    roundDeviceBytes += deviceBytes(trial) - bytesBefore;
  }

  void endRound(Trial trial) throws IOException {
    double cpuSeconds = cluster.cpuTime(Daemon.DATANODE).minus(cpuAtRound).toNanos() / 1e9;
    timings
        .computeIfAbsent(trial, Timings::new)
        .add(roundNanos / 1e9, cpuSeconds, roundDeviceBytes);
  }

  ArmResult result() throws IOException {
    Findings found = new Findings(arm);
    Map<String, Object> rounds = new LinkedHashMap<>();
    timings.values().forEach(trial -> trial.describe(found, rounds));
    found.put("rounds", rounds);
    Window window = Window.now(cluster, disks).since(start);
    found.add(window);
    found.require(
        !arm.agent() || window.agent().getOrZero("TurnWriteBytes") > 0,
        "the hard disk was not scheduled");
    return found.result();
  }

  /** Checks every byte, and returns the nanoseconds that it took once the file was open. */
  private long read(Trial trial, PatternFile file) throws IOException {
    try (FSDataInputStream in = file.open(hdfs)) {
      long beganNanos = System.nanoTime();
      for (long done = 0; done < trial.sliceBytes(); done += buffer.length) {
        long offset = done;
        if (trial.kind == Kind.STREAM) {
          in.readFully(buffer);
        } else {
          offset = offsets.nextLong(file.bytes() - buffer.length);
          in.readFully(offset, buffer);
        }
        file.check(offset, buffer, buffer.length);
      }
      return System.nanoTime() - beganNanos;
    }
  }

  /** Ends with a sync, as the page cache alone would otherwise be measured. */
  private long write(Trial trial) throws IOException {
    var path = new org.apache.hadoop.fs.Path(trial.place.folder, "output-" + outputs++);
    try (FSDataOutputStream out = hdfs.create(path)) {
      long beganNanos = System.nanoTime();
      for (long offset = 0; offset < trial.sliceBytes(); offset += buffer.length) {
        PatternFile.fill(offset, buffer, buffer.length);
        out.write(buffer);
      }
      out.hsync();
      return System.nanoTime() - beganNanos;
    }
  }

  private long deviceBytes(Trial trial) throws IOException {
    return BlockDevice.completed(List.of(trial.place == Place.SSD ? ssd : disks.onlyDevice()))
        .get(trial.kind == Kind.WRITE ? "written_bytes" : "read_bytes");
  }
}
