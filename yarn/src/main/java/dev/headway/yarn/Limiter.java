package dev.headway.yarn;

import dev.headway.jobs.Notice;
import dev.headway.settings.Settings;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Hierarchy;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The half of the plug-in that holds containers back, by their class and by their cgroups. It holds
 * nobody back unless it sees this node's DataNode in the mode {@code on}.
 */
final class Limiter implements Closeable {
  /** While no container is watched for a limit. The DataNode logs each look. */
  private static final long LOOK_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final List<HardDisk> disks;
  private final Optional<Supervisors> supervisors;
  private final Optional<Governor> governor;
  private final Supplier<StatusPage> newPage;
  private final Tally tally;
  private @Nullable StatusPage page;
  private DataNodeView view = DataNodeView.NONE;
  private long lookDueNanos = System.nanoTime();

  /** Lifts what an earlier start has left, even if this one is to set no limits. */
  Limiter(
      Configuration conf,
      String host,
      LocalDisks local,
      Optional<Supervisors> supervisors,
      Tally tally) {
    this.disks = local.hardDisks();
    this.supervisors = supervisors;
    this.tally = tally;
    this.governor = openGovernor(conf, local);
    this.newPage = () -> new StatusPage(conf, host);
    for (HardDisk disk : disks) {
      if (supervisors.isPresent() && !disk.honoursIdleClass) {
        Tally.LOG.info(
            "The kernel's scheduler of {} takes no notice of I/O classes, so programs that are not"
                + " Java give no way there. Use bfq, or mq-deadline with Linux 6.0 or later.",
            disk.name);
      }
    }
  }

  /** {@code any} is whether there are containers, even if they have yet to start. */
  void step(List<Running> running, boolean any, Map<String, Notice> notices) throws IOException {
    if (disks.isEmpty() || (!supervisors.isPresent() && !governor.isPresent())) {
      return;
    }
    if (any && (tally.get(Tally.Metric.CONTAINERS) > 0 || System.nanoTime() - lookDueNanos >= 0)) {
      look();
    }
    long nowNanos = System.nanoTime();
    DataNodeView fresh = view.freshAt(nowNanos);
    boolean urgent = fresh.isOn() && disks.stream().anyMatch(disk -> fresh.servesHigh(disk.name));
    supervisors.ifPresent(urgent ? Supervisors::giveWay : Supervisors::close);
    if (governor.isPresent()) {
      governor.get().step(running, notices, fresh, nowNanos);
    }
  }

  @Override
  public void close() throws IOException {
    supervisors.ifPresent(Supervisors::close);
    if (governor.isPresent()) {
      governor.get().close();
    }
  }

  private Optional<Governor> openGovernor(Configuration conf, LocalDisks local) {
    if (disks.isEmpty()) {
      Tally.LOG.info("Headway holds no container back, as no local folder is on a hard disk.");
      return Optional.empty();
    }
    try {
      Cgroups cgroups =
          new Cgroups(
              Hierarchy.find(),
              Settings.JOBS_CGROUP.in(conf::get),
              disks.stream().map(disk -> disk.number).collect(Collectors.toList()),
              local.undoFile());
      return Settings.JOBS_LIMITS.in(conf::get)
          ? Optional.of(new Governor(cgroups, disks, tally))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      Tally.LOG.info("Headway can set no rate limits: {}", Tally.firstLine(e));
      return Optional.empty();
    }
  }

  private void look() {
    try {
      page = page == null ? newPage.get() : page;
      view = view.then(page.fetch(), System.nanoTime());
      tally.set(Tally.Metric.DATANODE, 1);
    } catch (IOException | RuntimeException e) {
      tally.set(Tally.Metric.DATANODE, 0);
      if (e.getCause() instanceof ConnectException) {
        // A node may well have no DataNode.
        view = DataNodeView.NONE;
      } else {
        tally.once("cannot see this node's DataNode, so it holds no container back", e);
      }
    }
    lookDueNanos = System.nanoTime() + LOOK_PAUSE_NANOS;
  }
}
