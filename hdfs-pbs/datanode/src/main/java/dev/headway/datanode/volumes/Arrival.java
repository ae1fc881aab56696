package dev.headway.datanode.volumes;

import dev.headway.client.internal.Setting;
import dev.headway.core.device.DiskCosts;
import dev.headway.datanode.books.Counters;
import dev.headway.disk.Disk;
import dev.headway.profile.DiskProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;

/** A volume that may be on a hard disk, with its settings as they were when it came. */
final class Arrival {
  final FsVolumeSpi volume;
  final Path folder;
  final Setting.Source settings;
  final Disk disk;

  Arrival(FsVolumeSpi volume, Path folder, Setting.Source settings, Disk disk) {
    this.volume = volume;
    this.folder = folder;
    this.settings = settings;
    this.disk = disk;
  }

  /** What the scheduler of its disk starts from, and then corrects as it runs. */
  DiskCosts startingCosts() {
    try {
      Optional<Path> file = DiskProfile.fileFor(folder);
      if (file.isPresent()) {
        DiskProfile profile = DiskProfile.read(file.get());
        Counters.LOG.info("Headway starts from the profile {}: {}.", file.get(), profile);
        return new DiskCosts(profile.sequentialBytesPerSecond, profile.positioningNanos);
      }
    } catch (IOException e) {
      Counters.LOG.warn(
          "Headway learns the disk of {} without a profile: {}. Run headway calibrate again.",
          folder,
          e.getMessage());
    }
    return DiskCosts.TYPICAL;
  }
}
