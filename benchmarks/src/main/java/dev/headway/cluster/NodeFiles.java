package dev.headway.cluster;

import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.HadoopHome;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.Port;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes the files that libexec/cluster-node starts a node from. */
record NodeFiles(ClusterFolder folder, Shape shape, Engine engine) {
  void write(Sites sites) throws IOException {
    sites.forClients().write(folder.home().conf());
    // The operator's commands go by this while the NameNode is away.
    Files.write(
        folder.home().conf().resolve("workers"),
        shape.workerNodes().stream().map(node -> shape.address(node, Port.DATANODE_HTTP)).toList());
    folder.home().giveCommandsTheAgent(!shape.stock());
    for (Node node : shape.nodes()) {
      Path own = folder.of(node);
      sites.forNode(node).write(own.resolve("conf"));
      Files.createDirectories(own.resolve("logs"));
      ClusterFolder.delete(own.resolve("run"));
      List<String> lines = new ArrayList<>();
      for (Daemon daemon : node.daemons()) {
        Files.write(own.resolve(daemon.label() + ".args"), arguments(node, daemon));
        Files.write(own.resolve(daemon.label() + ".env"), variables(node, daemon));
        List<String> words = new ArrayList<>(List.of(daemon.label(), address(node, daemon)));
        words.addAll(neededBy(daemon));
        lines.add(String.join(" ", words));
      }
      Files.write(own.resolve("daemons"), lines);
    }
  }

  // The class path is here since the launcher expands no wildcard in an argument file.
  private List<String> variables(Node node, Daemon daemon) {
    Path conf = engine.folderOf(node).resolve("conf");
    List<String> variables = new ArrayList<>();
    variables.add("CLASSPATH=" + engine.home().classPath(conf));
    if (daemon == Daemon.NODEMANAGER) {
      variables.add("JDK_JAVA_OPTIONS=" + Jvm.OPENS);
    }
    engine.daemonVariables().forEach((name, value) -> variables.add(name + "=" + value));
    return variables;
  }

  private List<String> arguments(Node node, Daemon daemon) {
    List<String> arguments = new ArrayList<>(HadoopHome.jvmFlags());
    arguments.add(engine.home().libraryFlag());
    if ((daemon.onDataPath() || daemon == Daemon.NODEMANAGER) && !shape.stock()) {
      arguments.add("-javaagent:" + engine.home().agentJar());
    }
    arguments.addAll(daemon.command(engine.folderOf(node).resolve("conf")));
    return arguments;
  }

  /** The addresses without which a daemon would soon give up. */
  private List<String> neededBy(Daemon daemon) {
    String nameNode = address(Node.NAMENODE, Daemon.NAMENODE);
    return switch (daemon) {
      case NAMENODE, RESOURCEMANAGER, ZOOKEEPER -> List.of();
      case DATANODE -> List.of(nameNode);
      case NODEMANAGER -> List.of(address(Node.RESOURCEMANAGER, Daemon.RESOURCEMANAGER));
      case MASTER, REGIONSERVER -> List.of(nameNode, address(Node.MASTER, Daemon.ZOOKEEPER));
    };
  }

  /** The one that a daemon opens late in its start, and that takes a silent caller quietly. */
  private String address(Node node, Daemon daemon) {
    return shape.address(
        node,
        switch (daemon) {
          case NAMENODE -> Port.NAMENODE;
          case RESOURCEMANAGER -> Port.TRACKER;
          case ZOOKEEPER -> Port.ZOOKEEPER;
          case MASTER -> Port.MASTER;
          case DATANODE -> Port.DATANODE_IPC;
          case NODEMANAGER -> Port.NODEMANAGER_HTTP;
          case REGIONSERVER -> Port.REGIONSERVER;
        });
  }
}
