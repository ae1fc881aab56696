package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;
import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.core.device.Behaviour;
import dev.headway.disk.Disk;
import dev.headway.doctor.Drive.Feature;
import dev.headway.profile.DiskProfile;
import dev.headway.profile.DiskProfile.PriorityEffect;
import dev.headway.profile.PathChoice;
import dev.headway.settings.DiskKind;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.ReadPath;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.StorageType;
import org.jspecify.annotations.Nullable;

/** Examines a volume as the DataNode does when it takes one on. */
record VolumeChecks(
    Host host, SiteSettings site, @Nullable JavaProcess datanode, Consumer<Finding> findings) {
  private static final String NO_HARD_DISK = "it is not on a hard disk";

  List<VolumeReport> examine(List<DataFolder> folders) {
    List<VolumeReport> volumes = folders.stream().map(this::examine).toList();
    // Each other reason to leave a volume alone is a finding of its own.
    if (!volumes.isEmpty() && volumes.stream().allMatch(one -> one.reason().equals(NO_HARD_DISK))) {
      findings.accept(
          WARNING.of(
              "nothing-scheduled",
              "No volume is scheduled, as none is taken for a hard disk.",
              "If one is, as behind some RAID cards and in clouds, set headway.disk.kind.FOLDER to hdd."));
    }
    return volumes;
  }

  private VolumeReport examine(DataFolder folder) {
    Path path = folder.path();
    String filesystem = null;
    Drive drive = null;
    String reason;
    try {
      if (!Files.readAttributes(folder.here(), "isDirectory").containsValue(true)) {
        throw new IOException("it is a file");
      }
      filesystem = filesystemOf(folder.here());
      DiskKind kind = Settings.DISK_KIND.forVolume(site, path.toString());
      if (folder.type().isTransient() || kind == DiskKind.SSD) {
        return new VolumeReport(folder, filesystem, null, null, NO_HARD_DISK, null, null);
      }
      Disk disk = host.diskOf(folder.here());
      drive = Drive.of(disk);
      if (kind == DiskKind.AUTO && folder.type() == StorageType.SSD) {
        return new VolumeReport(folder, filesystem, drive, null, NO_HARD_DISK, null, null);
      }
      Behaviour.Verdict verdict =
          kind == DiskKind.AUTO ? host.drives().judge(folder.here(), disk).orElse(null) : null;
      boolean byName = kind == DiskKind.AUTO && verdict == null;
      if (byName ? !disk.isRotational() : verdict != null && !verdict.seeks()) {
        return new VolumeReport(folder, filesystem, drive, null, NO_HARD_DISK, null, verdict);
      }
      checkKind(path, drive, byName);
      return scheduled(folder, filesystem, disk, drive, verdict);
    } catch (IllegalArgumentException reportedByKeyChecks) {
      reason = "one of its settings is wrong";
    } catch (IOException e) {
      reason = unusable(path, filesystem != null, e);
    }
    return new VolumeReport(folder, filesystem, drive, null, reason, null, null);
  }

  /** A filesystem that only a container has mounted is not in this process's table. */
  private static String filesystemOf(Path folder) throws IOException {
    return folder.startsWith("/proc") ? "unknown" : Files.getFileStore(folder).type();
  }

  private String unusable(Path path, boolean exists, IOException cause) {
    if (exists) {
      findings.accept(
          ERROR.of(
              "no-disk",
              cause.getMessage() + ".",
              "To leave it to stock Hadoop, set " + key(path, "headway.disk.kind") + " to ssd."));
      return "its disk is unknown";
    }
    boolean hidden = cause instanceof AccessDeniedException;
    String reason = hidden ? "this user may not look at it" : "it is no folder";
    findings.accept(
        WARNING.of(
            "no-folder",
            path + " cannot be examined: " + reason + ".",
            hidden ? "Run this with sudo." : "Mount its disk, or correct dfs.datanode.data.dir."));
    return reason;
  }

  private VolumeReport scheduled(
      DataFolder folder,
      String filesystem,
      Disk disk,
      Drive shown,
      Behaviour.@Nullable Verdict verdict) {
    Path path = folder.path();
    ReadPath asked = Settings.READ_PATH.forVolume(site, path.toString());
    Path rawDevice = Settings.RAW_DEVICE.forVolume(site, path.toString()).orElse(null);
    DurationLimits limits = Settings.DEADLINE_LIMITS.forVolume(site, path.toString());
    Forecast forecast = new Forecast(host, datanode, folder, disk, shown, rawDevice);
    PathChoice choice = PathChoice.of(asked, disk, limits, forecast);
    Drive drive = forecast.driveHasPriority() ? shown.identified() : shown;
    DiskProfile profile = profile(folder.here());
    boolean useless = profile != null && profile.priorityEffect == PriorityEffect.NONE;
    if (choice.path == ReadPath.PLAIN && !(useless && asked == ReadPath.AUTO)) {
      boolean hasSwitch =
          drive.durationLimits() == Feature.ENABLED
              || disk.attribute("device/ncq_prio_enable").isPresent()
              || disk.attribute("device/sas_ncq_prio_enable").isPresent();
      new PathAdvice(host, datanode)
          .forPlain(asked, drive, hasSwitch, forecast)
          .ifPresent(findings);
    }
    if (choice.path == ReadPath.SGIO && useless) {
      findings.accept(
          NOTE.of(
              "priority-useless",
              "Calibration found no gain from priority commands under " + path + ".",
              "Set " + key(path, "headway.read.path") + " to plain."));
    }
    boolean wantsKernel = asked == ReadPath.AUTO || asked == ReadPath.KERNEL;
    if (wantsKernel && drive.durationLimits() == Feature.ENABLED && limits.isEmpty()) {
      findings.accept(
          WARNING.of(
              "no-deadline-limits",
              "Command Duration Limits are on but not listed, so no read has priority at the drive.",
              "List the drives' limits in headway.deadline.limits, such as 20ms:abort,50ms."));
    } else if (choice.shortfall.isPresent()) {
      findings.accept(
          WARNING.of(
              "priority-not-at-drive",
              "The path %s is taken, but %s.".formatted(choice.path, choice.shortfall.get()),
              asked == ReadPath.AUTO
                  ? "Give the drives a limit that does not abort, and list it."
                  : "Mend that, or set headway.read.path to auto."));
    }
    return new VolumeReport(
        folder, filesystem, drive, choice.path, choice.reason, profile, verdict);
  }

  private void checkKind(Path path, Drive drive, boolean byName) {
    if (byName && drive.name().matches("x?vd[a-z]+|rbd\\d+")) {
      findings.accept(
          WARNING.of(
              "virtual-disk",
              drive.name() + " is virtual, and claims to be a hard disk whatever is behind it.",
              "Set " + key(path, "headway.disk.kind") + " to hdd or ssd."));
    }
    if (drive.name().matches("dm-\\d+|md.+")) {
      findings.accept(
          WARNING.of(
              "several-disks",
              drive.name() + " spans several disks, but gets one scheduler, which can idle some.",
              "Give each disk a filesystem and a volume of its own."));
    }
  }

  private @Nullable DiskProfile profile(Path path) {
    try {
      Optional<Path> file = DiskProfile.fileFor(path);
      return file.isEmpty() ? null : DiskProfile.read(file.get());
    } catch (IOException e) {
      findings.accept(
          WARNING.of(
              "bad-profile",
              e.getMessage() + ".",
              "Delete it, or run:",
              "  sudo headway calibrate " + Host.word(path.toString())));
      return null;
    }
  }

  private static String key(Path volume, String setting) {
    return setting + "." + volume;
  }
}
