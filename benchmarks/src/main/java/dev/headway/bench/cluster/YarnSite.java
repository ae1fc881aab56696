package dev.headway.bench.cluster;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * YARN's settings for one small node, and what its containers start from.
 *
 * @param folder the cluster's own, where links give the installation's parts plain names
 */
record YarnSite(Path folder) {
  static final String LOCAL_FOLDER = "yarn-local";

  /** What containers take from the NodeManager's environment. */
  static final String INHERITED =
      "JAVA_HOME,JDK_JAVA_OPTIONS,PATH,LANG,TZ," + LoopbackGuard.VARIABLES;

  /** Where the I/O controller usually is, under cgroup v1 and v2. */
  static final List<String> CGROUP_MOUNTS = List.of("/sys/fs/cgroup/blkio", "/sys/fs/cgroup");

  /** Names Headway's plug-in, as share/yarn-env.sh does. */
  private static final String PLUGIN = "HEADWAY_YARN_PLUGIN";

  private static final String CONTAINER_MIB = "512";

  // A task lives for seconds, so its start is much of its cost.
  private static final String CONTAINER_FLAGS =
      "-Xms200m -Xmx400m -XX:+UseSerialGC -XX:-UsePerfData"
          + " -Djava.net.preferIPv4Stack=true "
          + Jvm.LIGHT_COMPILER;

  /** What any cluster has to set to run MapReduce, and what ends its containers with it. */
  static final Map<String, String> SERVICES =
      Map.of(
          "mapreduce.framework.name", "yarn",
          "yarn.nodemanager.aux-services", "mapreduce_shuffle",
          "yarn.scheduler.capacity.root.queues", "default",
          "yarn.scheduler.capacity.root.default.capacity", "100",
          "yarn.nodemanager.container-state-transition-listener.classes", "${env." + PLUGIN + ":-}",
          // Containers give up after this long if the daemons are killed from under them.
          "yarn.resourcemanager.connect.max-wait.ms", "60000",
          "yarn.resourcemanager.connect.retry-interval.ms", "1000",
          "yarn.app.mapreduce.am.scheduler.connection.wait.interval-ms", "10000");

  static final List<Departure> SINGLE_ATTEMPTS =
      Stream.of("am.max-attempts", "map.maxattempts", "reduce.maxattempts")
          .map(
              key ->
                  new Departure("mapreduce." + key, "1", "a second attempt would hide a failure"))
          .toList();

  /** What lets YARN run on a machine that it shares with all other daemons. */
  static List<Departure> forSmallNodes(int containers) {
    String memory = Integer.toString(containers * Integer.parseInt(CONTAINER_MIB));
    String room = "the node has room for " + containers + " containers";
    String small = "containers share one machine with the daemons";
    String unchecked = "a JVM needs more than its heap, and the containers are small";
    return List.of(
        new Departure("yarn.nodemanager.resource.memory-mb", memory, room),
        new Departure("yarn.nodemanager.resource.cpu-vcores", "" + containers, room),
        new Departure("yarn.scheduler.maximum-allocation-mb", memory, room),
        new Departure("yarn.scheduler.minimum-allocation-mb", CONTAINER_MIB, small),
        new Departure("yarn.app.mapreduce.am.resource.mb", CONTAINER_MIB, small),
        new Departure("mapreduce.map.memory.mb", CONTAINER_MIB, small),
        new Departure("mapreduce.reduce.memory.mb", CONTAINER_MIB, small),
        new Departure("yarn.app.mapreduce.am.command-opts", CONTAINER_FLAGS, small),
        new Departure("mapreduce.map.java.opts", CONTAINER_FLAGS, small),
        new Departure("mapreduce.reduce.java.opts", CONTAINER_FLAGS, small),
        new Departure("yarn.nodemanager.pmem-check-enabled", "false", unchecked),
        new Departure("yarn.nodemanager.vmem-check-enabled", "false", unchecked),
        new Departure(
            "yarn.scheduler.capacity.maximum-am-resource-percent",
            "0.5",
            "a tenth of so small a cluster would run one job at a time"),
        new Departure(
            "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage",
            "100",
            "a node's only disk may be nearly full"));
  }

  /** A list of the subfolder of that name in each volume, as a setting's value. */
  static String inEach(List<Path> volumes, String name) {
    return volumes.stream()
        .map(volume -> volume.toAbsolutePath().resolve(name).toString())
        .collect(joining(","));
  }

  /** Checks the paths, and makes the links. */
  void prepare(ClusterOptions options) throws IOException {
    ClusterOptions.checkYarnFolder(folder);
    options.volumes().forEach(ClusterOptions::checkYarnFolder);
    Files.createSymbolicLink(folder.resolve("jars"), Installation.clusterJars());
    Files.createSymbolicLink(folder.resolve("loopback.so"), Installation.loopbackLibrary());
    Path javaHome = options.java().toRealPath().resolve("../..").normalize();
    Files.createSymbolicLink(folder.resolve("java"), javaHome);
  }

  String containerClassPath() {
    return folder.resolve("conf").resolve(Daemon.NODEMANAGER.label())
        + ","
        + folder.resolve("jars/*");
  }

  /** The cgroup for the containers of this node alone. */
  String cgroup() {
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

  Map<String, String> nodeManagerEnvironment(boolean plugIn) {
    Map<String, String> variables =
        new HashMap<>(LoopbackGuard.environment(folder.resolve("loopback.so")));
    variables.put(PLUGIN, plugIn ? "dev.headway.yarn.Plugin" : "");
    variables.put("JAVA_HOME", folder.resolve("java").toString());
    return variables;
  }
}
