package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.doctor.Drive.Feature;
import dev.headway.settings.ReadPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps from the plain read path to one that sends priority commands. */
record PathAdvice(Host host, @Nullable JavaProcess datanode) {
  private static final String NO_UNIT = "UNIT.service";

  /**
   * For a volume that ends on the plain path. The message names no disk, so that a node's dozen
   * like disks give one finding.
   */
  Optional<Finding> forPlain(ReadPath asked, Drive drive, boolean hasSwitch, Forecast forecast) {
    if (asked == ReadPath.AUTO) {
      boolean capable =
          drive.ncqPriority() == Feature.SUPPORTED
              || drive.ncqPriority() == Feature.ENABLED
              || drive.durationLimits() == Feature.ENABLED;
      boolean byKernel = hasSwitch && forecast.kernelPathIsInReach();
      List<String> fix =
          !capable ? List.of() : byKernel ? toKernel(drive, forecast) : toSgio(forecast);
      String message =
          "Drives that take priority commands are read by the plain path. That works, and"
              + " headway calibrate tells whether the commands would gain anything.";
      return fix.isEmpty()
          ? Optional.empty()
          : Optional.of(new Finding(NOTE, "priority-unused", message, fix));
    }
    if (asked == ReadPath.PLAIN) {
      return Optional.empty();
    }
    List<String> fix =
        asked == ReadPath.SGIO
            ? toSgio(forecast)
            : forecast.kernelPathIsInReach() ? toKernel(drive, forecast) : List.of();
    return Optional.of(
        new Finding(
            WARNING,
            "path-unavailable",
            "headway.read.path asks for " + asked + ", but volumes get plain.",
            fix.isEmpty()
                ? List.of("Mend what the volume's reason names, or set it to auto.")
                : fix));
  }

  private List<String> toKernel(Drive drive, Forecast forecast) {
    List<String> steps = new ArrayList<>();
    if (drive.ncqPriority() == Feature.SUPPORTED && drive.durationLimits() != Feature.ENABLED) {
      steps.addAll(udevRule("61-headway-ncq-priority.rules"));
    }
    if (!forecast.canUseRealtime()) {
      steps.addAll(dropIn("headway-kernel-path.conf"));
    }
    return finish(steps);
  }

  private List<String> toSgio(Forecast forecast) {
    List<String> steps = new ArrayList<>();
    if (forecast.lacksRawAccess()) {
      steps.addAll(udevRule("61-headway-sgio.rules"));
      if (!forecast.has(JavaProcess.Capability.CAP_SYS_RAWIO)) {
        steps.addAll(dropIn("headway-sgio-path.conf"));
      }
    }
    return finish(steps);
  }

  private List<String> finish(List<String> commands) {
    if (commands.isEmpty()) {
      return commands;
    }
    if (datanode != null && datanode.underJsvc()) {
      return List.of(
          "jsvc drops every capability. Stay on plain, or secure the DataNode with"
              + " dfs.data.transfer.protection, which needs no jsvc.");
    }
    List<String> fix = new ArrayList<>();
    fix.add(
        commands.stream().anyMatch(command -> command.contains(NO_UNIT))
            ? "Have systemd start the DataNode, from a unit with User=. Run these, and restart it:"
            : "Run these, and restart the DataNode:");
    commands.forEach(command -> fix.add("  sudo " + command));
    return fix;
  }

  private List<String> udevRule(String name) {
    return List.of(
        "cp " + host.shared("udev/" + name) + " /etc/udev/rules.d/",
        "udevadm control --reload",
        "udevadm trigger --settle --subsystem-match=block");
  }

  private List<String> dropIn(String name) {
    String unit = Optional.ofNullable(datanode).flatMap(JavaProcess::unit).orElse(NO_UNIT);
    String folder = Host.word("/etc/systemd/system/" + unit + ".d");
    return List.of(
        "install -D -m 644 -t " + folder + " " + host.shared("systemd/" + name),
        "systemctl daemon-reload");
  }
}
