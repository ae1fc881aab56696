package dev.headway.doctor;

import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_NICE;
import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_RAWIO;
import static dev.headway.doctor.LaidOutNode.AGENT;
import static dev.headway.doctor.LaidOutNode.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.profile.DiskProfile;
import dev.headway.profile.DiskProfile.PriorityEffect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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
    assertThat(node.firstVolume().get("reason").asText()).contains("needs CAP_SYS_NICE");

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
    assertThat(node.firstVolume().get("reason").asText()).contains("may not read /dev/sda");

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
  void durationLimitsHaveToBeListed() throws IOException {
    node.dataNode(CAP_SYS_NICE);
    node.disk("sda", "device/cdl_enable=1");
    assertThat(node.finding()).startsWith("warning no-deadline-limits");
    node.settings("headway.deadline.limits=20ms, 50 ms");
    assertThat(node.findings()).isEmpty();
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

  private String readPath() throws IOException {
    return node.firstVolume().get("read_path").asText();
  }
}
