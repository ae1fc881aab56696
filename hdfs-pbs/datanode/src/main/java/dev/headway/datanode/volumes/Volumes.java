package dev.headway.datanode.volumes;

import dev.headway.client.internal.Setting;
import dev.headway.core.device.Behaviour;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.journal.DiskUse;
import dev.headway.core.share.Ranks;
import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.admin.FixedSettings;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.DiskThreads;
import dev.headway.datanode.disk.HadoopIoStats;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.LimitedReads;
import dev.headway.datanode.disk.MachineMemory;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.read.DirectReads;
import dev.headway.datanode.read.RawReads;
import dev.headway.datanode.read.RawSamples;
import dev.headway.datanode.read.UncachedReads;
import dev.headway.datanode.write.Writeback;
import dev.headway.disk.Disk;
import dev.headway.disk.RawReader;
import dev.headway.profile.CommandFailures;
import dev.headway.profile.OwnTrials;
import dev.headway.profile.PathChoice;
import dev.headway.settings.DiskKind;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/**
 * Which of a DataNode's volumes are scheduled, with one scheduler for each disk behind them. These
 * exist only in the mode {@code on}, so leaving it is the same step that a fault takes. A volume
 * whose disk turns out to be an SSD takes that step too, and stays {@code off}.
 */
public final class Volumes {
  /** As {@link Disk#of(Path)}. */
  interface DiskFinder {
    Disk of(Path folder) throws IOException;
  }

  private static final String NO_HARD_DISK = "it is not on a hard disk";

  private final FixedSettings fixed;
  private final DeviceWatch watch;
  private final IoSizes sizes;
  private final int replicas;
  private final Counters counters;
  private final DescriptorShare descriptors;
  private final Consumer<Work> onWork;
  private final LongSupplier clock;
  private final StagingMemory writeMemory;
  private final boolean turns;
  private final int mostTenants;

  /**
   * Guards the set of volumes. Probing one on a sick disk takes long, so no switch waits for it.
   */
  private final Object following = new Object();

  private final Map<String, Ledger> ledgers = new HashMap<>();

  /** Kept when a disk's volumes leave, since the kernel does not forget them either. */
  private final Map<String, CommandFailures> commandFailures = new HashMap<>();

  /** The volumes whose kind no setting or label gives, served or not. Replaced whole. */
  private volatile Map<FsVolumeSpi, Arrival> judged = Collections.emptyMap();

  private final Map<String, Writeback> disks = new ConcurrentHashMap<>();
  private volatile Tuning tuning;
  private volatile Mode mode;
  private List<String> jobOrder = Collections.emptyList();
  private boolean stopped;

  // These are replaced whole, so that requests and the status need no lock.
  private volatile Map<FsVolumeSpi, ServedVolume> known = Collections.emptyMap();
  private volatile Map<FsVolumeSpi, String> reasonsToPass = Collections.emptyMap();
  private volatile Map<String, String> schedulerOfDevice = Collections.emptyMap();

  public Volumes(
      FixedSettings fixed,
      Tuning tuning,
      IoSizes sizes,
      int replicas,
      Counters counters,
      DescriptorShare descriptors,
      DeviceWatch watch,
      Consumer<Work> onWork,
      LongSupplier clock) {
    this.clock = clock;
    this.descriptors = descriptors;
    this.onWork = onWork;
    this.fixed = fixed;
    Setting.Source settings = fixed.inEffect()::get;
    this.tuning = tuning;
    this.mode = tuning.mode;
    this.watch = watch;
    this.sizes = sizes;
    this.replicas = replicas;
    this.counters = counters;
    this.writeMemory = MachineMemory.forWriters(Settings.STAGING_BYTES.in(settings));
    this.turns = Settings.TURNS.in(settings);
    this.mostTenants = Settings.METRICS_TENANTS.in(settings);
  }

  /** The replica that a DataNode serves for a block. */
  @SuppressWarnings("deprecation") // BlockSender finds its replica the same way.
  public static @Nullable Replica replica(DataNode datanode, ExtendedBlock block) {
    return datanode.getFSDataset().getReplica(block.getBlockPoolId(), block.getBlockId());
  }

  /** The volume of a replica, which then is a local one; null if it is left to stock Hadoop. */
  public @Nullable ServedVolume serving(Replica replica) {
    // Hadoop 3.3 has this method on the class only, not on the interface.
    return replica instanceof LocalReplica ? serving(((LocalReplica) replica).getVolume()) : null;
  }

  /** Null if it is left to stock Hadoop. */
  public @Nullable ServedVolume serving(FsVolumeSpi volume) {
    ServedVolume found = known.get(volume);
    return found == null || found.volume.mode == Mode.OFF || found.volume.isAbandoned()
        ? null
        : found;
  }

