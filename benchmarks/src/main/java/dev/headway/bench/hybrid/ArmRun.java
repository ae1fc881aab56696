package dev.headway.bench.hybrid;

import com.google.common.io.Closer;
import dev.headway.bench.OldRun;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Samples;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs one arm on a new cluster, so that no profile or storage policy is left from the last. */
record ArmRun(OldRun run, Mix mix, Path ssdParent) {
  ArmResult measure(Arm arm) throws IOException {
    try (Closer closer = Closer.create()) {
      Path ssd = closer.register(new ScratchFolder(ssdParent)).path();
      List<Path> disks = new ArrayList<>();
      for (Path volume : run.disks().volumes()) {
        disks.add(closer.register(new ScratchFolder(volume)).path());
      }
      ClusterOptions stock = ClusterOptions.on(disks).withSettings(run.stock().settings());
      LocalCluster cluster = closer.register(run.start(arm.on(stock).withSsd(ssd)));
      Load load = closer.register(new Load(mix, cluster));
      load.prepare();
      run.disks().sync();
      BlockFiles.of(cluster, "/hybrid/input", run.disks()).evict();
      run.progress().say("  measuring");

      long ssdBefore = blockBytes(List.of(ssd));
      long disksBefore = blockBytes(disks);
      long busyBefore = busyMillis();
      Window start = Window.now(cluster, run.disks());
      load.run();
      run.disks().sync();
      LinuxFile.syncFilesystem(ssd);
      Window window = Window.now(cluster, run.disks()).since(start);
      long busyMillis = busyMillis() - busyBefore;
      long ssdGrowth = blockBytes(List.of(ssd)) - ssdBefore;
      long writtenBytes = ssdGrowth + blockBytes(disks) - disksBefore;
      // What has been moved away wore the SSD too.
      long ssdBytes = Math.max(ssdGrowth, window.agent().getOrZero("SsdBytes"));
      load.check();

      Map<String, Object> figures = new LinkedHashMap<>();
      window.describe(figures);
      long modelNanos = window.model().getOrZero("busy_ns");
      figures.put("hdd_seconds", modelNanos > 0 ? modelNanos / 1e9 : busyMillis / 1e3);
      figures.put("ssd_bytes", ssdBytes);
      figures.put("written_bytes", writtenBytes);
      figures.put("ssd_percent", 100.0 * ssdBytes / Math.max(1, writtenBytes));
      figures.put("errors", load.failures().size());
      describe(load.samples(Load.Kind.values()), figures);
      for (Load.Kind kind : Load.Kind.values()) {
        Map<String, Object> own = new LinkedHashMap<>();
        describe(load.samples(kind), own);
        figures.put(kind.name().toLowerCase(Locale.ROOT), own);
      }
      List<String> unmet = new ArrayList<>();
      load.failures().stream().limit(1).forEach(first -> unmet.add("work failed: " + first));
      if (arm.agent()) {
        window.agentTrouble().ifPresent(unmet::add);
      }
      long inputBytes = mix.inputs().stream().mapToLong(PatternFile::bytes).sum();
      if (window.device().get("read_bytes") < inputBytes) {
        unmet.add("not all of the readers' input came from the hard disk");
      }
      if (arm.usesSsd() != (ssdBytes > 0)) {
        unmet.add(ssdBytes + " bytes went to the SSD. Is its filesystem nearly full?");
      }
      List<String> notes = new ArrayList<>(window.noise());
      if (window.agent().getOrZero("ColdMoves") > 0) {
        notes.add("the SSD's filesystem is past the high-water mark, so blocks moved back");
      }
      return ArmResult.checked(arm.name(), arm.meaning(), figures, unmet, notes);
    }
  }

  private static void describe(Samples samples, Map<String, Object> figures) {
    figures.put("count", samples.latenciesMs().size());
    if (!samples.latenciesMs().isEmpty()) {
      samples.describe(figures);
    }
  }

  private long busyMillis() throws IOException {
    long millis = 0;
    for (BlockDevice device : run.disks().devices()) {
      millis += device.busyMillis();
    }
    return millis;
  }

  private static long blockBytes(List<Path> volumes) {
    return volumes.stream().mapToLong(volume -> blockBytes(volume.toFile())).sum();
  }

  /** Without checksums. A file that goes away meanwhile counts as empty. */
  private static long blockBytes(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.getName().matches("blk_\\d+") ? file.length() : 0;
    }
    long bytes = 0;
    for (File child : children) {
      bytes += blockBytes(child);
    }
    return bytes;
  }
}
