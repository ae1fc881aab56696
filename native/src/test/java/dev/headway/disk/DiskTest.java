package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
  @TempDir Path sysfs;
  private Path folder;
  private Path mountInfo;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = Files.createDirectory(sysfs.resolve("data 1")).toRealPath();
    mountInfo = Files.writeString(sysfs.resolve("mountinfo"), "1 0 0:1 / / rw - tmpfs none rw\n");
  }

  @Test
  void aPartitionResolvesToItsDiskAndItsSwitches() throws IOException {
    Disk disk = diskOn(partition("sda", 1));
    assertThat(disk.name()).isEqualTo("sda");
    assertThat(disk.isRotational() || disk.ncqPriorityEnabled() || disk.durationLimitsEnabled())
        .isFalse();
    write("sda/queue/rotational", "1");
    write("sda/device/ncq_prio_enable", "0");
    write("sda/device/cdl_enable", "1");
    assertThat(disk.isRotational()).isTrue();
    assertThat(disk.durationLimitsEnabled()).isTrue();
    assertThat(disk.ncqPriorityEnabled()).isFalse();
    write("sda/device/ncq_prio_enable", "1");
    assertThat(disk.ncqPriorityEnabled()).isTrue();
    write("sda/device/ncq_prio_enable", "");
    write("sda/device/sas_ncq_prio_enable", "1");
    assertThat(disk.ncqPriorityEnabled()).isTrue();
  }

  @Test
  void aStackOnOneDiskResolvesToIt() throws IOException {
    Path top = stack("dm-1", stack("dm-0", partition("sdb", 1), partition("sdb", 2)));
    assertThat(diskOn(top).name()).isEqualTo("sdb");
  }

  @Test
  void aStackOnSeveralDisksIsTheLowestDeviceThatCarriesAllOfIt() throws IOException {
    Path mirror = stack("md0", partition("sda", 1), partition("sdb", 1));
    assertThat(diskOn(stack("dm-0", mirror)).name()).isEqualTo("md0");

    Path thinPool = stack("dm-3", stack("dm-1", mirror), stack("dm-2", mirror));
    assertThat(diskOn(stack("dm-4", thinPool)).name()).isEqualTo("md0");

    Path spanning = stack("dm-5", mirror, partition("sdc", 1));
    assertThat(diskOn(stack("dm-6", spanning)).name()).isEqualTo("dm-5");
  }

  @Test
  void thePartitionsOfAMultipathDiskAreThatDisk() throws IOException {
    Path multipath = stack("dm-0", stack("sdc"), stack("sdd"));
    assertThat(diskOn(stack("dm-1", multipath)).name()).isEqualTo("dm-0");
    assertThat(diskOn(stack("dm-2", multipath)).name()).isEqualTo("dm-0");
  }

  @Test
  void stacksShareTheirHardDisksButNotTheirCache() throws IOException {
    write("sda/queue/rotational", "1");
    write("sdb/queue/rotational", "1");
    Disk first = diskOn(stack("dm-0", partition("sda", 1), partition("nvme0n1", 1)));
    Disk second = diskOn(stack("dm-1", partition("sdb", 1), partition("nvme0n1", 2)));
    Disk mirror = diskOn(stack("md0", partition("sda", 2), partition("sdb", 2)));

    assertThat(first.sharesDriveWith(second)).isFalse();
    assertThat(first.sharesDriveWith(mirror) && mirror.sharesDriveWith(second)).isTrue();
  }

  @Test
  void theKernelSchedulerIsThatOfTheDevicesThatQueueRequests() throws IOException {
    Disk stack = diskOn(stack("dm-0", partition("sda", 1), partition("sdb", 1)));
    assertThat(stack.kernelScheduler()).isEmpty();

    write("dm-0/queue/scheduler", "none");
    write("sda/queue/scheduler", "none [mq-deadline] bfq ");
    write("sdb/queue/scheduler", "[mq-deadline] none");
    assertThat(stack.kernelScheduler()).hasValue("mq-deadline");
    write("sdb/queue/scheduler", "none mq-deadline [bfq]");
    assertThat(stack.kernelScheduler()).hasValue("bfq+mq-deadline");

    write("dm-0/mq/0/nr_tags", "256");
    assertThat(stack.kernelScheduler()).as("multipath").hasValue("none");
  }

  @Test
  void aStackThatContainsItselfIsAnError() throws IOException {
    Path top = stack("dm-0", stack("dm-0"));
    assertThatIOException().isThrownBy(() -> diskOn(top)).withMessageContaining("deep");
  }

  @Test
  void anAnonymousDeviceIsFoundByItsMountSource() throws IOException {
    // Any node will do for the source: only its number is read, and this one's is 1:3.
    link("1:3", partition("sdc", 2));
    String point = folder.toString().replace(" ", "\\040");
    Files.writeString(
        mountInfo,
        String.join(
            "\n",
            "2 1 0:2 / " + point + " rw - tmpfs hidden rw",
            "3 2 0:3 / " + point + " rw shared:1 - btrfs /dev/null rw",
            "4 1 0:4 / " + point + "0 rw - tmpfs neighbour rw",
            "1 0 0:1 / / rw - tmpfs none rw",
            "not a mount"));
    assertThat(Disk.of(folder, sysfs, mountInfo).name()).isEqualTo("sdc");
  }

  @Test
  void aDiskIsFoundByNameWhereTheNumbersAreMasked() throws IOException {
    String number = Sysfs.majorAndMinor((Long) Files.getAttribute(folder, "unix:dev"));
    Files.createDirectories(sysfs.resolve("dev/block"));
    Path names = Files.createDirectories(sysfs.resolve("class/block"));
    Files.createSymbolicLink(names.resolve("sda1"), partition("sda", 1));
    Files.createSymbolicLink(names.resolve("sdb1"), partition("sdb", 1));
    Files.createSymbolicLink(names.resolve("gone"), sysfs.resolve("gone"));
    write("sda/sda1/dev", number + "0");
    write("sdb/sdb1/dev", number);

    assertThat(Disk.of(folder, sysfs, mountInfo).name()).isEqualTo("sdb");
    assertThat(Disk.ofDevice(number + "0", sysfs, mountInfo).name()).isEqualTo("sda");
    assertThatIOException().isThrownBy(() -> Disk.ofDevice("0:1", sysfs, mountInfo));
  }

  @Test
  void aFolderWithoutADiskIsNamed() {
    assertThatIOException()
        .isThrownBy(() -> Disk.of(folder, sysfs, mountInfo))
        .withMessageContainingAll(folder.toString(), "'none'");
    assertThatIOException()
        .isThrownBy(() -> Disk.of(folder.resolve("missing")))
        .withMessageContaining("Cannot find the disk of " + folder);
  }

  @Test
  void splitsLargeDeviceNumbers() {
    assertThat(Sysfs.majorAndMinor(0x801)).isEqualTo("8:1");
    assertThat(Sysfs.majorAndMinor(0x11032cL)).isEqualTo("259:300");
  }

  private Disk diskOn(Path device) throws IOException {
    link(Sysfs.majorAndMinor((Long) Files.getAttribute(folder, "unix:dev")), device);
    return Disk.of(folder, sysfs, mountInfo);
  }

  private void link(String number, Path device) throws IOException {
    Path links = Files.createDirectories(sysfs.resolve("dev/block"));
    Files.deleteIfExists(links.resolve(number));
    Files.createSymbolicLink(links.resolve(number), device);
  }

  private Path partition(String disk, int number) throws IOException {
    return write(disk + "/" + disk + number + "/partition", "" + number).getParent();
  }

  private Path stack(String name, Path... below) throws IOException {
    Path slaves = Files.createDirectories(sysfs.resolve("devices/" + name + "/slaves"));
    for (Path device : below) {
      Files.createSymbolicLink(slaves.resolve(device.getFileName()), device);
    }
    return slaves.getParent();
  }

  private Path write(String attribute, String value) throws IOException {
    Path file = sysfs.resolve("devices").resolve(attribute);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, value + "\n");
  }
}
