package dev.headway.yarn;

import dev.headway.disk.Disk;
import dev.headway.disk.KernelRelease;
import dev.headway.disk.Mount;
import dev.headway.yarn.cgroup.Direction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** A hard disk under the NodeManager's local folders. */
final class HardDisk {
  final String name;

  /** As {@code MAJOR:MINOR}. */
  final String number;

  final boolean honoursIdleClass;

  private final Set<Direction> limitable = EnumSet.allOf(Direction.class);
  private final Set<Object> filesystems = new HashSet<>();

  HardDisk(Disk disk) throws IOException {
    name = disk.name();
    number = disk.attribute("dev").orElseThrow(() -> new IOException(disk + " has no number"));
    honoursIdleClass = KernelRelease.running().honoursIdleClass(disk);
  }

  /** Takes note of a local folder that is on this disk. */
  void add(Path folder) throws IOException {
    filesystems.add(filesystemOf(folder));
    if (!Mount.holding(folder.toRealPath(), Paths.get("/proc/self/mountinfo"))
        .filter(HardDisk::commitsWithoutData)
        .isPresent()) {
      limitable.remove(Direction.WRITE);
    }
  }

  /** What a limit may slow without harm to others. */
  Set<Direction> limitable() {
    return limitable;
  }

  boolean hasAny(Set<Object> some) {
    return some.stream().anyMatch(filesystems::contains);
  }

  static Object filesystemOf(Path file) throws IOException {
    return Files.getAttribute(file, "unix:dev");
  }

  /**
   * A commit of ext4's journal otherwise waits for the data of every file in it. So a limit on one
   * writer would hold up the syncs of all, and the DataNode's too.
   */
  private static boolean commitsWithoutData(Mount mount) {
    return mount.type.equals("xfs") || mount.has("data=writeback");
  }
}
