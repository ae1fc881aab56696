package dev.headway.datanode;

import dev.headway.core.Limits;
import dev.headway.core.Shares;
import dev.headway.disk.Disk;
import dev.headway.settings.DiskKind;
import dev.headway.settings.ReadPath;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/** Which of a DataNode's volumes are scheduled, with one gate for each disk behind them. */
final class Volumes {
  private final Setting.Source settings;
  private final Limits limits;
  private final Shares shares;
  private final Sizes sizes;
  private final Counters counters;
  private final Budget writeBudget;
  private final boolean turns;
  private final Map<String, Writeback> disks = new HashMap<>();
  private boolean stopped;

  /** Replaced whole, so that requests need no lock. Empty for a volume that passes through. */
  private volatile Map<FsVolumeSpi, Optional<Volume>> known = Collections.emptyMap();

  Volumes(Setting.Source settings, Limits limits, Sizes sizes, Counters counters) {
    this.settings = settings;
    this.limits = limits;
    this.shares = RuledShares.in(settings);
    this.sizes = sizes;
    this.counters = counters;
    this.writeBudget = Budget.forWriters(Settings.STAGING_BYTES.in(settings));
    this.turns = Settings.TURNS.in(settings);
  }

  /** The volume of a replica, which then is a local one; null if it is left to stock Hadoop. */
  @Nullable Volume of(Replica replica) {
    if (!(replica instanceof LocalReplica)) {
      return null;
    }
    // Hadoop 3.3 has this method on the class only, not on the interface.
    FsVolumeSpi volume = ((LocalReplica) replica).getVolume();
    Volume found = known.getOrDefault(volume, Optional.empty()).orElse(null);
    return found == null || found.isAbandoned() ? null : found;
  }

  /** Takes on the volumes that are new, and lets go of those that are gone. */
  synchronized void follow(FsDatasetSpi<?> dataset) throws IOException {
    if (!stopped) {
      try (FsDatasetSpi.FsVolumeReferences present = dataset.getFsVolumeReferences()) {
        update(present);
      }
    }
  }

  synchronized void stop() {
    stopped = true;
    update(Collections.emptyList());
  }

  private void update(Iterable<? extends FsVolumeSpi> present) {
    Map<FsVolumeSpi, Optional<Volume>> former = new IdentityHashMap<>(known);
    Map<FsVolumeSpi, Optional<Volume>> current = new IdentityHashMap<>();
    for (FsVolumeSpi volume : present) {
      current.put(volume, former.containsKey(volume) ? former.remove(volume) : adopt(volume));
    }
    known = current;
    former.values().forEach(gone -> gone.ifPresent(volume -> volume.raw.close()));
    Set<String> inUse =
        current.values().stream()
            .map(volume -> volume.map(scheduled -> scheduled.diskName).orElse(""))
            .collect(Collectors.toSet());
    disks.forEach(
        (name, disk) -> {
          if (!inUse.contains(name)) {
            disk.gate.stop();
          }
        });
    disks.keySet().retainAll(inUse);
  }

  private Optional<Volume> adopt(FsVolumeSpi volume) {
    if (volume.isTransientStorage() || volume.getStorageType() == StorageType.PROVIDED) {
      return Optional.empty();
    }
    Path folder = Paths.get(volume.getBaseURI().getPath());
    try {
      return adopt(folder, volume.getStorageType() == StorageType.SSD);
    } catch (IOException | IllegalArgumentException e) {
      counters.count(Counter.FAULTS);
      Counters.LOG.warn("Headway leaves {} to stock Hadoop: {}", folder, e.getMessage());
      return Optional.empty();
    }
  }

  private Optional<Volume> adopt(Path folder, boolean labelledSsd) throws IOException {
    String name = folder.toString();
    DiskKind kind = Settings.DISK_KIND.forVolume(settings, name);
    ReadPath asked = Settings.READ_PATH.forVolume(settings, name);
    Path rawDevice = Settings.RAW_DEVICE.forVolume(settings, name).orElse(null);
    List<Duration> durationLimits = Settings.DEADLINE_LIMITS.forVolume(settings, name);
    Disk disk = kind == DiskKind.SSD ? null : Disk.of(folder);
    if (disk == null || (kind == DiskKind.AUTO && (labelledSsd || !disk.isRotational()))) {
      Counters.LOG.info("Headway passes {} straight through: it is not on a hard disk.", name);
      return Optional.empty();
    }
    PathChoice choice = PathChoice.of(asked, folder, disk, rawDevice);
    Counters.LOG.info(
        "Headway serves {} on {}, with turns {} and read path {} ({}).",
        name,
        disk.name(),
        turns ? "on" : "off",
        choice.path,
        choice.reason);
    Writeback writeback =
        turns ? disks.computeIfAbsent(disk.name(), diskName -> startDisk(diskName, folder)) : null;
    RawReads raw = new RawReads(choice.reader, name, counters);
    return Optional.of(new Volume(disk.name(), writeback, choice, raw, durationLimits));
  }

  private Writeback startDisk(String name, Path folder) {
    Gate gate = new Gate(limits, shares, DiskProfile.startingCosts(folder), counters);
    Writeback writeback = new Writeback(gate, sizes, writeBudget, counters);
    gate.start(name, writeback::sweep, writeback::abandon);
    return writeback;
  }
}