  /** As {@link #serving}, for a caller that needs only the disk. */
  public @Nullable Volume of(Replica replica) {
    ServedVolume found = serving(replica);
    return found == null ? null : found.volume;
  }

  /** Null if it is left to stock Hadoop. */
  public @Nullable Volume of(FsVolumeSpi volume) {
    ServedVolume found = serving(volume);
    return found == null ? null : found.volume;
  }

  /** The volumes that are scheduled in the mode {@code on}, by folder. */
  public List<ServedVolume> onHardDisks() {
    List<ServedVolume> volumes = new ArrayList<>(known.values());
    volumes.removeIf(served -> served.steppedAside);
    volumes.sort(Comparator.comparing(served -> served.volume.folder));
    return volumes;
  }

  /** The scheduled work on the device of this name; null while it takes no turns. Takes no lock. */
  public @Nullable DiskUse useOf(String deviceName) {
    Writeback disk = disks.get(schedulerOfDevice.getOrDefault(deviceName, deviceName));
    return disk == null || disk.scheduled.isStopped() ? null : disk.scheduled.use();
  }

  /** The other volumes' folders, each with the reason. */
  public Map<String, String> leftAlone() {
    Map<String, String> reasons = new TreeMap<>();
    reasonsToPass.forEach((volume, why) -> reasons.put(folderOf(volume), why));
    known.forEach(
        (volume, served) -> {
          if (served.steppedAside) {
            reasons.put(
                folderOf(volume), "its disk behaves like an SSD, which scheduling cannot help");
          }
        });
    return reasons;
  }

  /** What each folder's disk behaves like, where that has been found. */
  public Map<String, Behaviour.Verdict> verdicts() {
    Map<String, Behaviour.Verdict> verdicts = new HashMap<>();
    judged.forEach(
        (volume, arrival) ->
            watch
                .verdictOn(arrival.disk)
                .ifPresent(found -> verdicts.put(folderOf(volume), found)));
    return verdicts;
  }

  /** Takes on the volumes that are new, and lets go of those that are gone. */
  public void follow(FsDatasetSpi<?> dataset) throws IOException {
    follow(dataset, Disk::of);
  }

  void follow(FsDatasetSpi<?> dataset, DiskFinder finder) throws IOException {
    synchronized (following) {
      if (!stopped) {
        try (FsDatasetSpi.FsVolumeReferences present = dataset.getFsVolumeReferences()) {
          update(present, finder);
        }
      }
    }
  }

  /** Treats each volume as its disk now behaves. */
  void followVerdicts() {
    synchronized (following) {
      if (!stopped) {
        List<FsVolumeSpi> present = new ArrayList<>(known.keySet());
        present.addAll(reasonsToPass.keySet());
        update(present, Disk::of);
      }
    }
  }

  /** Changes the settings and the mode, also for requests that are waiting. */
  public synchronized void configure(Tuning newTuning, Mode newMode) {
    tuning = newTuning;
    mode = newMode;
    if (newMode != Mode.ON) {
      disks.values().forEach(disk -> disk.scheduled.stop());
    }
    disks.values().removeIf(disk -> disk.scheduled.isStopped());
    disks.values().forEach(disk -> disk.scheduled.configure(newTuning.limits, newTuning.shares));
    rank(jobOrder);
    publish(new IdentityHashMap<>(known));
  }

  /** Tells every disk the order of the running jobs. */
  public synchronized void rank(List<String> order) {
    jobOrder = order;
    Ranks ranks = ranks();
    disks.values().forEach(disk -> disk.scheduled.rankJobs(ranks));
  }

  private Ranks ranks() {
    return new Ranks(RuledShares.ladderOf(tuning.ranking), jobOrder);
  }

  public void stop() {
    synchronized (following) {
      stopped = true;
      update(Collections.emptyList(), Disk::of);
    }
  }

