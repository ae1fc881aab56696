package dev.headway.datanode.disk;

import dev.headway.core.device.DiskCosts;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.disk.Disk;
import dev.headway.profile.PathChoice;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A DataNode's folder on a hard disk, in one mode. A request keeps the one that it began with. */
public final class Volume {
  public final Path folder;
  public final Disk disk;

  /** What each new scheduler of the disk starts from. */
  public final DiskCosts costs;

  public final Mode mode;

  /** Shared with the disk's other volumes, as the scheduler is. */
  public final Ledger ledger;

  /** Null when nothing takes turns. */
  public final @Nullable ScheduledDisk scheduled;

  public final HadoopIoStats ioStats;
  public final ReadClock readClock;
  public final VolumeRuns runs;
  public final HotChecksums hotChecksums;
  public final PathChoice choice;
  final LimitedReads limitedReads;
  final BlockAddresses addresses;
  private final LongSupplier clock;

  /** A volume that is off. */
  public Volume(
      Path folder,
      Disk disk,
      DiskCosts costs,
      Ledger ledger,
      PathChoice choice,
      HadoopIoStats ioStats,
      LimitedReads limitedReads,
      LongSupplier clock) {
    this.folder = folder;
    this.disk = disk;
    this.costs = costs;
    this.mode = Mode.OFF;
    this.ledger = ledger;
    this.scheduled = null;
    this.ioStats = ioStats;
    this.readClock = new ReadClock();
    this.runs = new VolumeRuns(clock);
    this.hotChecksums = new HotChecksums(clock);
    this.addresses = new BlockAddresses();
    this.choice = choice;
    this.limitedReads = limitedReads;
    this.clock = clock;
  }

  /** The same volume in another mode. */
  public Volume(Volume former, Mode mode, @Nullable ScheduledDisk scheduled) {
    this(former, mode, scheduled, former.ioStats);
  }

  private Volume(
      Volume former, Mode mode, @Nullable ScheduledDisk scheduled, HadoopIoStats ioStats) {
    this.folder = former.folder;
    this.disk = former.disk;
    this.costs = former.costs;
    this.mode = mode;
    this.ledger = former.ledger;
    this.scheduled = scheduled;
    this.ioStats = ioStats;
    this.readClock = scheduled == null ? former.readClock : scheduled.reads;
    this.runs = former.runs;
    this.hotChecksums = former.hotChecksums;
    this.addresses = former.addresses;
    this.choice = former.choice;
    this.limitedReads = former.limitedReads;
    this.clock = former.clock;
  }

  /** The same for other processes' files, whose errors and times Hadoop must not blame on it. */
  public Volume forOthers(Counters counters) {
    return new Volume(this, mode, scheduled, new HadoopIoStats(null, counters));
  }

  /** The time by the clock that its scheduler has too. */
  public long nanoTime() {
    return clock.getAsLong();
  }

  boolean isKernelPath() {
    return choice.path == ReadPath.KERNEL;
  }

  /** Whether a high read through the page cache has I/O class RT at the drive. */
  public boolean stagesWithPriority() {
    return isKernelPath() && !choice.direct;
  }

  /** Whether the disk's scheduler has stopped, which leaves the volume to stock Hadoop. */
  public boolean isAbandoned() {
    return scheduled != null && scheduled.isStopped();
  }
}
