package dev.headway.bench.cluster;

import dev.headway.bench.Installation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a local cluster runs.
 *
 * @param volumes the DataNode's folders; nothing else is kept there
 * @param agents the daemons that run with headway-agent.jar
 * @param settings added to the XML files of every daemon and client
 */
public record ClusterOptions(
    List<Path> volumes,
    boolean hbase,
    Set<Daemon> agents,
    Map<String, String> settings,
    Path java) {

  /** Keeps copies. */
  public ClusterOptions {
    volumes = List.copyOf(volumes);
    agents = Set.copyOf(agents);
    settings = Map.copyOf(settings);
  }

  /** Stock HDFS and HBase on these volumes. */
  public static ClusterOptions on(List<Path> volumes) {
    return new ClusterOptions(volumes, true, Set.of(), Map.of(), Installation.java());
  }

  /** Only a NameNode and a DataNode. */
  public ClusterOptions hdfsOnly() {
    return new ClusterOptions(volumes, false, agents, settings, java);
  }

  /** The agent on exactly these daemons. */
  public ClusterOptions withAgentOn(Daemon... daemons) {
    return new ClusterOptions(volumes, hbase, Set.of(daemons), settings, java);
  }

  /** These settings too. They win over earlier ones. */
  public ClusterOptions withSettings(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return new ClusterOptions(volumes, hbase, agents, all, java);
  }

  /** Another java binary for the daemons, of version 8 or later. */
  public ClusterOptions withJava(Path binary) {
    return new ClusterOptions(volumes, hbase, agents, settings, binary);
  }
}