  private void update(Iterable<? extends FsVolumeSpi> present, DiskFinder finder) {
    Map<FsVolumeSpi, ServedVolume> former = new IdentityHashMap<>(known);
    Map<FsVolumeSpi, ServedVolume> current = new IdentityHashMap<>();
    Map<FsVolumeSpi, String> reasons = new IdentityHashMap<>();
    List<Arrival> arrivals = new ArrayList<>();
    Map<FsVolumeSpi, Arrival> toJudge = new IdentityHashMap<>();
    for (FsVolumeSpi volume : present) {
      Arrival watched = judged.get(volume);
      if (watched != null) {
        toJudge.put(volume, watched);
      }
      Behaviour.Verdict verdict =
          watched == null ? null : watch.verdictOn(watched.disk).orElse(null);
      if (former.containsKey(volume)) {
        current.put(volume, treat(former.remove(volume), verdict));
      } else if (watched != null && verdict != null && verdict.seeks()) {
        logChange("schedules", watched.folder, verdict);
        arrivals.add(watched);
      } else if (reasonsToPass.containsKey(volume)) {
        reasons.put(volume, reasonsToPass.get(volume));
      } else {
        examine(volume, finder, reasons, toJudge).ifPresent(arrivals::add);
      }
    }
    adopt(arrivals, current, reasons);
    // One that could not be served is not tried again.
    arrivals.stream()
        .filter(arrival -> !current.containsKey(arrival.volume))
        .forEach(arrival -> toJudge.remove(arrival.volume));
    // A key that leaves the files together with its volume awaits no restart.
    Set<String> left = new HashSet<>();
    Stream.of(known, reasonsToPass)
        .forEach(map -> map.keySet().forEach(v -> left.add(folderOf(v))));
    present.forEach(volume -> left.remove(folderOf(volume)));
    left.forEach(fixed::renew);
    ledgers.keySet().retainAll(diskNames(current));
    publish(current);
    // Only now, or a volume that is taken on would be in neither for a moment.
    reasonsToPass = reasons;
    former.values().forEach(gone -> gone.uncached.close());
    judged = toJudge;
    Map<Path, Disk> folders = new HashMap<>();
    toJudge.values().forEach(arrival -> folders.put(arrival.folder, arrival.disk));
    watch.follow(folders, this::followVerdicts);
  }

  private static ServedVolume treat(ServedVolume served, Behaviour.@Nullable Verdict verdict) {
    if (verdict == null || verdict.seeks() != served.steppedAside) {
      return served;
    }
    logChange(verdict.seeks() ? "schedules" : "stops scheduling", served.volume.folder, verdict);
    return served.aside(!verdict.seeks());
  }

  private static void logChange(String verb, Path folder, Behaviour.Verdict verdict) {
    Counters.LOG.info("Headway {} {}: its disk behaves like {}.", verb, folder, verdict);
  }

  /**
   * Puts these volumes to work in the present mode, and stops the schedulers that none of them has.
   */
  private synchronized void publish(Map<FsVolumeSpi, ServedVolume> volumes) {
    boolean scheduling = turns && mode == Mode.ON;
    watch.pause(mode == Mode.OFF);
    volumes.replaceAll(
        (key, served) ->
            served.steppedAside
                ? served.in(Mode.OFF, null)
                : served.in(mode, scheduling ? diskOf(served.volume) : null));
    known = volumes;
    Map<String, String> names = new HashMap<>();
    disksOf(volumes).forEach(disk -> names.put(disk.deviceName(), disk.name()));
    schedulerOfDevice = names;
    Set<String> inUse = new HashSet<>();
    onHardDisks().forEach(served -> inUse.add(served.volume.disk.name()));
    disks.forEach(
        (name, disk) -> {
          if (!scheduling || !inUse.contains(name)) {
            disk.scheduled.stop();
            disks.remove(name);
          }
        });
  }

  private static List<Disk> disksOf(Map<FsVolumeSpi, ServedVolume> volumes) {
    return volumes.values().stream().map(served -> served.volume.disk).collect(Collectors.toList());
  }

  private static Set<String> diskNames(Map<FsVolumeSpi, ServedVolume> volumes) {
    return disksOf(volumes).stream().map(Disk::name).collect(Collectors.toSet());
  }

  /** Empty for a volume that is left alone, which gets a reason. Either kind may be judged. */
  private Optional<Arrival> examine(
      FsVolumeSpi volume,
      DiskFinder finder,
      Map<FsVolumeSpi, String> reasons,
      Map<FsVolumeSpi, Arrival> toJudge) {
    if (volume.isTransientStorage() || volume.getStorageType() == StorageType.PROVIDED) {
      reasons.put(volume, "it is not on a disk");
      return Optional.empty();
    }
    try {
      // A name may be beyond this JVM's locale, which must cost only its own volume.
      Path folder = Paths.get(folderOf(volume));
      Setting.Source settings = fixed.renew(folder.toString());
      DiskKind kind = Settings.DISK_KIND.forVolume(settings, folder.toString());
      boolean labelledSsd = volume.getStorageType() == StorageType.SSD;
      Disk disk = kind == DiskKind.SSD ? null : finder.of(folder);
      if (disk != null && (kind == DiskKind.HDD || !labelledSsd)) {
        Arrival arrival = new Arrival(volume, folder, settings, disk);
        if (kind == DiskKind.AUTO) {
          toJudge.put(volume, arrival);
        }
        if (kind == DiskKind.HDD
            || watch.verdictOn(disk).map(Behaviour.Verdict::seeks).orElse(disk.isRotational())) {
          return Optional.of(arrival);
        }
      }
      Counters.LOG.info("Headway passes {} straight through: {}.", folder, NO_HARD_DISK);
      reasons.put(volume, NO_HARD_DISK);
    } catch (IOException | IllegalArgumentException e) {
      reasons.put(volume, fault(volume, e));
    }
    return Optional.empty();
  }

