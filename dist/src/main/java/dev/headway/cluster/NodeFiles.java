package dev.headway.cluster;

import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.SiteFiles;
import dev.headway.bench.home.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes the files that libexec/cluster-node starts a node from. */
record NodeFiles(ClusterFolder folder, Shape shape, Engine engine) {
  void write(Sites sites) throws IOException {
    SiteFiles.write(folder.home().conf(), sites.forClients());
    for (Node node : shape.nodes()) {
      Path own = folder.of(node);
      SiteFiles.write(own.resolve("conf"), sites.forNode(node));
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
    Files.write(
        folder.of(Node.MASTER).resolve("zoo.cfg"),
        List.of(
            "dataDir=" + engine.folderOf(Node.MASTER).resolve("zookeeper"),
            "clientPortAddress=" + shape.host(Node.MASTER),
            "clientPort=" + shape.port(Node.MASTER, Port.ZOOKEEPER),
            "maxClientCnxns=0",
            "maxSessionTimeout=180000",
            "admin.enableServer=false"));
  }

  // The class path is here since the launcher expands no wildcard in an argument file.
  private List<String> variables(Node node, Daemon daemon) {
    Path conf = engine.folderOf(node).resolve("conf");
    List<String> variables = new ArrayList<>();
    variables.add("CLASSPATH=" + conf + ":" + engine.home().jars().resolve("*"));
    if (daemon == Daemon.NODEMANAGER) {
      variables.add("JDK_JAVA_OPTIONS=" + Jvm.OPENS);
    }
    engine.daemonVariables().forEach((name, value) -> variables.add(name + "=" + value));
    return variables;
  }

  private List<String> arguments(Node node, Daemon daemon) {
    List<String> arguments = HadoopHome.jvmFlags();
    if (daemon != Daemon.DATANODE && daemon != Daemon.REGIONSERVER) {
      arguments.add(Jvm.LIGHT_COMPILER);
    } else if (!shape.stock()) {
      arguments.add("-javaagent:" + engine.home().agentJar());
    }
    Path own = engine.folderOf(node);
    arguments.add(daemon.mainClass());
    if (daemon == Daemon.ZOOKEEPER) {
      arguments.add(own.resolve("zoo.cfg").toString());
    } else if (daemon == Daemon.MASTER || daemon == Daemon.REGIONSERVER) {
      arguments.add("start");
    }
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

  private String address(Node node, Daemon daemon) {
    return shape.address(node, Port.showingLifeOf(daemon));
  }
}
