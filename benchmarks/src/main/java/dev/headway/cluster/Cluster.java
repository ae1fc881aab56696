package dev.headway.cluster;

import dev.headway.bench.Progress;
import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Port;
import dev.headway.bench.host.Machine;
import dev.headway.cli.UnfitMachineException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One cluster's starts and stops. */
record Cluster(ClusterFolder folder, Shape shape) {
  private static final Duration START_LIMIT = Duration.ofMinutes(16);
  private static final Duration HBASE_STOP_LIMIT = Duration.ofMinutes(2);

  Engine engine() {
    return shape.docker() ? new DockerEngine(folder, shape) : new LocalEngine(folder, shape);
  }

  Volumes volumes() {
    return new Volumes(folder, shape);
  }

  /** Throws for what would keep the cluster from starting. Changes nothing. */
  void checkMachine() throws IOException {
    engine().check();
    for (Node node : shape.nodes()) {
      for (Port port : node.ports()) {
        if (node.publishes(port) || !shape.docker()) {
          checkFree(shape.port(node, port), node);
        }
      }
    }
    try {
      Machine.require(shape.memoryGib());
    } catch (UnfitMachineException e) {
      throw new UnfitMachineException(e.getMessage() + ". Each of the --workers takes 3 GiB");
    }
  }

  private static void checkFree(int port, Node node) throws IOException {
    if (!Port.isFree(port)) {
      throw new UnfitMachineException(
          "port %d is taken, and %s needs it: free it, or move the cluster's hundred with --port"
              .formatted(port, node.name()));
    }
  }

  /** Returns when all three services serve. After a failure, nothing is left running. */
  void start(Map<String, String> settings, Progress progress) throws IOException {
    Engine engine = engine();
    try {
      new NodeFiles(folder, shape, engine).write(new Sites(shape, engine, volumes(), settings));
      if (shape.docker()) {
        progress.say("Building the image");
      }
      engine.prepare();
      if (shape.modelled()) {
        progress.say("Starting a modelled drive for each worker");
      }
      volumes().open();
      progress.say("Starting " + shape.nodes().size() + " nodes");
      engine.start();
      awaitHealth();
      progress.say("Waiting for HDFS, YARN and HBase to serve");
      awaitService();
    } catch (IOException | RuntimeException e) {
      // Ctrl-C may end a child a moment before this JVM knows of it.
      Wait.pause(Duration.ofMillis(500));
      if (!Teardown.exiting()) {
        progress.say("The start failed. Stopping what runs");
        try {
          halt(true);
        } catch (IOException also) {
          progress.say("That failed too, so run headway cluster down: " + also.getMessage());
        }
      }
      throw e;
    }
  }

  private void awaitHealth() throws IOException {
    Wait.until(
        "the nodes to be healthy: see their logs in " + folder.path(),
        START_LIMIT,
        () -> {
          Wait.pause(Duration.ofSeconds(2));
          checkNoneEnded();
          Map<Node, String> states = engine().states();
          for (Node node : shape.nodes()) {
            if (!states.containsKey(node)) {
              throw new IOException(node.name() + " has ended: " + engine().lastWords(node));
            }
          }
          return states.values().stream().allMatch(Engine.HEALTHY::equals);
        });
  }

  private void awaitService() throws IOException {
    ProcessBuilder command = new ProcessBuilder(probe(Probe.Task.AWAIT));
    command.redirectInput(new File("/dev/null")).redirectErrorStream(true);
    Process probe = command.redirectOutput(folder.upLog().toFile()).start();
    try {
      Wait.until(
          "the cluster to serve: see the logs in " + folder.path(),
          START_LIMIT,
          () -> {
            checkNoneEnded();
            return !probe.isAlive();
          });
    } finally {
      probe.destroy();
    }
    new Said(probe.exitValue() == 0, Files.readString(folder.upLog()), "")
        .orFail("get the cluster to serve (its logs are in " + folder.path() + ")");
  }

  private void checkNoneEnded() throws IOException {
    for (Node node : shape.nodes()) {
      for (Daemon daemon : node.daemons()) {
        if (Files.exists(folder.endOf(node, daemon))) {
          throw new IOException(
              "the " + daemon.label() + " has ended: see " + folder.log(node, daemon));
        }
      }
    }
  }

  /**
   * Stops all that runs. To keep the data, it first lets HBase flush, and saves modelled drives.
   */
  void stop(boolean keep, Progress progress) throws IOException {
    Map<Node, String> states = engine().states();
    if (keep && states.containsKey(Node.NAMENODE) && states.containsKey(Node.MASTER)) {
      progress.say("Stopping HBase");
      try {
        Said.by(probe(Probe.Task.STOP_HBASE)).orFail("reach its Master");
        Wait.until(
            "its Master to end",
            HBASE_STOP_LIMIT,
            () -> Files.exists(folder.endOf(Node.MASTER, Daemon.MASTER)));
      } catch (IOException e) {
        progress.say("HBase will replay its logs at the next start: " + e.getMessage());
      }
    }
    if (!states.isEmpty()) {
      progress.say("Stopping " + states.size() + " nodes");
    }
    halt(keep);
  }

  private void halt(boolean keep) throws IOException {
    engine().stop();
    volumes().close(keep);
  }

  /** The command line of a probe. */
  List<String> probe(Probe.Task task) throws IOException {
    Path lib = engine().installation().resolve("lib");
    List<String> words =
        List.of(
            "HADOOP_CLASSPATH=" + lib.resolve("*") + ":" + lib.resolve("lab/*"),
            "HADOOP_OPTS=-Dclient.log.level=OFF",
            "hadoop",
            Probe.class.getName(),
            task.name(),
            Integer.toString(shape.workers()));
    return engine().inside(Node.NAMENODE, words, false);
  }
}