  private void adopt(
      List<Arrival> arrivals,
      Map<FsVolumeSpi, ServedVolume> adopted,
      Map<FsVolumeSpi, String> reasons) {
    // Hadoop's order changes from start to start, and the schedulers' names must not.
    arrivals.sort(Comparator.comparing(arrival -> arrival.folder));
    SharedDrives shared =
        new SharedDrives(
            disksOf(adopted),
            arrivals.stream().map(arrival -> arrival.disk).collect(Collectors.toList()));
    for (Arrival arrival : arrivals) {
      try {
        adopted.put(arrival.volume, adopt(arrival, shared.join(arrival.disk)));
      } catch (IllegalArgumentException e) {
        reasons.put(arrival.volume, fault(arrival.volume, e));
      }
    }
  }

  /** Counts and logs why a volume cannot be served, and returns that. */
  private String fault(FsVolumeSpi volume, Exception cause) {
    counters.count(Counter.FAULTS, "left a volume to stock Hadoop");
    Counters.LOG.warn(
        "Headway leaves {} to stock Hadoop: {}", folderOf(volume), cause.getMessage());
    return String.valueOf(cause.getMessage());
  }

  private ServedVolume adopt(Arrival arrival, Disk disk) {
    FsVolumeSpi volume = arrival.volume;
    Path folder = arrival.folder;
    String name = folder.toString();
    Setting.Source settings = arrival.settings;
    ReadPath asked = Settings.READ_PATH.forVolume(settings, name);
    Path rawDevice = Settings.RAW_DEVICE.forVolume(settings, name).orElse(null);
    DurationLimits limits = Settings.DEADLINE_LIMITS.forVolume(settings, name);
    CommandFailures failures =
        commandFailures.computeIfAbsent(disk.deviceName(), any -> new CommandFailures(clock));
    OwnTrials trials = new OwnTrials(folder, rawDevice, failures);
    PathChoice choice = PathChoice.of(asked, disk, limits, trials);
    Counters.LOG.info(
        "Headway serves {} on {}, with turns {} and read path {} ({}).{}",
        name,
        disk.name(),
        turns ? "on" : "off",
        choice.path,
        choice.reason,
        mode == Mode.ON ? "" : " Its mode is " + mode + ".");
    Ledger ledger =
        ledgers.computeIfAbsent(disk.name(), any -> new Ledger(mostTenants, clock, onWork));
    RawSamples samples =
        new RawSamples(() -> of(volume), descriptors, counters, RawSamples.newBackground(), clock);
    RawReader reader = trials.reader();
    RawReads.Device device = reader == null ? null : RawReads.Device.of(reader);
    UncachedReads uncached =
        choice.direct
            ? new DirectReads(counters)
            : new RawReads(device, name, failures, samples, counters);
    LimitedReads limited = new LimitedReads(limits, counters);
    DiskCosts costs = arrival.startingCosts();
    HadoopIoStats ioStats = new HadoopIoStats(volume, counters);
    return new ServedVolume(
        new Volume(folder, disk, costs, ledger, choice, ioStats, limited, clock),
        uncached,
        null,
        false);
  }

  private static String folderOf(FsVolumeSpi volume) {
    // Provided storage may have none.
    URI base = volume.getBaseURI();
    return base == null
        ? volume.getStorageID()
        : String.valueOf(base.getPath()).replaceFirst("(?<=.)/$", "");
  }

  private Writeback diskOf(Volume volume) {
    return disks.computeIfAbsent(volume.disk.name(), any -> startDisk(volume));
  }

  private Writeback startDisk(Volume volume) {
    ScheduledDisk disk =
        new ScheduledDisk(tuning.limits, tuning.shares, volume.costs, counters, clock);
    disk.rankJobs(ranks());
    Writeback writeback =
        new Writeback(
            disk,
            sizes,
            writeMemory,
            MachineMemory.dirtyExpiryNanos(),
            counters,
            () -> tuning.jobSyncNanos(replicas));
    DiskThreads.start(
        disk, volume.disk.name(), volume.ledger, writeback::sweep, writeback::abandon);
    return writeback;
  }
}
