package dev.headway.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The disk behind a folder, as sysfs shows it. Needs no native library, and sends no command. The
 * switches are read anew on each call; one that cannot be read is off.
 */
public final class Disk {
  /** Deeper than any real stack of devices. */
  private static final int MAX_DEPTH = 16;

  private final Path sysfsFolder;

  /** The devices at the bottom of its stack. */
  private final Set<Path> drives;

  /** The disk whose scheduler it has, or null for its own. */
  private final @Nullable Disk leader;

  private Disk(Path sysfsFolder, Set<Path> drives, @Nullable Disk leader) {
    this.sysfsFolder = sysfsFolder;
    this.drives = drives;
    this.leader = leader;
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
    Set<Path> drives = new HashSet<>();
    Path carrier = descend(wholeDisk(device), 0, drives);
    // One SSD may be the cache of many hard disks, which does not make them one.
    if (drives.stream().anyMatch(Disk::spins)) {
      drives.removeIf(drive -> !spins(drive));
    }
    return new Disk(carrier, drives, null);
  }

  /** The name of its scheduler: the {@link #deviceName} of its {@link #leader}. */
  public String name() {
    return leader().deviceName();
  }

  /**
   * The kernel's name, such as {@code sda}, for the lowest whole device that all its I/O passes. So
   * a partition or LVM on one disk has that disk's name, and LVM on an md mirror has the mirror's.
   */
  public String deviceName() {
    return String.valueOf(sysfsFolder.getFileName());
  }

  /** Whether both have a drive in common, as two md arrays on partitions of the same disks do. */
  public boolean sharesDriveWith(Disk other) {
    return !Collections.disjoint(drives, other.drives);
  }

  /** The same device, under the scheduler that another has. */
  public Disk scheduledWith(Disk other) {
    return new Disk(sysfsFolder, drives, other.leader());
  }

  /** The disk after which its scheduler is named: itself, unless {@link #scheduledWith} made it. */
  public Disk leader() {
    return leader == null ? this : leader;
  }

  /** Whether the kernel takes it for a hard disk. RAID cards and virtual disks can be wrong. */
  public boolean isRotational() {
    return spins(sysfsFolder);
  }

  /** Whether the kernel sends realtime I/O to this drive as NCQ high priority. */
  public boolean ncqPriorityEnabled() {
    return isOn("device/ncq_prio_enable") || isOn("device/sas_ncq_prio_enable");
  }

  /** Whether the kernel passes Command Duration Limit hints to this drive. */
  public boolean durationLimitsEnabled() {
    return isOn("device/cdl_enable");
  }

  /** {@code write back} or {@code write through}, as the device has told the kernel. */
  public Optional<String> writeCache() {
    return attribute("queue/write_cache");
  }

  /**
   * The kernel's I/O scheduler, such as {@code mq-deadline} or {@code none}. A stack that only
   * passes I/O on has its drives', with a plus sign between those that differ.
   */
  public Optional<String> kernelScheduler() {
    boolean queues = Files.exists(sysfsFolder.resolve("mq"));
    Set<String> names = new TreeSet<>();
    for (Path device : queues ? Collections.singleton(sysfsFolder) : drives) {
      Sysfs.read(device.resolve("queue/scheduler"))
          .ifPresent(all -> names.add(all.replaceFirst(".*\\[(.*)].*", "$1")));
    }
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join("+", names));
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

  private static boolean spins(Path disk) {
    return Sysfs.read(disk.resolve("queue/rotational")).equals(Optional.of("1"));
  }

  /** Collects the drives below a disk, and returns the lowest device that all its I/O passes. */
  private static Path descend(Path disk, int depth, Set<Path> drives) throws IOException {
    File[] below = Sysfs.entries(disk.resolve("slaves"));
    if (below.length == 0) {
      drives.add(disk);
      return disk;
    }
    if (depth == MAX_DEPTH) {
      throw new IOException(disk + " is stacked more than " + MAX_DEPTH + " devices deep");
    }
    Set<Path> carriers = new HashSet<>();
    for (File device : below) {
      carriers.add(descend(wholeDisk(device.toPath()), depth + 1, drives));
    }
    return carriers.size() == 1 ? carriers.iterator().next() : disk;
  }
}
