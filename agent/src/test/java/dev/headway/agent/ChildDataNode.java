package dev.headway.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;

/** A DataNode in another JVM. To close it is to kill it. */
record ChildDataNode(Process process, Path log) implements AutoCloseable {
  /** The launcher is a command, if any, that runs the JVM. */
  static ChildDataNode start(Path folder, Configuration conf, boolean agent, String... launcher)
      throws IOException {
    Path site = folder.resolve("child.xml");
    try (OutputStream out = Files.newOutputStream(site)) {
      conf.writeXml(out);
    }
    List<String> command = new ArrayList<>(List.of(launcher));
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    if (agent) {
      command.add("-javaagent:" + System.getProperty("agent.jar"));
    }
    command.addAll(List.of(DataNode.class.getName(), "-conf", site.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Path log = folder.resolve("child.log");
    builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    return new ChildDataNode(builder.start(), log);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
