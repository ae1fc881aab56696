package dev.headway.yarn;

import dev.headway.jobs.Notice;
import dev.headway.settings.Settings;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Hierarchy;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** The half of the plug-in that limits containers: a governor, and its eye on the DataNode. */
final class Limiter implements Closeable {
  private final Governor governor;
  private final StatusPage page;
  private final Tally tally;
  private DataNodeView view = DataNodeView.NONE;

  private Limiter(Governor governor, StatusPage page, Tally tally) {
    this.governor = governor;
    this.page = page;
    this.tally = tally;
  }

  /**
   * Lifts what an earlier start has left, even if this one is to set no limits.
   *
   * @return empty if there is nothing to limit, or no way to; the log says which
   */
  static Optional<Limiter> open(Configuration conf, String host, Tally tally) {
    try {
      boolean wanted = Settings.JOBS_LIMITS.in(conf::get);
      LocalDisks local = new LocalDisks(conf);
      Map<String, String> devices = local.hardDisks();
      Hierarchy hierarchy = Hierarchy.find();
      String parent = Settings.JOBS_CGROUP.in(conf::get);
      Cgroups cgroups =
          new Cgroups(hierarchy, parent, new ArrayList<>(devices.values()), local.undoFile());
      if (!wanted || devices.isEmpty()) {
        Tally.LOG.info(
            "Headway limits no containers, as {}.",
            wanted ? "no local folder is on a hard disk" : "headway.jobs.limits is false");
        return Optional.empty();
      }
      Governor governor = new Governor(cgroups, devices, conf::get, tally);
      Tally.LOG.info(
          "Headway limits containers' own I/O on {}, by cgroup {}.",
          devices.keySet(),
          hierarchy.version());
      return Optional.of(new Limiter(governor, new StatusPage(conf, host), tally));
    } catch (IOException | IllegalArgumentException e) {
      tally.once("limits no containers, while HDFS goes on ranking jobs", e);
      return Optional.empty();
    }
  }

  void step(List<Running> running, Map<String, Notice> notices) throws IOException {
    if (!running.isEmpty()) {
      look();
    }
    long nowNanos = System.nanoTime();
    governor.step(running, notices, view.freshAt(nowNanos), nowNanos);
  }

  @Override
  public void close() throws IOException {
    governor.close();
  }

  private void look() {
    try {
      view = view.then(page.fetch(), System.nanoTime());
      tally.set(Tally.Metric.DATANODE, 1);
    } catch (IOException | RuntimeException e) {
      tally.set(Tally.Metric.DATANODE, 0);
      tally.once("cannot see this node's DataNode, so containers give way only to each other", e);
    }
  }
}
