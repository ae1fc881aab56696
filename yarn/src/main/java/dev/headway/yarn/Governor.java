package dev.headway.yarn;

import dev.headway.core.jobs.Claimant;
import dev.headway.core.jobs.JobSize;
import dev.headway.core.jobs.ShortestFirst;
import dev.headway.core.jobs.Standing;
import dev.headway.core.jobs.Throttles;
import dev.headway.core.share.Ladder;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.TenantId;
import dev.headway.jobs.Notice;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.yarn.cgroup.Cgroup;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Direction;
import dev.headway.yarn.cgroup.Family;
import dev.headway.yarn.cgroup.Processes;
import dev.headway.yarn.cgroup.Version;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Applies jobs' ranks and caps to their containers' processes that are not JVMs, a step at a time.
 * A container has a cgroup only while a limit slows it. For one thread.
 */
final class Governor implements Closeable {
  static final long LEAST_BYTES_PER_SECOND = 1 << 20;

  /** Under a tighter limit, a read for which the filesystem's journal waits could take seconds. */
  private static final double LEAST_FRACTION = 0.1;

  /** Limits come and go with others' bursts, and a move is too dear to follow each. */
  private static final long STAY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final Set<Direction> BOTH = EnumSet.allOf(Direction.class);

  private final Cgroups cgroups;
  private final List<HardDisk> disks;
  private final Tally tally;
  private final ShortestFirst policy = new ShortestFirst();
  private final Map<String, Watched> watched = new HashMap<>();
  private final Set<String> leftAlone = new HashSet<>();
  private final Map<String, Long> localBytes = new HashMap<>();
  private final Map<String, Long> usedAtNanos = new HashMap<>();

  Governor(Cgroups cgroups, List<HardDisk> disks, Tally tally) {
    this.cgroups = cgroups;
    this.disks = disks;
    this.tally = tally;
  }

  /** A step that fails lifts all limits, and the next starts afresh. */
  void step(List<Running> running, Map<String, Notice> notices, DataNodeView view, long nowNanos)
      throws IOException {
    boolean done = false;
    try {
      Ladder ladder = RuledShares.ladderOf(Settings.JOBS_RANKING.in(view::setting));
      RuledShares rules = new RuledShares(Settings.SHARES.in(view::setting), view.throttles());
      List<Running> limitable = new ArrayList<>(running);
      limitable.removeIf(
          one ->
              !view.isOn()
                  || (ladder == Ladder.EQUAL && !rules.of(view.withQueue(one.tenant)).hasCap()));
      follow(limitable, nowNanos);
      measure(nowNanos);
      Ranks ranks = new Ranks(ladder, order(notices, view));
      for (HardDisk disk : disks) {
        limit(disk, ranks, rules, view, nowNanos);
      }
      done = true;
    } finally {
      if (!done) {
        close();
      }
      tally.set(Tally.Metric.CONTAINERS, watched.size());
      tally.set(
          Tally.Metric.LIMITED,
          watched.values().stream()
              .filter(one -> one.group().filter(Cgroup::isLimited).isPresent())
              .count());
    }
  }

  @Override
  public void close() throws IOException {
    watched.clear();
    cgroups.close();
  }

  private void follow(List<Running> running, long nowNanos) throws IOException {
    leftAlone.retainAll(running.stream().map(one -> one.id).collect(Collectors.toSet()));
    running.removeIf(one -> leftAlone.contains(one.id));
    Set<String> gone = new HashSet<>(watched.keySet());
    if (!running.isEmpty()) {
      Processes processes = new Processes();
      for (Running one : running) {
        Watched known = watched.get(one.id);
        Optional<String> pid = known == null ? one.pid.get() : Optional.of(known.family.leader);
        Optional<Family> family = pid.map(processes::familyOf).filter(all -> !all.hasEnded());
        if (family.isPresent()) {
          gone.remove(one.id);
          Watched container =
              watched.computeIfAbsent(one.id, id -> new Watched(id, one.tenant, family.get()));
          container.family = family.get();
          keepPlace(container, nowNanos);
        }
      }
    }
    for (String id : gone) {
      watched.remove(id);
      cgroups.release(id);
    }
    cgroups.tidy();
  }

