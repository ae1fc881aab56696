package dev.headway.datanode.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.books.Counter;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Figure;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.journal.SetAsideReplicas;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Gathers the status of a DataNode in which Headway runs. */
public final class NodeReport {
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

  private final Controls controls;
  private final Counters counters;
  private final SlowLog slowLog;
  private final Volumes volumes;
  private final Jobs jobs;
  private final SetAsideReplicas setAside;
  private final Supplier<List<String>> placementOff;

  public NodeReport(
      Controls controls,
      Counters counters,
      SlowLog slowLog,
      Volumes volumes,
      Jobs jobs,
      SetAsideReplicas setAside,
      Supplier<List<String>> placementOff) {
    this.controls = controls;
    this.counters = counters;
    this.slowLog = slowLog;
    this.volumes = volumes;
    this.jobs = jobs;
    this.setAside = setAside;
    this.placementOff = placementOff;
  }

  void describe(ObjectNode document) {
    document.put("mode", controls.mode().toString());
    document.put("mode_from", controls.modeFrom());
    document.put("mode_problem", controls.modeProblem().orElse(null));

    ObjectNode settings = document.putObject("settings");
    controls.tuning().texts.forEach(settings::put);
    Map<String, String> fixed = controls.fixed.inEffect();
    FIXED.forEach(setting -> describeFixed(setting, fixed, settings));
    controls.site().problems().forEach(document.putArray("bad_settings")::add);
    document.put("refused_change", controls.refusal().orElse(null));
    controls.fixed.awaitingRestart().forEach(document.putArray("awaiting_restart")::add);
    placementOff.get().forEach(document.putArray("placement_off")::add);

    ObjectNode counts = document.putObject("counters");
    for (Counter counter : Counter.values()) {
      counts.put(counter.info().name(), counters.get(counter));
    }
    ObjectNode fallbacks = document.putObject("fallbacks");
    counters.fallbacks().forEach(fallbacks::put);
    setAside.describe(document.putArray("set_aside"));
    slowLog.lastLines().forEach(document.putArray("slow_reads")::add);

    jobs.describe(controls.tuning().rules, document.putArray("jobs"));
    describeVolumes(volumes, document.putArray("volumes"));
    OtherDataNodes.describe(volumes, document.putArray("other_datanodes"));
    ArrayNode disks = document.putArray("disks");
    for (DiskFigures figures : DiskFigures.of(volumes, controls.tuning().rules, jobs.ranked())) {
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
    for (ServedVolume served : volumes.onHardDisks()) {
      list.addObject()
          .put("folder", served.volume.folder.toString())
          .put("disk", served.volume.disk.name())
          .put("read_path", served.path().toString())
          .put("reason", served.pathReason());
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
