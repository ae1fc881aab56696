package dev.headway.datanode.local;

import dev.headway.core.stream.RecentlyUsed;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.ForeignFile;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.read.ForeignRead;
import dev.headway.datanode.read.Readers;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.datanode.write.ForeignWrite;
import dev.headway.datanode.write.Writeback;
import dev.headway.disk.Disk;
import dev.headway.disk.LocalSocket;
import dev.headway.disk.OpenFile;
import dev.headway.disk.Sysfs;
import dev.headway.local.Ask;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Puts a file that another process has passed into the turns of the disk that it lies on. */
public final class LocalFiles {
  private static final int MOST_DEVICES = 256;

  /** A device's number may be given to another after a hot swap. */
  private static final long REMEMBER_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Volumes volumes;
  private final Readers readers;
  private final IoSizes sizes;
  private final DescriptorShare descriptors;
  private final LocalWork work;
  private final Counters counters;
  private final LongSupplier clock;
  private final Map<String, Optional<Disk>> disks =
      Collections.synchronizedMap(new RecentlyUsed<>(MOST_DEVICES));
  private volatile long forgottenAtNanos;

  public LocalFiles(
      Volumes volumes,
      Readers readers,
      IoSizes sizes,
      DescriptorShare descriptors,
      LocalWork work,
      Counters counters,
      LongSupplier clock) {
    this.volumes = volumes;
    this.readers = readers;
    this.sizes = sizes;
    this.descriptors = descriptors;
    this.work = work;
    this.counters = counters;
    this.clock = clock;
    this.forgottenAtNanos = clock.getAsLong();
  }

  /** Null if its disk takes no turns. Otherwise the result has taken the file over. */
  @Nullable ForeignFile open(LocalSocket process, Ask first, OpenFile file) throws IOException {
    ServedVolume served = diskOf(file.device()).map(this::volumeOn).orElse(null);
    Writeback writeback = served == null ? null : served.writeback;
    if (served == null || writeback == null) {
      return null;
    }
    Requester requester = work.requester(process, first);
    Volume volume = served.volume.forOthers(counters);
    descriptors.noteRequest();
    // One for the file, and one for the socket.
    BlockFiles files =
        BlockFiles.of(file, sizes, descriptors.take(DescriptorShare.Use.ORDINARY, 2));
    return first.kind == Ask.Kind.WRITE
        ? new ForeignWrite(descriptors, volume, writeback, requester, files, first.offset)
        : new ForeignRead(readers, volume, writeback.scheduled, requester, files);
  }

  private @Nullable ServedVolume volumeOn(Disk disk) {
    return volumes.onHardDisks().stream()
        .filter(served -> served.volume.disk.sharesDriveWith(disk))
        .filter(served -> !served.volume.isAbandoned())
        .findFirst()
        .orElse(null);
  }

  private Optional<Disk> diskOf(String device) {
    if (clock.getAsLong() - forgottenAtNanos > REMEMBER_NANOS) {
      forgottenAtNanos = clock.getAsLong();
      disks.clear();
    }
    return disks.computeIfAbsent(device, LocalFiles::find);
  }

  private static Optional<Disk> find(String device) {
    try {
      return Optional.of(Disk.ofDevice(device, Sysfs.ROOT, Paths.get("/proc/self/mountinfo")));
    } catch (IOException onNoDisk) {
      return Optional.empty();
    }
  }
}
