package dev.headway.doctor;

import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_NICE;
import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_RAWIO;
import static dev.headway.doctor.LaidOutNode.AGENT;
import static dev.headway.doctor.LaidOutNode.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.disk.Disk;
import dev.headway.profile.DiskProfile;
import dev.headway.profile.DiskProfile.PriorityEffect;
import dev.headway.profile.PathChoice;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.ReadPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.hadoop.fs.StorageType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeChecksTest {
  private LaidOutNode node;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    node = new LaidOutNode(folder);
    node.dataNode();
  }

  @Test
  void aDriveWithoutPriorityIsReadPlainlyAndNothingIsWrong() throws IOException {
    node.disk("sda", "device/ncq_prio_supported=0", "device/cdl_supported=1");
    assertThat(node.examine(null).lines())
        .containsSubsequence(
            node.volume + " [DISK]",
            "  Disk          sda (Spinner 8T), rotational",
            "  Filesystem    " + Files.getFileStore(node.volume).type(),
            "  NCQ priority  unsupported",
            "  CDL           supported",
            "  Read path     plain (headway.read.path is auto; not kernel: the drive's priority"
                + " switch in sysfs is absent or off; not sgio: the drive does not support NCQ"
                + " priority)",
            "Errors: 0, warnings: 0, notes: 0.");
    assertThat(node.volume).isEmptyDirectory();
  }

  @Test
  void eachFixBringsTheKernelPathOneStepNearer() throws IOException {
    String rule =
        "sudo cp /opt/headway/share/udev/61-headway-ncq-priority.rules /etc/udev/rules.d/";
    String dropIn =
        "-t /etc/systemd/system/datanode.service.d /opt/headway/share/systemd/headway-kernel-path";
    node.disk("sda", "device/ncq_prio_supported=1", "device/ncq_prio_enable=0");
    assertThat(node.finding()).startsWith("note priority-unused").contains(rule, dropIn);

    node.disk("sda", "device/ncq_prio_enable=1");
    assertThat(node.finding()).contains(dropIn).doesNotContain(rule);
    assertThat(reason()).contains("needs CAP_SYS_NICE");

    node.dataNode(CAP_SYS_NICE);
    assertThat(node.findings()).isEmpty();
    assertThat(readPath()).isEqualTo("kernel");
    assertThat(node.firstVolume().at("/disk/ncq_priority").asText()).isEqualTo("enabled");
  }

  @Test
  void withoutAKernelSwitchTheFixesLeadToSgio() throws IOException {
    node.driveHasPriority = true;
    assertThat(node.finding()).contains("61-headway-sgio.rules", "headway-sgio-path.conf");
    assertThat(node.firstVolume().at("/disk/ncq_priority").asText()).isEqualTo("supported");

    node.dataNode(CAP_SYS_RAWIO);
    node.nodeIsReadable = false;
    assertThat(node.finding()).contains("61-headway-sgio.rules").doesNotContain("path.conf");
    assertThat(reason()).contains("may not read /dev/sda");

    node.nodeIsReadable = true;
    assertThat(node.findings()).isEmpty();
    assertThat(readPath()).isEqualTo("sgio");
  }

  @Test
  void jsvcIsNotToldToTakeCapabilitiesThatItDrops() throws IOException {
    node.disk("sda", "device/ncq_prio_enable=1");
    node.process(100, "jsvc.exec", AGENT, DATANODE.replace("DataNode", "SecureDataNodeStarter"));
    assertThat(node.finding()).contains("jsvc drops every capability").doesNotContain("sudo");
  }

  @Test
  void aPathThatIsAskedForButCannotWorkIsAWarning() throws IOException {
    node.settings("headway.read.path." + node.volume + "=kernel");
    assertThat(node.finding()).startsWith("warning path-unavailable").contains("kernel-path.conf");
    assertThat(readPath()).isEqualTo("plain");
  }

  @Test
  void durationLimitsGivePriorityOnlyIfListedAndExcludeSgio() throws IOException {
    node.driveHasPriority = true;
    node.dataNode(CAP_SYS_NICE, CAP_SYS_RAWIO);
    node.disk("sda", "device/cdl_enable=1");
    assertThat(node.finding()).startsWith("warning no-deadline-limits");
    assertThat(readPath()).isEqualTo("plain");
    assertThat(reason()).contains("lists none", "not sgio: the drive has duration limits");

    node.settings("headway.deadline.limits=20ms:abort");
    assertThat(node.finding()).startsWith("warning priority-not-at-drive").contains("no deadline");

    node.settings("headway.deadline.limits=20ms:abort, 50 ms");
    assertThat(node.findings()).isEmpty();
    assertThat(readPath()).isEqualTo("kernel");
  }

  @ParameterizedTest
  @CsvSource({
    "6.0.0, f2fs, rw, kernel, is auto",
    "10.1.2, ext4, rw, kernel, is auto",
    "5.19.17, ext4, rw, kernel, buffered reads carry no priority on Linux 5.19",
    "5.10.0-32-amd64, xfs, rw, kernel, buffered reads carry no priority on Linux 5.10",
    "4.18.0-553.el8_10.x86_64, xfs, rw, kernel, buffered reads carry no priority on Linux 4.18",
    "5.4.0-150-generic, ext4, rw, sgio, neither do direct ones on ext4 before Linux 5.5",
    "5.15.0, f2fs, rw, sgio, neither do direct ones on f2fs",
    "5.15.0, ext4, 'rw,data=journal', sgio, with data=journal"
  })
  void kernelIsTakenOnlyWhereSomeReadCarriesItsPriority(
      String release, String type, String options, String path, String reasonsEnd)
      throws IOException {
    node.kernel(release, type + " /dev/sda " + options);
    node.disk("sda", "device/ncq_prio_enable=1");
    node.niceAllowsRealtime = true;
    node.driveHasPriority = true;
    node.dataNode(CAP_SYS_NICE, CAP_SYS_RAWIO);
    assertThat(readPath()).isEqualTo(path);
    assertThat(reason()).endsWith(reasonsEnd);
    assertThat(node.findings()).isEmpty();
  }

  @Test
  void anOldNumberWithALaterBlockLayerReadsBuffered() throws IOException {
    node.kernel("5.14.0-503.el9.x86_64", "xfs /dev/sda rw");
    node.disk("sda", "device/ncq_prio_enable=1", "device/cdl_supported=0");
    node.dataNode(CAP_SYS_NICE);
    assertThat(readPath()).isEqualTo("kernel");
    assertThat(reason()).doesNotContain("direct");
  }

  @ParameterizedTest
  @CsvSource({"xfs, false, CAP_SYS_ADMIN before Linux 5.10", "ext4, true, before Linux 5.5"})
  void whereTheKernelPathIsOutOfReachTheFixesLeadToSgio(String type, boolean nice, String cause)
      throws IOException {
    node.kernel("5.4.0", type + " /dev/sda rw");
    node.disk("sda", "device/ncq_prio_enable=1");
    node.niceAllowsRealtime = nice;
    node.driveHasPriority = true;
    node.dataNode(CAP_SYS_NICE);
    assertThat(readPath()).isEqualTo("plain");
    assertThat(reason()).contains(cause);
    assertThat(node.finding()).contains("sgio-path.conf").doesNotContain("kernel-path.conf");
  }

  @Test
  void withoutNcqTheSwitchGivesNoPriority() throws IOException {
    node.disk("sda", "device/ncq_prio_enable=1", "device/queue_depth=1");
    node.dataNode(CAP_SYS_NICE);
    assertThat(readPath()).isEqualTo("plain");
    assertThat(reason()).contains("not kernel: NCQ is off");
  }

  @Test
  void kernelByNameIsTakenWithoutTheSwitchAndSaysSo() throws IOException {
    node.settings("headway.read.path=kernel");
    node.dataNode(CAP_SYS_NICE);
    assertThat(readPath()).isEqualTo("kernel");
    assertThat(reason()).endsWith("but the drive's priority switch in sysfs is absent or off");
    assertThat(node.finding()).startsWith("warning priority-not-at-drive");
  }

  @Test
  void aChoiceLapsesWhileItsSwitchIsOff() throws IOException {
    node.disk("sda", "device/ncq_prio_enable=1");
    Host host = node.host();
    Disk disk = host.diskOf(node.volume);
    JavaProcess datanode = JavaProcess.at(node.dataNode(CAP_SYS_NICE)).orElseThrow();
    DataFolder folder = new DataFolder(node.volume, StorageType.DISK, node.volume);
    Forecast trials = new Forecast(host, datanode, folder, disk, Drive.of(disk), null);
    PathChoice choice = PathChoice.of(ReadPath.AUTO, disk, DurationLimits.NONE, trials);
    assertThat(choice.lapse()).isEmpty();
    node.disk("sda", "device/ncq_prio_enable=0");
    assertThat(choice.lapse()).get().asString().contains("switch in sysfs is absent or off");
    node.disk("sda", "device/ncq_prio_enable=1");
    assertThat(choice.lapse()).isEmpty();
  }

  @Test
  void aVirtualDiskIsSentNoCommandAndItsKindIsAskedFor() throws IOException {
    node.disk("vdb", "queue/rotational=1");
    assertThat(node.finding())
        .startsWith("warning virtual-disk")
        .contains("Set headway.disk.kind." + node.volume + " to hdd or ssd");
    node.settings("headway.disk.kind." + node.volume + "=hdd");
    assertThat(node.findings()).isEmpty();
    assertThat(node.identified).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "1, DISK, auto, true",
    "0, DISK, auto, false",
    "0, DISK, hdd, true",
    "1, SSD, auto, false",
    "1, SSD, hdd, true",
    "1, DISK, ssd, false",
    "1, RAM_DISK, hdd, false"
  })
  void onlyHardDisksAreScheduled(int rotational, String label, String kind, boolean scheduled)
      throws IOException {
    node.disk("sda", "queue/rotational=" + rotational);
    node.settings(
        "dfs.datanode.data.dir=[" + label + "]" + node.volume, "headway.disk.kind=" + kind);
    assertThat(node.firstVolume().get("scheduled").asBoolean()).isEqualTo(scheduled);
  }

  @ParameterizedTest
  @CsvSource({
    "0, auto, 8000, true, hdd",
    "1, auto, 100, false, ssd",
    "1, auto, 1000, true, null",
    "1, hdd, 100, true, null"
  })
  void behaviourOverrulesSysfsButNoSetting(
      int rotational, String kind, long micros, boolean scheduled, String like) throws IOException {
    node.disk("sda", "queue/rotational=" + rotational);
    node.settings("headway.disk.kind=" + kind);
    node.scatteredReadNanos = micros * 1000;
    assertThat(node.firstVolume().get("scheduled").asBoolean()).isEqualTo(scheduled);
    assertThat(node.firstVolume().at("/disk/behaves_like").asText()).isEqualTo(like);
  }

  @Test
  void aVirtualDiskThatHasBeenJudgedNeedsNoSetting() throws IOException {
    node.disk("vdb", "queue/rotational=1");
    node.scatteredReadNanos = 4_000_000;
    assertThat(node.findings()).isEmpty();
    assertThat(node.examine(null).lines())
        .contains("  Behaves like  a hard disk, with scattered reads in 4.00 ms");
  }

  @Test
  void theWriteCacheAndTheKernelsSchedulerAreShown() throws IOException {
    assertThat(node.firstVolume().at("/disk/write_cache").isNull()).isTrue();
    assertThat(node.examine(null).lines()).contains("  I/O scheduler unknown");

    node.disk("sda", "queue/write_cache=write back", "queue/scheduler=none [bfq] kyber");
    assertThat(node.firstVolume().at("/disk/write_cache").asText()).isEqualTo("write back");
    assertThat(node.firstVolume().at("/disk/kernel_scheduler").asText()).isEqualTo("bfq");
    assertThat(node.examine(null).lines())
        .containsSequence("  Write cache   write back", "  I/O scheduler bfq");
  }

  @Test
  void aNodeThatSchedulesNoVolumeIsWarnedOf() throws IOException {
    Path second = Files.createDirectory(node.volume.resolveSibling("2"));
    String folders = "dfs.datanode.data.dir=" + node.volume + "," + second;
    node.disk("nvme0n1", "queue/rotational=0");
    node.settings(folders);
    assertThat(node.finding()).startsWith("warning nothing-scheduled").contains("disk.kind");

    node.settings(folders, "headway.disk.kind." + second + "=hdd");
    assertThat(node.findings()).isEmpty();
  }

  @Test
  void aFolderThatIsMissingOrOnNoDiskIsNamed() throws IOException {
    node.removeDisk();
    assertThat(node.finding()).startsWith("error no-disk").contains("server:/export");
    Files.delete(node.volume);
    assertThat(node.finding()).startsWith("warning no-folder: " + node.volume);
  }

  @Test
  void aProfileIsShownAndHeeded() throws IOException {
    node.driveHasPriority = true;
    Path file =
        new DiskProfile(180_000_000, 9_000_000, PriorityEffect.NONE, Instant.EPOCH)
            .write(node.volume.getParent());
    assertThat(node.firstVolume().at("/profile/sequential_mb_s").asDouble()).isEqualTo(180);
    assertThat(node.findings()).isEmpty();

    node.dataNode(CAP_SYS_RAWIO);
    assertThat(node.finding()).startsWith("note priority-useless");

    Files.writeString(file, "format=7");
    assertThat(node.finding()).startsWith("warning bad-profile: " + file).contains("format 7");
  }

  private String reason() throws IOException {
    return node.firstVolume().get("reason").asText();
  }

  private String readPath() throws IOException {
    return node.firstVolume().get("read_path").asText();
  }
}
