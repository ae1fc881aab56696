package dev.headway.datanode;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.util.MBeans;
import org.jspecify.annotations.Nullable;

/** The status document of one DataNode. Unlike the metrics, it is never cached. */
final class Status implements StatusMXBean {
  private static final List<Setting<?>> FIXED =
      Arrays.asList(
          Settings.DISK_KIND,
          Settings.READ_PATH,
          Settings.RAW_DEVICE,
          Settings.DEADLINE_LIMITS,
          Settings.TURNS,
          Settings.SMALL_READ_BYTES,
          Settings.PLACEMENT,
          Settings.PLACEMENT_PACKING_BYTES,
          Settings.PLACEMENT_RESERVE,
          Settings.PLACEMENT_HIGH_WATER,
          Settings.PLACEMENT_DAILY_BYTES,
          Settings.JOBS_FOLDER,
          Settings.JOBS_POLL,
          Settings.METRICS_TENANTS,
          Settings.STAGING_BYTES,
          Settings.NATIVE_FOLDER);

  private final long startedNanos = System.nanoTime();
  private final Consumer<ObjectNode> content;
  private @Nullable ObjectName name;

  private Status(Consumer<ObjectNode> content) {
    this.content = content;
  }

  static Status of(Node node) {
    return new Status(document -> describe(node, document));
  }

  /** The status of a DataNode in which Headway could not start. */
  static Status ofFailure(String reason) {
    return new Status(document -> document.put("failure", reason));
  }

  static String modeFrom(Controls controls) {
    return controls.isOrdered() ? "command" : "settings";
  }

  void publish() {
    name = MBeans.register("DataNode", NAME, this);
  }

  void withdraw() {
    if (name != null) {
      MBeans.unregister(name);
    }
  }

  @Override
  public String getStatus() {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    document.put("format", FORMAT);
    document.put("release", Status.class.getPackage().getImplementationVersion());
    document.put("uptime_seconds", Figure.seconds(System.nanoTime() - startedNanos));
    content.accept(document);
    return document.toString();
  }

  private static void describe(Node node, ObjectNode document) {
    Controls controls = node.controls;
    document.put("mode", controls.mode().toString());
    document.put("mode_from", modeFrom(controls));
    document.put("mode_problem", controls.modeProblem().orElse(null));

    ObjectNode settings = document.putObject("settings");
    controls.tuning().texts.forEach(settings::put);
    Map<String, String> fixed = controls.fixed.inEffect();
    FIXED.forEach(setting -> describeFixed(setting, fixed, settings));
    controls.site().problems().forEach(document.putArray("bad_settings")::add);
    document.put("refused_change", controls.refusal().orElse(null));
    controls.fixed.awaitingRestart().forEach(document.putArray("awaiting_restart")::add);
    node.placementOff.forEach(document.putArray("placement_off")::add);

    ObjectNode counters = document.putObject("counters");
    for (Counter counter : Counter.values()) {
      counters.put(counter.info().name(), node.counters.get(counter));
    }
    ObjectNode fallbacks = document.putObject("fallbacks");
    node.counters.fallbacks().forEach(fallbacks::put);
    node.setAside.describe(document.putArray("set_aside"));
    node.slowLog.lastLines().forEach(document.putArray("slow_reads")::add);

    node.jobs.describe(controls.tuning().rules, document.putArray("jobs"));
    describeVolumes(node.volumes, document.putArray("volumes"));
    OtherDataNodes.describe(node.volumes, document.putArray("other_datanodes"));
    ArrayNode disks = document.putArray("disks");
    for (DiskFigures figures : DiskFigures.of(node)) {
      ObjectNode disk = add(disks, figures.name, figures.own);
      ArrayNode priorities = disk.putArray("priorities");
      figures.priorities.forEach((priority, own) -> add(priorities, priority.toString(), own));
      ArrayNode tenants = disk.putArray("tenants");
      figures.tenants.forEach((tenant, own) -> add(tenants, tenant, own));
    }
  }

  /** The node's value, and those of single volumes. */
  private static void describeFixed(
      Setting<?> setting, Map<String, String> given, ObjectNode into) {
    into.put(setting.key(), setting.textIn(given::get));
    given.forEach(
        (key, value) -> {
          if (key.startsWith(setting.key() + "./")) {
            into.put(key, value);
          }
        });
  }

  private static void describeVolumes(Volumes volumes, ArrayNode list) {
    for (Volume volume : volumes.onHardDisks()) {
      list.addObject()
          .put("folder", volume.folder.toString())
          .put("disk", volume.disk.name())
          .put("read_path", volume.path().toString())
          .put("reason", volume.pathReason());
    }
    volumes
        .leftAlone()
        .forEach((folder, reason) -> list.addObject().put("folder", folder).put("reason", reason));
  }

  private static ObjectNode add(ArrayNode list, String name, Map<Figure, Number> figures) {
    ObjectNode entry = list.addObject().put("name", name);
    figures.forEach(
        (figure, value) -> {
          if (value instanceof Double) {
            entry.put(figure.key(), value.doubleValue());
          } else {
            entry.put(figure.key(), value.longValue());
          }
        });
    return entry;
  }
}
