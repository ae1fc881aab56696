package dev.headway.yarn;

import dev.headway.client.internal.Setting;
import dev.headway.jobs.Board;
import dev.headway.jobs.JobsFolder;
import dev.headway.settings.BadValues;
import dev.headway.settings.Settings;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.server.api.ContainerType;
import org.apache.hadoop.yarn.server.nodemanager.ContainerStateTransitionListener;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/**
 * The class to name in {@code yarn.nodemanager.container-state-transition-listener.classes}.
 *
 * <p>It does nothing on the NodeManager's own threads, where an exception ends the daemon and a
 * wait holds up every container. Threads of its own look at the containers instead, and so also
 * find those that were recovered after a restart. Some of them may wait long for the NameNode.
 */
public final class Plugin implements ContainerStateTransitionListener {
  private static final Duration SIZES_PAUSE = Duration.ofMillis(250);
  private static final Duration LIMITS_PAUSE = Duration.ofSeconds(1);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  /** Before the NodeManager's own hook, so that no container has to end under a limit. */
  private static final int SHUTDOWN_PRIORITY = 40;

  private final Tally tally = new Tally();
  private Optional<Limiter> limiter = Optional.empty();

  @Override
  public void init(Context context) {
    try {
      start(context);
    } catch (RuntimeException | LinkageError e) {
      Tally.LOG.warn("Headway is off, and this NodeManager runs as stock: {}", Tally.firstLine(e));
    }
  }

  @Override
  public void preTransition(ContainerImpl container, ContainerState before, ContainerEvent event) {}

  @Override
  public void postTransition(
      ContainerImpl container, ContainerState before, ContainerState after, ContainerEvent event) {}

  private void start(Context context) {
    Configuration conf = withoutBadValues(context.getConf());
    LaunchHooks.serve(context, conf, tally);
    LocalDisks local = new LocalDisks(conf);
    Optional<Supervisors> supervisors = supervise(context, conf, local);
    Board board = new Board(conf);
    Announcer announcer =
        new Announcer(board, Settings.JOBS_POLL.in(conf::get), tally, System.nanoTime());
    DefaultMetricsSystem.instance().register("HeadwayNodeManager", "Headway's plug-in", tally);
    Consumer<Throwable> folderFailed =
        e -> {
          tally.count(Tally.Metric.FOLDER_FAILURES);
          tally.once("cannot use headway.jobs.folder: give it to the NodeManager's user", e);
        };
    Loop vouching = Vouching.start(context, conf, tally, folderFailed);
    Loop sizes =
        new Loop(
            "headway-job-sizes",
            SIZES_PAUSE,
            () -> announce(context, conf, announcer),
            board::close,
            folderFailed);
    Loop limits =
        new Loop(
            "headway-limits",
            LIMITS_PAUSE,
            () -> limit(context, conf, local, supervisors, announcer),
            this::lift,
            e -> {
              tally.count(Tally.Metric.FAULTS);
              tally.once("met a fault, and lifted all limits", e);
            });
    ShutdownHookManager.get()
        .addShutdownHook(
            () -> {
              vouching.stop(Duration.ZERO);
              sizes.stop(Duration.ZERO);
              limits.stop(STOP_PATIENCE);
            },
            SHUTDOWN_PRIORITY);
  }

  /** A copy in which each bad value has given way to its stand-in. */
  static Configuration withoutBadValues(Configuration given) {
    Configuration conf = new HdfsConfiguration(given);
    List<String> keys = new ArrayList<>();
    conf.forEach(entry -> keys.add(entry.getKey()));
    // The rest are the DataNode's, which often shares the files and reports them itself.
    List<Setting<?>> own = Settings.with(Setting.Trait.NODEMANAGER);
    keys.removeIf(key -> own.stream().noneMatch(setting -> setting.isNamedBy(key)));
    BadValues bad = BadValues.among(keys, conf::get);
    for (String problem : bad.describeAll()) {
      Tally.LOG.warn("Headway has a bad setting: {} Mend it, then restart.", problem);
    }
    bad.standIns().forEach(conf::set);
    return conf;
  }

  private void announce(Context context, Configuration conf, Announcer announcer)
      throws IOException {
    if (!JobsFolder.isInHdfs(conf)) {
      return;
    }
    Map<String, Submission> masters = new HashMap<>();
    for (Container container : running(context)) {
      if (container.getContainerTokenIdentifier().getContainerType()
          == ContainerType.APPLICATION_MASTER) {
        masters.put(jobOf(container), new MasterSubmission(container, conf));
      }
    }
    announcer.step(masters, tally.get(Tally.Metric.CONTAINERS) > 0, System.nanoTime());
  }

  private Optional<Supervisors> supervise(Context context, Configuration conf, LocalDisks local) {
    if (!Settings.CONTAINERS_GIVE_WAY.in(conf::get)) {
      return Optional.empty();
    }
    try {
      Supervisors supervisors =
          new Supervisors(() -> context.getLocalDirsHandler().getLocalDirs(), tally);
      LaunchHooks.add(
          context,
          variables -> {
            if (!local.hardDisks().isEmpty()) {
              supervisors.addTo(variables);
            }
          });
      return Optional.of(supervisors);
    } catch (IOException e) {
      tally.once("has no supervisor for this machine, so containers give no way", e);
      return Optional.empty();
    }
  }

  private void limit(
      Context context,
      Configuration conf,
      LocalDisks local,
      Optional<Supervisors> supervisors,
      Announcer announcer)
      throws IOException {
    if (!limiter.isPresent() && hasStarted(context)) {
      String host = context.getNodeId().getHost();
      limiter = Optional.of(new Limiter(conf, host, local, supervisors, tally));
    }
    if (limiter.isPresent()) {
      List<Running> containers = new ArrayList<>();
      for (Container container : running(context)) {
        containers.add(
            new Running(
                container.getContainerId().toString(),
                jobOf(container),
                container.getUser(),
                () ->
                    Optional.ofNullable(
                        context.getContainerExecutor().getProcessId(container.getContainerId()))));
      }
      limiter.get().step(containers, !context.getContainers().isEmpty(), announcer.notices());
    }
  }

  private void lift() throws IOException {
    if (limiter.isPresent()) {
      limiter.get().close();
    }
  }

  /** Until then the daemon has not logged in, nor made its folders. */
  private static boolean hasStarted(Context context) {
    return context.getNodeId() != null;
  }

  private static List<Container> running(Context context) {
    List<Container> running = new ArrayList<>();
    if (hasStarted(context)) {
      running.addAll(context.getContainers().values());
      running.removeIf(container -> container.getContainerState() != ContainerState.RUNNING);
    }
    return running;
  }

  private static String jobOf(Container container) {
    return container.getContainerId().getApplicationAttemptId().getApplicationId().toString();
  }
}
