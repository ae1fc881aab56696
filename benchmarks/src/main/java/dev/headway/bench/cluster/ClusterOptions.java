package dev.headway.bench.cluster;

import dev.headway.bench.Installation;
import dev.headway.client.internal.Setting;
import dev.headway.settings.Settings;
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
 * @param tiers further folders of the DataNode, each with its storage type as Hadoop writes it
 * @param cachestat whether the DataNode may use that system call, if the kernel has it
 */
public record ClusterOptions(
    List<Path> volumes,
    boolean hbase,
    Set<Daemon> agents,
    Map<String, String> settings,
    Path java,
    int containers,
    List<String> tiers,
    boolean cachestat) {

  /** Keeps copies. */
  public ClusterOptions {
    volumes = List.copyOf(volumes);
    tiers = List.copyOf(tiers);
    agents = Set.copyOf(agents);
    settings = Map.copyOf(settings);
  }

  /** Stock HDFS and HBase on these volumes. */
  public static ClusterOptions on(List<Path> volumes) {
    return new ClusterOptions(
        volumes, true, Set.of(), Map.of(), Installation.java(), 0, List.of(), true);
  }

  /** A volume of the storage type SSD too. */
  public ClusterOptions withSsd(Path folder) {
    List<String> ssd = List.of("[SSD]" + SiteFiles.uri(folder));
    return new ClusterOptions(volumes, hbase, agents, settings, java, containers, ssd, cachestat);
  }

  /** A DataNode alone, whose one volume takes only what a storage policy sends to ARCHIVE. */
  public ClusterOptions archiveNode(Path folder) {
    List<String> archive = List.of("[ARCHIVE]" + SiteFiles.uri(folder));
    return new ClusterOptions(List.of(), false, agents, settings, java, 0, archive, cachestat);
  }

  /** No HBase. */
  public ClusterOptions hdfsOnly() {
    return new ClusterOptions(volumes, false, agents, settings, java, containers, tiers, cachestat);
  }

  /**
   * YARN too, with room for this many containers of 512 MiB. Each running job takes one for its
   * ApplicationMaster. Its local files go in a subfolder of each volume, and so share the disks.
   */
  public ClusterOptions withYarn(int containers) {
    if (containers < 2) {
      throw new IllegalArgumentException("a job needs two containers: its master's and a task's");
    }
    return new ClusterOptions(volumes, hbase, agents, settings, java, containers, tiers, cachestat);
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

  /** Throws IllegalArgumentException for a setting that -D may not give. */
  public static void checkSetting(String key, String value) {
    if (key.isBlank() || (key + value).chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("-D needs KEY=VALUE, with no control characters");
    }
    if (LocalSite.isFixed(key)) {
      throw new IllegalArgumentException(
          "-D " + key + ": the cluster picks its own folders and addresses, so leave this out");
    }
    if (!key.startsWith("headway.")) {
      return;
    }
    for (Setting<?> setting : Settings.all()) {
      if (key.equals(setting.key()) || key.startsWith(setting.key() + "./")) {
        setting.parse("-D " + key, value);
        return;
      }
    }
    List<String> keys = Settings.all().stream().map(Setting::key).toList();
    throw new IllegalArgumentException(
        "-D " + key + " is not a setting: use one of " + String.join(", ", keys));
  }

  /** Whether YARN runs. */
  public boolean yarn() {
    return containers > 0;
  }

  /** The agent on exactly these daemons. A NodeManager hands it on to its containers. */
  public ClusterOptions withAgentOn(Daemon... daemons) {
    return new ClusterOptions(
        volumes, hbase, Set.of(daemons), settings, java, containers, tiers, cachestat);
  }

  /** These settings too. They win over earlier ones. */
  public ClusterOptions withSettings(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return new ClusterOptions(volumes, hbase, agents, all, java, containers, tiers, cachestat);
  }

  /** The DataNode is refused cachestat, as on a kernel before Linux 6.5. */
  public ClusterOptions withoutCachestat() {
    return new ClusterOptions(volumes, hbase, agents, settings, java, containers, tiers, false);
  }

  /** Another java binary for the daemons, of version 8 or later. */
  public ClusterOptions withJava(Path binary) {
    return new ClusterOptions(
        volumes, hbase, agents, settings, binary, containers, tiers, cachestat);
  }
}
