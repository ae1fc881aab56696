package dev.headway.yarn;

import dev.headway.client.internal.Setting;
import dev.headway.core.jobs.Claimant;
import dev.headway.core.jobs.JobSize;
import dev.headway.core.jobs.ShortestFirst;
import dev.headway.core.jobs.Standing;
import dev.headway.core.jobs.Throttles;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.TenantId;
import dev.headway.jobs.Notice;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.yarn.cgroup.Cgroup;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Version;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Sets and lifts the limits of a node's containers, a step at a time. For one thread. */
final class Governor implements Closeable {
  /** Below this a container could hold up the file system's journal, and all that wait for it. */
  static final long LEAST_BYTES_PER_SECOND = 1 << 20;

  private static final double PERCENT = 100;

  private final Cgroups cgroups;
  private final Map<String, String> devices;
  private final Setting.Source settings;
  private final double besideHigh;
  private final Tally tally;
  private final ShortestFirst policy = new ShortestFirst();
  private final Map<String, Watched> watched = new HashMap<>();
  private final Set<String> leftAlone = new HashSet<>();
  private final Map<String, Long> localBytes = new HashMap<>();
  private final Map<String, Long> usedAtNanos = new HashMap<>();

  /** {@code devices} has each hard disk's name and number. */
  Governor(Cgroups cgroups, Map<String, String> devices, Setting.Source settings, Tally tally) {
    this.cgroups = cgroups;
    this.devices = devices;
    this.settings = settings;
    this.besideHigh = Settings.JOBS_BESIDE_HIGH.in(settings) / PERCENT;
    this.tally = tally;
  }

  /** A step that fails lifts all limits, and the next starts afresh. */
  void step(List<Running> running, Map<String, Notice> notices, DataNodeView view, long nowNanos)
      throws IOException {
    boolean done = false;
    try {
      follow(view.isSwitchedOff() ? new ArrayList<>() : running);
      measure(nowNanos);
      // The DataNode's values may have been changed live.
      Setting.Source live =
          key -> view.setting(key) == null ? settings.get(key) : view.setting(key);
      Ranks ranks =
          new Ranks(RuledShares.ladderOf(Settings.JOBS_RANKING.in(live)), order(notices, view));
      RuledShares rules = new RuledShares(Settings.SHARES.in(live));
      for (Map.Entry<String, String> disk : devices.entrySet()) {
        double room = view.servesHighReads(disk.getKey(), nowNanos) ? besideHigh : 1;
        limit(disk.getKey(), disk.getValue(), ranks, rules, view, room);
      }
      done = true;
    } finally {
      if (!done) {
        close();
      }
      tally.set(Tally.Metric.CONTAINERS, watched.size());
      tally.set(
          Tally.Metric.LIMITED,
          watched.values().stream().filter(one -> one.group.isLimited()).count());
    }
  }

  @Override
  public void close() throws IOException {
    watched.clear();
    cgroups.close();
  }

  private void follow(List<Running> running) throws IOException {
    Set<String> ids = running.stream().map(container -> container.id).collect(Collectors.toSet());
    leftAlone.retainAll(ids);
    for (String id : new ArrayList<>(watched.keySet())) {
      if (!ids.contains(id)) {
        watched.remove(id);
        cgroups.release(id);
      }
    }
    for (Running container : running) {
      if (!watched.containsKey(container.id) && !leftAlone.contains(container.id)) {
        container.pid.get().ifPresent(pid -> adopt(container, pid));
      }
    }
    cgroups.tidy();
  }

  private void adopt(Running container, String pid) {
    try {
      Optional<Cgroup> group = cgroups.adopt(container.id, pid);
      if (group.isPresent()) {
        watched.put(container.id, new Watched(container.tenant, group.get()));
        return;
      }
    } catch (IOException | IllegalArgumentException e) {
      tally.once(
          "cannot limit containers' own I/O, while HDFS goes on ranking jobs. Give the"
              + " NodeManager's user the cgroup headway.jobs.cgroup, or set headway.jobs.limits to"
              + " false",
          e);
    }
    tally.count(Tally.Metric.REFUSED);
    leftAlone.add(container.id);
  }

  private void measure(long nowNanos) throws IOException {
    Set<String> jobs = new HashSet<>();
    for (Watched container : watched.values()) {
      String job = container.tenant.job();
      long bytes = container.measure(new ArrayList<>(devices.values()), nowNanos);
      jobs.add(job);
      localBytes.merge(job, bytes, Long::sum);
      if (bytes > 0) {
        usedAtNanos.put(job, nowNanos);
      }
    }
    usedAtNanos.values().removeIf(atNanos -> nowNanos - atNanos >= ShortestFirst.RUNNING_NANOS);
    localBytes.keySet().removeIf(job -> !jobs.contains(job) && !usedAtNanos.containsKey(job));
  }

  private List<String> order(Map<String, Notice> notices, DataNodeView view) {
    Map<String, Long> moved = view.movedBytes();
    usedAtNanos.keySet().forEach(job -> moved.putIfAbsent(job, 0L));
    List<Standing> standings = new ArrayList<>();
    moved.forEach(
        (job, bytes) -> {
          Notice notice = notices.get(job);
          JobSize size = notice == null ? JobSize.UNKNOWN : notice.size();
          long elsewhere = notice == null ? 0 : notice.movedBytes() - bytes;
          standings.add(
              new Standing(job, size, bytes, elsewhere, localBytes.getOrDefault(job, 0L)));
        });
    return Standing.jobs(policy.rank(standings));
  }

  private void limit(
      String disk, String device, Ranks ranks, RuledShares rules, DataNodeView view, double room)
      throws IOException {
    long speed = view.bytesPerSecond(disk);
    Map<TenantId, List<Watched>> jobs =
        watched.values().stream().collect(Collectors.groupingBy(container -> container.tenant));
    Map<String, Double> inHdfs = view.uses(disk);
    Map<Claimant, List<Watched>> own = new HashMap<>();
    jobs.forEach(
        (job, containers) -> {
          double rate = containers.stream().mapToDouble(one -> one.bytesPerSecond(device)).sum();
          double use = rate / speed + inHdfs.getOrDefault(job.name(), 0.0);
          inHdfs.remove(job.name());
          own.put(new Claimant(job.name(), true, rules.of(job), use), containers);
        });
    List<Claimant> all = view.claimants(disk, inHdfs);
    all.addAll(own.keySet());
    for (Map.Entry<Claimant, List<Watched>> job : own.entrySet()) {
      double fraction = Throttles.limit(job.getKey(), all, ranks, room);
      // The busy ones split the job's limit. An idle one gets as much, until the next step.
      long busy =
          job.getValue().stream()
              .filter(one -> one.bytesPerSecond(device) >= LEAST_BYTES_PER_SECOND / 4.0)
              .count();
      long each = Math.max(LEAST_BYTES_PER_SECOND, (long) (fraction * speed / Math.max(1, busy)));
      for (Watched container : job.getValue()) {
        container.group.limit(device, fraction == Throttles.NONE ? Version.UNLIMITED : each);
      }
    }
  }
}
