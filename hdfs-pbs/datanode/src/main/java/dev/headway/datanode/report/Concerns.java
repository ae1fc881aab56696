package dev.headway.datanode.report;

import dev.headway.client.internal.Setting;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.admin.NodePolicy;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.status.Concern;
import dev.headway.status.Concern.Kind;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.RuleStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers what is in the way of a node's promise, for the status and the metrics alike. */
public final class Concerns {
  private static final int MOST_PATTERNS = 20;

  private final Controls controls;
  private final NodePolicy policy;
  private final Counters counters;
  private final Volumes volumes;
  private final Jobs jobs;
  private final MarkWatch marks;

  public Concerns(
      Controls controls,
      NodePolicy policy,
      Counters counters,
      Volumes volumes,
      Jobs jobs,
      MarkWatch marks) {
    this.controls = controls;
    this.policy = policy;
    this.counters = counters;
    this.volumes = volumes;
    this.jobs = jobs;
    this.marks = marks;
  }

  /** They are only warnings where nothing is promised: in another mode, or with no hard disk. */
  List<Concern> list() {
    Tuning tuning = controls.tuning();
    List<ServedVolume> scheduled = volumes.onHardDisks();
    boolean promises = controls.mode() == Mode.ON && !scheduled.isEmpty();
    Map<String, String> fixed = controls.fixed.inEffect();
    Setting.Source live = tuning.texts::get;
    List<Concern> all = new ArrayList<>();

    add(all, Kind.HIGH_REFUSED, marks.refusals(tuning.claims), promises);
    Set<String> listed = Settings.ACL_HIGH.in(live).users();
    add(all, Kind.MARKS_MISSING, marks.missingMarks(tuning.claims, listed), promises);
    List<String> idle = IdleSettings.ofNode(fixed, live);
    for (ServedVolume served : scheduled) {
      boolean hasLimits = served.volume.disk.durationLimitsEnabled();
      String folder = served.volume.folder.toString();
      idle.addAll(IdleSettings.ofVolume(fixed::get, folder, served.path(), hasLimits));
    }
    add(all, Kind.SETTING_WITHOUT_EFFECT, idle, promises);
    if (jobs.lacksFolder()) {
      all.add(
          Concern.of(Kind.JOBS_UNVOUCHED, noFolder(Settings.JOBS_FOLDER.in(fixed::get)), false));
    }
    return all;
  }

  /** The first rules that would be problems if they had matched on no other node either. */
  List<String> unmatchedPatterns() {
    DataNodeStatus status = new DataNodeStatus();
    if (controls.mode() != Mode.OFF) {
      status.settings = controls.tuning().texts;
      status.counters = counters.byName();
      policy.describe(status);
    }
    return status.rules.stream()
        .filter(rule -> rule.never != null || rule.isOverdue(status))
        .map(RuleStatus::pattern)
        .distinct()
        .limit(MOST_PATTERNS)
        .collect(Collectors.toList());
  }

  private static String noFolder(String folder) {
    return ("nobody vouches for jobs, as " + folder + " does not exist, so they have no name or")
        + " queue and are taken at their word: as the HDFS superuser, run hdfs dfs -mkdir -p "
        + (folder
            + " and hdfs dfs -chown yarn "
            + folder
            + ", and give the NodeManagers the agent");
  }

  private static void add(List<Concern> all, Kind kind, List<String> sentences, boolean problem) {
    sentences.forEach(text -> all.add(Concern.of(kind, text, problem)));
  }
}
