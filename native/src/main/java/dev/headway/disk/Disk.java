package dev.headway.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The disk behind a folder, as sysfs shows it. Needs no native library, and sends no command. The
 * switches are read anew on each call; one that cannot be read is off.
 */
public final class Disk {
  /** Deeper than any real stack of devices. */
  private static final int MAX_DEPTH = 16;

  private final Path sysfsFolder;

  private Disk(Path sysfsFolder) {
    this.sysfsFolder = sysfsFolder;
  }

  /**
   * Finds the disk.
   *
   * @throws IOException if the folder is missing or on no block device, as on tmpfs or NFS
   */
  public static Disk of(Path folder) throws IOException {
    return of(folder, Sysfs.ROOT, Paths.get("/proc/self/mountinfo"));
  }

  /** As {@link #of(Path)}, with sysfs and the mount table in other places. */
  public static Disk of(Path folder, Path sysfs, Path mountInfo) throws IOException {
    Sysfs devices = new Sysfs(sysfs);
    Optional<Path> device = devices.deviceHolding(folder);
    if (!device.isPresent()) {
      // btrfs gives its files an anonymous device; the mount's source is the real one.
      String source =
          Mount.holding(folder.toRealPath(), mountInfo).map(mount -> mount.source).orElse("");
      device = deviceOfSource(source, devices);
      if (!device.isPresent()) {
        throw new IOException(
            "Cannot find the disk of "
                + folder
                + ": it is mounted from '"
                + source
                + "', which sysfs does not show as a block device; use a folder on a local disk");
      }
    }
    return behind(device.get());
  }

  /**
   * The disk of a filesystem, by that one's major and minor number, such as {@code 8:1}.
   *
   * @throws IOException if it is on no block device
   */
  public static Disk ofDevice(String number, Path sysfs, Path mountInfo) throws IOException {
    Sysfs devices = new Sysfs(sysfs);
    Optional<Path> device = devices.device(number);
    if (!device.isPresent()) {
      for (Mount mount : Mount.all(mountInfo)) {
        if (mount.device.equals(number)) {
          device = deviceOfSource(mount.source, devices);
          break;
        }
      }
    }
    return behind(device.orElseThrow(() -> new IOException(number + " is no block device")));
  }

  private static Optional<Path> deviceOfSource(String source, Sysfs devices) throws IOException {
    return source.startsWith("/") && new File(source).exists()
        ? devices.deviceOfNode(Paths.get(source))
        : Optional.empty();
  }

  private static Disk behind(Path device) throws IOException {
    Path top = wholeDisk(device);
    Set<Path> bottom = new HashSet<>();
    collectBottom(top, 0, bottom);
    return new Disk(bottom.size() == 1 ? bottom.iterator().next() : top);
  }

  /**
   * The kernel's name, such as {@code sda}. A partition, or a stack such as LVM on exactly one
   * disk, has that disk's name; a stack on several disks has its own.
   */
  public String name() {
    return String.valueOf(sysfsFolder.getFileName());
  }

  /** Whether the kernel takes it for a hard disk. RAID cards and virtual disks can be wrong. */
  public boolean isRotational() {
    return isOn("queue/rotational");
  }

  /** Whether the kernel sends realtime I/O to this drive as NCQ high priority. */
  public boolean ncqPriorityEnabled() {
    return isOn("device/ncq_prio_enable") || isOn("device/sas_ncq_prio_enable");
  }

  /** Whether the kernel passes Command Duration Limit hints to this drive. */
  public boolean durationLimitsEnabled() {
    return isOn("device/cdl_enable");
  }

  /** The text of a file below the disk's folder in sysfs, such as {@code device/model}. */
  public Optional<String> attribute(String name) {
    return Sysfs.read(sysfsFolder.resolve(name));
  }

  @Override
  public String toString() {
    return name();
  }

  private boolean isOn(String attribute) {
    return attribute(attribute).orElse("").equals("1");
  }

  private static Path wholeDisk(Path device) throws IOException {
    return (Files.exists(device.resolve("partition")) ? device.resolve("..") : device).toRealPath();
  }

  private static void collectBottom(Path disk, int depth, Set<Path> bottom) throws IOException {
    File[] below = disk.resolve("slaves").toFile().listFiles();
    if (below == null || below.length == 0) {
      bottom.add(disk);
      return;
    }
    if (depth == MAX_DEPTH) {
      throw new IOException(disk + " is stacked more than " + MAX_DEPTH + " devices deep");
    }
    for (File device : below) {
      collectBottom(wholeDisk(device.toPath()), depth + 1, bottom);
    }
  }
}
