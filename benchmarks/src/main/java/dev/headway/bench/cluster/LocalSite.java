package dev.headway.bench.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The folder and the ports of one node of a {@link LocalCluster}, and the settings that follow. */
record LocalSite(Path folder, Map<Port, Integer> ports) {
  static final String HOST = "127.0.0.1";

  /** Where the I/O controller usually is, under cgroup v1 and v2. */
  static final List<String> CGROUP_MOUNTS = List.of("/sys/fs/cgroup/blkio", "/sys/fs/cgroup");

  /** Takes the NameNode's and the ResourceManager's ports from another node's, if there are any. */
  static LocalSite withFreePorts(Path folder, Map<Port, Integer> others) throws IOException {
    Map<Port, Integer> ports = new EnumMap<>(Port.class);
    for (Port port : Port.values()) {
      boolean shared = port.daemon() == Daemon.NAMENODE || port.daemon() == Daemon.RESOURCEMANAGER;
      boolean given = shared && others.containsKey(port);
      ports.put(port, given ? others.get(port) : Port.findFree(ports.values()));
    }
    return new LocalSite(folder, ports);
  }

  /** Whether a setting is a folder or an address, which no given setting changes. */
  static boolean isFixed(String key) {
    String given = "given";
    ClusterOptions options = ClusterOptions.on(List.of()).withYarn(2);
    LocalSite any = new LocalSite(Path.of("/"), Map.of());
    return !given.equals(any.files(options.withSettings(Map.of(key, given))).settings().get(key));
  }

  static Departures departures(ClusterOptions options) {
    Departures all = new Departures().add("one DataNode holds the data", 1, "dfs.replication");
    if (options.yarn()) {
      String reason = "a second attempt would hide a failure";
      all.addSmallNode(options.containers()).add(reason, 1, "mapreduce.am.max-attempts");
      all.add(reason, 1, "mapreduce.map.maxattempts", "mapreduce.reduce.maxattempts");
    }
    return all;
  }

  SiteFiles files(ClusterOptions options) {
    SiteFiles files = new SiteFiles(departures(options), options.settings());
    for (Port port : Port.values()) {
      files.listen(port, HOST, ports.getOrDefault(port, 0));
    }
    files.keepFilesIn(folder);
    if (options.yarn()) {
      files.runJobs(home(), conf(Daemon.NODEMANAGER.label()));
      files.keepJobFilesOn(options.volumes());
      files.put("headway.jobs.cgroup", cgroup());
      // The default could be another cluster's history server. Nothing listens on port 0.
      files.put("mapreduce.jobhistory.address", HOST + ":0");
    }
    Stream<String> disks = options.volumes().stream().map(SiteFiles::uri);
    return files.put(
        "dfs.datanode.data.dir", SiteFiles.list(Stream.concat(disks, options.tiers().stream())));
  }

  HadoopHome home() {
    return new HadoopHome(folder.resolve("hadoop"));
  }

  Path conf(String owner) {
    return folder.resolve("conf").resolve(owner);
  }

  String address(Port port) {
    return HOST + ":" + port(port);
  }

  int port(Port port) {
    return Objects.requireNonNull(ports.get(port));
  }

  /** The cgroup for the containers of this node alone. */
  private String cgroup() {
    return String.valueOf(folder.getFileName());
  }

  /** A NodeManager that is killed with all its processes leaves its empty cgroups behind. */
  void removeCgroups() throws IOException {
    for (String mount : CGROUP_MOUNTS) {
      Path parent = Path.of(mount, cgroup());
      if (Files.isDirectory(parent)) {
        try (Stream<Path> below = Files.list(parent)) {
          for (Path container : below.filter(Files::isDirectory).toList()) {
            Files.delete(container);
          }
        }
        Files.delete(parent);
      }
    }
  }
}