  private void keepPlace(Watched container, long nowNanos) throws IOException {
    if (container.isHidden()) {
      // Only a cgroup of YARN's can tell what it does.
      hold(container, false);
    } else if (container.group().isPresent() && nowNanos - container.limitedAtNanos < STAY_NANOS) {
      hold(container, true);
    } else if (container.group().isPresent()) {
      container.setGroup(Optional.empty());
      cgroups.release(container.id);
    }
  }

  private void hold(Watched container, boolean mayMove) {
    try {
      container.setGroup(cgroups.hold(container.id, container.family, mayMove));
    } catch (IOException | IllegalArgumentException e) {
      tally.once(
          "cannot limit a container's own I/O, while the DataNode goes on ranking jobs. See"
              + " headway.jobs.cgroup in jobs.md, or set headway.jobs.limits to false",
          e);
      tally.count(Tally.Metric.REFUSED);
      container.setGroup(Optional.empty());
      leftAlone.add(container.id);
    }
  }

  private void measure(long nowNanos) throws IOException {
    Set<String> jobs = new HashSet<>();
    for (Watched container : watched.values()) {
      String job = container.tenant.job();
      long bytes = container.measure(disks, nowNanos);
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
      HardDisk disk, Ranks ranks, RuledShares rules, DataNodeView view, long nowNanos)
      throws IOException {
    long speed = view.bytesPerSecond(disk.name);
    long least = Math.max(LEAST_BYTES_PER_SECOND, (long) (LEAST_FRACTION * speed));
    Map<TenantId, List<Watched>> jobs =
        watched.values().stream().collect(Collectors.groupingBy(container -> container.tenant));
    Map<String, Double> inDataNode = view.uses(disk.name);
    Map<Claimant, List<Watched>> own = new HashMap<>();
    jobs.forEach(
        (job, containers) -> {
          double rate =
              containers.stream().mapToDouble(one -> one.bytesPerSecond(disk, BOTH)).sum();
          double use = rate / speed + inDataNode.getOrDefault(job.name(), 0.0);
          inDataNode.remove(job.name());
          own.put(
              new Claimant(job.name(), true, rules.of(view.withQueue(job)).on(speed), use),
              containers);
        });
    List<Claimant> all = view.claimants(disk.name, inDataNode);
    all.addAll(own.keySet());
    for (Map.Entry<Claimant, List<Watched>> job : own.entrySet()) {
      double fraction = Throttles.limit(job.getKey(), all, ranks);
      // The busy ones split the job's limit.
      long busy =
          job.getValue().stream()
              .filter(one -> one.bytesPerSecond(disk, BOTH) >= LEAST_BYTES_PER_SECOND / 4.0)
              .count();
      long each = Math.max(least, (long) (fraction * speed / Math.max(1, busy)));
      for (Watched container : job.getValue()) {
        limit(container, disk, fraction == Throttles.NONE ? Version.UNLIMITED : each, nowNanos);
      }
    }
  }

  private void limit(Watched container, HardDisk disk, long bytesPerSecond, long nowNanos)
      throws IOException {
    // One that is under a limit shows a little less than that, and must not then be let go.
    double slowedFrom = container.group().isPresent() ? bytesPerSecond / 2.0 : bytesPerSecond;
    if (bytesPerSecond != Version.UNLIMITED
        && container.bytesPerSecond(disk, disk.limitable()) > slowedFrom) {
      container.limitedAtNanos = nowNanos;
      if (!container.group().isPresent() && !leftAlone.contains(container.id)) {
        hold(container, true);
      }
    }
    if (container.group().isPresent()) {
      for (Direction direction : disk.limitable()) {
        container.group().get().limit(disk.number, direction, bytesPerSecond);
      }
    }
  }
}
