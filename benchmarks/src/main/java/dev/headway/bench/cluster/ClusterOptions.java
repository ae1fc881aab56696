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
 * @param volumes the DataNode's folders; nothing else is kept there but YARN's local files
 * @param agents the daemons that run with headway-agent.jar
 * @param settings added to the XML files of every daemon and client
 * @param containers how many containers YARN runs at once, or 0 for no YARN
 * @param ssds further folders of the DataNode, with the storage type SSD
 * @param archives further folders, with the storage type ARCHIVE
 */
public record ClusterOptions(
    List<Path> volumes,
    boolean hbase,
    Set<Daemon> agents,
    Map<String, String> settings,
    Path java,
    int containers,
    List<Path> ssds,
    List<Path> archives) {

  /** Keeps copies. */
  public ClusterOptions {
    volumes = List.copyOf(volumes);
    ssds = List.copyOf(ssds);
    archives = List.copyOf(archives);
    agents = Set.copyOf(agents);
    settings = Map.copyOf(settings);
  }

  /** Options with no archives. */
  public ClusterOptions(
      List<Path> volumes,
      boolean hbase,
      Set<Daemon> agents,
      Map<String, String> settings,
      Path java,
      int containers,
      List<Path> ssds) {
    this(volumes, hbase, agents, settings, java, containers, ssds, List.of());
  }

  /** Options with no YARN. */
  public ClusterOptions(
      List<Path> volumes,
      boolean hbase,
      Set<Daemon> agents,
      Map<String, String> settings,
      Path java) {
    this(volumes, hbase, agents, settings, java, 0, List.of());
  }

  /** Stock HDFS and HBase on these volumes. */
  public static ClusterOptions on(List<Path> volumes) {
    return new ClusterOptions(volumes, true, Set.of(), Map.of(), Installation.java());
  }

  /** A volume of the storage type SSD too. */
  public ClusterOptions withSsd(Path folder) {
    return new ClusterOptions(
        volumes, hbase, agents, settings, java, containers, List.of(folder), archives);
  }

  /** A DataNode alone, whose one volume takes only what a storage policy sends to ARCHIVE. */
  public ClusterOptions archiveNode(Path folder) {
    return new ClusterOptions(
        List.of(), false, agents, settings, java, 0, List.of(), List.of(folder));
  }

  /** No HBase. */
  public ClusterOptions hdfsOnly() {
    return new ClusterOptions(volumes, false, agents, settings, java, containers, ssds, archives);
  }

  /**
   * YARN too, with room for this many containers of 512 MiB. Each running job takes one for its
   * ApplicationMaster. Its local files go in a subfolder of each volume, and so share the disks.
   */
  public ClusterOptions withYarn(int containers) {
    if (containers < 2) {
      throw new IllegalArgumentException("a job needs two containers: its master's and a task's");
    }
    return new ClusterOptions(volumes, hbase, agents, settings, java, containers, ssds, archives);
  }

  /** Refuses a path that would not stay one word in the shell scripts that YARN writes. */
  public static void checkYarnFolder(Path path) {
    if (!path.toAbsolutePath().toString().matches("[\\w/.+-]+")) {
      throw new IllegalArgumentException(
          "YARN puts "
              + path
              + " into shell scripts: give a folder whose path has only letters, digits and _.+-");
    }
  }

  /** Whether YARN runs. */
  public boolean yarn() {
    return containers > 0;
  }

  /** The agent on exactly these daemons. */
  public ClusterOptions withAgentOn(Daemon... daemons) {
    return new ClusterOptions(
        volumes, hbase, Set.of(daemons), settings, java, containers, ssds, archives);
  }

  /** These settings too. They win over earlier ones. */
  public ClusterOptions withSettings(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return new ClusterOptions(volumes, hbase, agents, all, java, containers, ssds, archives);
  }

  /** Another java binary for the daemons, of version 8 or later. */
  public ClusterOptions withJava(Path binary) {
    return new ClusterOptions(volumes, hbase, agents, settings, binary, containers, ssds, archives);
  }
}
