package dev.headway.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.core.device.Behaviour;
import dev.headway.doctor.Finding.Severity;
import dev.headway.doctor.JavaProcess.Capability;
import dev.headway.profile.DiskProfile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that was found on a node, for people and for programs. */
public final class Diagnosis {
  private final @Nullable Path conf;
  private final @Nullable JavaProcess datanode;
  private final List<VolumeReport> volumes;
  private final List<Finding> findings;

  Diagnosis(
      @Nullable Path conf,
      @Nullable JavaProcess datanode,
      List<VolumeReport> volumes,
      List<Finding> findings) {
    this.conf = conf;
    this.datanode = datanode;
    this.volumes = volumes;
    this.findings = findings;
  }

  /** How many findings are this grave. */
  public long count(Severity severity) {
    return findings.stream().filter(finding -> finding.severity() == severity).count();
  }

  /** For people. The lines hold users' text as it is. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("Settings  " + Objects.toString(conf, "not found"));
    lines.add("DataNode  " + (datanode == null ? "not running" : describe(datanode)));
    volumes.forEach(volume -> describe(volume, lines));
    for (Finding finding : findings) {
      lines.add("");
      lines.add(finding.severity() + " [" + finding.id() + "]: " + finding.message());
      finding.fix().forEach(line -> lines.add("  " + line));
    }
    lines.add("");
    lines.add(
        "Errors: %s, warnings: %s, notes: %s."
            .formatted(count(Severity.ERROR), count(Severity.WARNING), count(Severity.NOTE)));
    return lines;
  }

  /** For programs. */
  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("format", 1).put("conf", Objects.toString(conf, null)).putNull("datanode");
    if (datanode != null) {
      ObjectNode process = json.putObject("datanode");
      process
          .put("pid", datanode.pid())
          .put("user", datanode.user())
          .put("jsvc", datanode.underJsvc())
          .put("agent", datanode.agentJar().orElse(null));
      capabilities(datanode).forEach(process.putArray("capabilities")::add);
    }
    ArrayNode all = json.putArray("volumes");
    volumes.forEach(volume -> put(volume, all.addObject()));
    ArrayNode found = json.putArray("findings");
    for (Finding finding : findings) {
      ObjectNode one = found.addObject();
      one.put("severity", finding.severity().toString())
          .put("id", finding.id())
          .put("message", finding.message());
      finding.fix().forEach(one.putArray("fix")::add);
    }
    return json;
  }

  private static String describe(JavaProcess process) {
    List<String> capabilities = capabilities(process);
    return "pid %s, user %s%s, with %s; agent %s"
        .formatted(
            process.pid(),
            process.user(),
            process.underJsvc() ? ", under jsvc" : "",
            capabilities.isEmpty() ? "no capabilities" : String.join(" and ", capabilities),
            process.agentJar().orElse("not seen"));
  }

  private static List<String> capabilities(JavaProcess process) {
    return Stream.of(Capability.CAP_SYS_NICE, Capability.CAP_SYS_RAWIO)
        .filter(process::has)
        .map(Capability::name)
        .toList();
  }

  private static void describe(VolumeReport volume, List<String> lines) {
    lines.add("");
    lines.add(volume.folder().path() + " [" + volume.folder().type() + "]");
    Drive drive = volume.drive();
    if (drive != null) {
      String model = drive.model().isEmpty() ? "" : " (" + drive.model() + ")";
      String kind = drive.rotational() ? "rotational" : "not rotational";
      lines.add("  Disk          " + drive.name() + model + ", " + kind);
      lines.add("  Write cache   " + Objects.toString(drive.writeCache(), "unknown"));
      lines.add("  I/O scheduler " + Objects.toString(drive.kernelScheduler(), "unknown"));
    }
    if (volume.verdict() != null) {
      lines.add("  Behaves like  " + volume.verdict());
    }
    if (volume.filesystem() != null) {
      lines.add("  Filesystem    " + volume.filesystem());
    }
    if (drive == null || volume.readPath() == null) {
      lines.add("  Scheduled     no: " + volume.reason());
      return;
    }
    lines.add("  NCQ priority  " + drive.ncqPriority());
    lines.add("  CDL           " + drive.durationLimits());
    lines.add("  Read path     " + volume.readPath() + " (" + volume.reason() + ")");
    String unmeasured = "none: the scheduler learns the disk as it runs";
    lines.add("  Profile       " + Objects.toString(volume.profile(), unmeasured));
  }

  private static void put(VolumeReport volume, ObjectNode json) {
    json.put("folder", volume.folder().path().toString())
        .put("storage_type", volume.folder().type().toString())
        .put("filesystem", volume.filesystem())
        .put("scheduled", volume.readPath() != null)
        .put("read_path", Objects.toString(volume.readPath(), null))
        .put("reason", volume.reason())
        .putNull("disk")
        .putNull("profile");
    Drive drive = volume.drive();
    if (drive != null) {
      Behaviour.Verdict verdict = volume.verdict();
      json.putObject("disk")
          .put("name", drive.name())
          .put("model", drive.model())
          .put("rotational", drive.rotational())
          .put("behaves_like", verdict == null ? null : verdict.kind())
          .put("scattered_read_ms", verdict == null ? null : verdict.medianNanos() / 1e6)
          .put("write_cache", drive.writeCache())
          .put("kernel_scheduler", drive.kernelScheduler())
          .put("ncq_priority", drive.ncqPriority().toString())
          .put("cdl", drive.durationLimits().toString());
    }
    DiskProfile profile = volume.profile();
    if (profile != null) {
      json.putObject("profile")
          .put("sequential_mb_s", profile.sequentialBytesPerSecond / 1e6)
          .put("positioning_ms", profile.positioningNanos / 1e6)
          .put("priority_effect", profile.priorityEffect.toString())
          .put("measured", profile.measured.toString());
    }
  }
}
