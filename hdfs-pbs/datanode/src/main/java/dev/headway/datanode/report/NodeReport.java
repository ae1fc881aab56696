package dev.headway.datanode.report;

import dev.headway.client.internal.Setting;
import dev.headway.core.device.Behaviour;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.admin.NodePolicy;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.journal.SetAsideReplicas;
import dev.headway.datanode.outside.OutsideWatch;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.Sysfs;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.OtherDataNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers the status of a DataNode in which Headway runs. */
public final class NodeReport {

  private final Controls controls;
  private final NodePolicy policy;
  private final Counters counters;
  private final SlowLog slowLog;
  private final Volumes volumes;
  private final OutsideWatch outside;
  private final Jobs jobs;
  private final Concerns concerns;
  private final ModePeriod period;
  private final SetAsideReplicas setAside;
  private final Supplier<List<String>> placementOff;

  public NodeReport(
      Controls controls,
      NodePolicy policy,
      Counters counters,
      SlowLog slowLog,
      Volumes volumes,
      OutsideWatch outside,
      Jobs jobs,
      Concerns concerns,
      ModePeriod period,
      SetAsideReplicas setAside,
      Supplier<List<String>> placementOff) {
    this.controls = controls;
    this.policy = policy;
    this.counters = counters;
    this.slowLog = slowLog;
    this.volumes = volumes;
    this.outside = outside;
    this.jobs = jobs;
    this.concerns = concerns;
    this.period = period;
    this.setAside = setAside;
    this.placementOff = placementOff;
  }

  void describe(DataNodeStatus status) {
    status.mode = controls.mode().toString();
    status.modeFrom = controls.modeFrom();
    status.modeProblem = controls.modeProblem().orElse(null);
    status.settings = settingsInEffect(controls);
    policy.describe(status);
    status.badSettings = controls.site().problems();
    status.refusedChange = controls.refusal().orElse(null);
    status.awaitingRestart.addAll(controls.fixed.awaitingRestart());
    status.placementOff = placementOff.get();
    status.concerns = concerns.list();
    status.countersBeforeMode = period.countsBefore();
    status.counters = counters.byName();
    status.fallbacks = counters.fallbacks();
    status.setAside = setAside.describe();
    status.slowReads = slowLog.lastLines();
    RuledShares rules = controls.tuning().rules;
    status.jobs = jobs.describe(rules);
    describeVolumes(status.volumes);
    describeOtherDataNodes(status.otherDatanodes);
    Set<TenantId> tenants = new LinkedHashSet<>();
    for (DiskFigures disk : DiskFigures.of(volumes, outside, rules, jobs.ranked())) {
      status.disks.add(disk.describe());
      tenants.addAll(disk.tenantIds);
    }
    status.groups = Groups.of(tenants, status.jobs, rules);
  }

  /**
   * Every setting that a DataNode reads: the live ones, and then the rest with single volumes'
   * values.
   */
  static Map<String, String> settingsInEffect(Controls controls) {
    Map<String, String> texts = new LinkedHashMap<>(controls.tuning().texts);
    Map<String, String> fixed = controls.fixed.inEffect();
    for (Setting<?> setting : Settings.with(Setting.Trait.DATANODE)) {
      if (!setting.has(Setting.Trait.LIVE)) {
        texts.put(setting.key(), setting.textIn(fixed::get));
        fixed.keySet().stream()
            .filter(setting::isNamedBy)
            .forEach(key -> texts.putIfAbsent(key, fixed.get(key)));
      }
    }
    return texts;
  }

  private void describeVolumes(List<DataNodeStatus.Volume> list) {
    // A volume may change sides meanwhile, in either direction, and must be listed once.
    Map<String, String> leftAlone = volumes.leftAlone();
    List<ServedVolume> onHardDisks = volumes.onHardDisks();
    leftAlone.putAll(volumes.leftAlone());
    for (ServedVolume served : onHardDisks) {
      leftAlone.remove(served.volume.folder.toString());
      DataNodeStatus.Volume entry = volume(served.volume.folder.toString(), served.pathReason());
      entry.disk = served.volume.disk.name();
      entry.readPath = served.path().toString();
      entry.writeCache = served.volume.disk.writeCache().orElse(null);
      entry.kernelScheduler = served.volume.disk.kernelScheduler().orElse(null);
      list.add(entry);
    }
    leftAlone.forEach((folder, reason) -> list.add(volume(folder, reason)));
    Map<String, Behaviour.Verdict> verdicts = volumes.verdicts();
    for (DataNodeStatus.Volume entry : list) {
      Behaviour.Verdict verdict = verdicts.get(entry.folder);
      if (verdict != null) {
        entry.behavesLike = verdict.kind();
        entry.scatteredReadSeconds = Figure.seconds(verdict.medianNanos());
      }
    }
  }

  private static DataNodeStatus.Volume volume(String folder, String reason) {
    DataNodeStatus.Volume entry = new DataNodeStatus.Volume();
    entry.folder = folder;
    entry.reason = reason;
    return entry;
  }

  private void describeOtherDataNodes(List<DataNodeStatus.OtherDataNode> list) {
    Set<String> own = new HashSet<>();
    volumes.onHardDisks().forEach(served -> own.add(served.volume.disk.deviceName()));
    Path proc = Paths.get("/proc");
    try {
      long ownPid = Long.parseLong(Files.readSymbolicLink(proc.resolve("self")).toString());
      Map<String, Set<Long>> others = OtherDataNodes.byDisk(proc, Sysfs.ROOT, ownPid);
      others.keySet().retainAll(own);
      others.forEach((disk, pids) -> pids.forEach(pid -> list.add(otherDataNode(disk, pid))));
    } catch (IOException withoutProc) {
      Counters.LOG.debug("Cannot look for other DataNodes", withoutProc);
    }
  }

  private static DataNodeStatus.OtherDataNode otherDataNode(String disk, long pid) {
    DataNodeStatus.OtherDataNode entry = new DataNodeStatus.OtherDataNode();
    entry.disk = disk;
    entry.pid = pid;
    return entry;
  }
}
