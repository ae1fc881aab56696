package dev.headway.datanode.volumes;

import dev.headway.disk.Disk;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives one scheduler to volumes that have a drive in common, directly or through other volumes.
 * Only volumes count: a mirror that holds the operating system does not join the disks under it.
 */
final class SharedDrives {
  private final List<Disk> served;
  private final List<Disk> all = new ArrayList<>();

  /** The disks of the volumes that are being served already, and of all that are new. */
  SharedDrives(List<Disk> served, List<Disk> arriving) {
    this.served = served;
    all.addAll(served);
    all.addAll(arriving);
  }

  /**
   * An arriving disk, under the scheduler of the first that it is joined to. Schedulers that run
   * are never merged, so one that its own device has comes before any other.
   */
  Disk join(Disk disk) {
    Stream<Disk> sameDevice =
        served.stream().filter(other -> other.deviceName().equals(disk.deviceName()));
    Stream<Disk> joined = all.stream().filter(joinedTo(disk)::contains);
    return disk.scheduledWith(Stream.concat(sameDevice, joined).findFirst().orElse(disk));
  }

  private List<Disk> joinedTo(Disk disk) {
    List<Disk> group = new ArrayList<>();
    group.add(disk);
    for (int i = 0; i < group.size(); i++) {
      for (Disk other : all) {
        if (other.sharesDriveWith(group.get(i)) && !group.contains(other)) {
          group.add(other);
        }
      }
    }
    return group;
  }
}
