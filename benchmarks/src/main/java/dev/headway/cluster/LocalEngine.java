package dev.headway.cluster;

import dev.headway.bench.Installation;
import dev.headway.bench.cluster.HadoopHome;
import dev.headway.bench.cluster.LoopbackGuard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Nodes as processes of this machine, which listen on loopback. */
record LocalEngine(ClusterFolder folder, Shape shape) implements Engine {
  private static final String JAVA_HOME = System.getProperty("java.home");

  @Override
  public void check() throws IOException {
    LoopbackGuard.check();
  }

  @Override
  public Path installation() throws IOException {
    return Installation.clusterJars().resolve("..").normalize();
  }

  @Override
  public HadoopHome home() {
    return folder.home();
  }

  @Override
  public Path folderOf(Node node) {
    return folder.of(node);
  }

  @Override
  public Path volume(Node worker, String kind) {
    return new Volumes(folder, shape).location(worker, kind);
  }

  @Override
  public Map<String, String> daemonVariables() {
    return home().daemonVariables();
  }

  @Override
  public void prepare() throws IOException {
    home().write(Installation.java());
  }

  @Override
  public void start() throws IOException {
    for (Node node : shape.nodes()) {
      ProcessBuilder command = script("run", node);
      command.environment().put("JAVA_HOME", JAVA_HOME);
      process(node).start(command, log(node));
    }
  }

  @Override
  public Map<Node, String> states() throws IOException {
    Map<Node, String> states = new HashMap<>();
    for (Node node : shape.nodes()) {
      if (process(node).running()) {
        Said health = Said.by(script("health", node));
        states.put(node, health.succeeded() ? HEALTHY : health.lastWords());
      }
    }
    return states;
  }

  @Override
  public String lastWords(Node node) {
    return "see " + log(node);
  }

  @Override
  public List<String> inside(Node node, List<String> words, boolean terminal) throws IOException {
    String path = home().bin() + ":" + installation().resolve("bin") + ":" + System.getenv("PATH");
    Path conf = node.isWorker() ? folder.of(node).resolve("conf") : home().conf();
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "PATH=" + path,
                "HADOOP_HOME=" + home().path(),
                "HADOOP_COMMON_LIB_NATIVE_DIR=native",
                "HEADWAY_AGENT_CACHE=" + folder.of(node).resolve("cache"),
                "HADOOP_CONF_DIR=" + conf,
                "HBASE_CONF_DIR=" + conf));
    command.addAll(words);
    return command;
  }

  @Override
  public void stop() throws IOException {
    // The workers go first, since they wait for a master that does not answer.
    Detached.stop(shape.workerNodes().stream().map(this::process).toList());
    Detached.stop(shape.nodes().stream().map(this::process).toList());
  }

  private ProcessBuilder script(String action, Node node) throws IOException {
    Path script = installation().resolve("libexec/cluster-node");
    return new ProcessBuilder(script.toString(), action, folder.of(node).toString());
  }

  private Path log(Node node) {
    return folder.of(node).resolve("logs/node.log");
  }

  private Detached process(Node node) {
    return new Detached(folder.of(node).resolve("node.pid"));
  }
}
