package dev.headway.bench.cluster;

import dev.headway.bench.Installation;
import dev.headway.bench.Wait;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The JVMs of one node of a {@link LocalCluster}. Closing kills them. */
final class Daemons implements Closeable {
  /** An agent in the library that every daemon has preloaded. */
  static final String NO_CACHESTAT = "-agentlib:headway_no_cachestat";

  private static final Duration LIMIT = Duration.ofMinutes(4);

  private final LocalSite site;
  private final Path logs;
  private final Map<Daemon, Jvm> running = new EnumMap<>(Daemon.class);

  Daemons(LocalSite site, Path logs) {
    this.site = site;
    this.logs = logs;
  }

  void start(ClusterOptions options, Daemon... daemons) throws IOException {
    for (Daemon daemon : daemons) {
      running.put(daemon, launch(daemon, options));
    }
  }

  void formatHdfs(ClusterOptions options) throws IOException {
    try (Jvm jvm = launch(Daemon.NAMENODE, options, "-format", "-nonInteractive")) {
      jvm.awaitSuccess(LIMIT);
    }
  }

  Jvm jvm(Daemon daemon) {
    Jvm jvm = running.get(daemon);
    if (jvm == null) {
      throw new IllegalStateException("this cluster has no " + daemon.label());
    }
    return jvm;
  }

  /** Ends a daemon with SIGTERM. */
  void stop(Daemon daemon) throws IOException {
    jvm(daemon).stop(LIMIT);
    running.remove(daemon);
  }

  /** Kills a daemon and the processes that it started. */
  void kill(Daemon daemon) throws IOException {
    jvm(daemon).close();
    running.remove(daemon);
  }

  /** Kills a daemon's JVM alone, as a crash would. */
  void crash(Daemon daemon) throws IOException {
    Jvm jvm = jvm(daemon);
    jvm.signal("KILL");
    Wait.until("the " + daemon.label() + " to end", LIMIT, () -> !jvm.alive());
    kill(daemon);
  }

  /** Signals those of the daemons that run. */
  void signal(String signal, Daemon... daemons) throws IOException {
    for (Daemon daemon : daemons) {
      if (running.containsKey(daemon)) {
        jvm(daemon).signal(signal);
      }
    }
  }

  Path log(Daemon daemon) {
    return logs.resolve(daemon.logName());
  }

  void checkAlive() throws IOException {
    for (Jvm daemon : running.values()) {
      daemon.checkAlive();
    }
  }

  /** A daemon that is starting refuses calls, so a failed call only means "not yet". */
  void await(String what, Wait.Condition condition) throws IOException {
    Wait.until(
        what + ": see the logs in " + logs,
        LIMIT,
        () -> {
          checkAlive();
          try {
            return condition.holds();
          } catch (IOException notYet) {
            Wait.pause(Duration.ofMillis(200));
            return false;
          }
        });
  }

  @Override
  public void close() throws IOException {
    for (Jvm daemon : running.values()) {
      daemon.close();
    }
    running.clear();
  }

  private Jvm launch(Daemon daemon, ClusterOptions options, String... arguments)
      throws IOException {
    Path conf = site.files(options).write(site.conf(daemon.label()));
    List<String> command = daemon.command(conf);
    command.addAll(List.of(arguments));
    Map<String, String> environment = site.home().daemonVariables();
    environment.put("CLASSPATH", site.home().classPath(conf));
    if (options.agents().contains(daemon)) {
      command.add(0, "-javaagent:" + Installation.agentJar());
    }
    if (daemon == Daemon.DATANODE && !options.cachestat()) {
      command.add(0, NO_CACHESTAT);
    }
    return Jvm.start("the " + daemon.label(), options.java(), environment, command, log(daemon));
  }
}
