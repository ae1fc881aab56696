package dev.headway.bench.cluster;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings by which a cluster on one machine has to depart from Hadoop's and HBase's defaults,
 * each with its reason. Everything else stays on: du, the scanners, compactions and speculation.
 */
public final class Departures {
  /** How stale a daemon's /jmx page can be. */
  static final Duration METRICS_PERIOD = Duration.ofMillis(100);

  /** The line of a daemon's metrics file that says so. */
  static final String FRESH_METRICS = "*.periodMillis=" + METRICS_PERIOD.toMillis();

  private static final int CONTAINER_MIB = 512;

  // A task lives for seconds, so its start is much of its cost.
  private static final String CONTAINER_FLAGS =
      "-Xms200m -Xmx400m -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true "
          + Jvm.LIGHT_COMPILER;

  private final Map<String, String> settings = new TreeMap<>();
  private final Map<String, String> reasons = new LinkedHashMap<>();

  /** Adds the same value for each of the keys. */
  public Departures add(String reason, Object value, String... keys) {
    for (String key : keys) {
      settings.put(key, value.toString());
      reasons.put(key, reason);
    }
    return this;
  }

  /** Adds what YARN needs on a node that has room for only this many containers. */
  public Departures addSmallNode(int containers) {
    String room = "the node has room for " + containers + " containers";
    String shared = "containers share one machine with the daemons";
    add(room, containers, "yarn.nodemanager.resource.cpu-vcores");
    add(room, containers * CONTAINER_MIB, "yarn.nodemanager.resource.memory-mb");
    add(room, containers * CONTAINER_MIB, "yarn.scheduler.maximum-allocation-mb");
    add(shared, CONTAINER_MIB, "yarn.scheduler.minimum-allocation-mb");
    add(shared, CONTAINER_MIB, "yarn.app.mapreduce.am.resource.mb");
    add(shared, CONTAINER_MIB, "mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb");
    add(shared, CONTAINER_FLAGS, "yarn.app.mapreduce.am.command-opts");
    add(shared, CONTAINER_FLAGS, "mapreduce.map.java.opts", "mapreduce.reduce.java.opts");
    add(
        "a JVM needs more than its heap, and the containers are small",
        false,
        "yarn.nodemanager.pmem-check-enabled",
        "yarn.nodemanager.vmem-check-enabled");
    add(
        "a tenth of so small a cluster would run one job at a time",
        0.5,
        "yarn.scheduler.capacity.maximum-am-resource-percent");
    return add(
        "a node's only disk may be nearly full",
        100,
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage");
  }

  /** A copy of the settings. */
  public Map<String, String> settings() {
    return new TreeMap<>(settings);
  }

  /** Those that are among a cluster's settings, as a report lists them. */
  public Map<String, String> kept(Map<String, String> running) {
    Map<String, String> all = new LinkedHashMap<>();
    reasons.forEach(
        (key, reason) -> {
          if (running.getOrDefault(key, "").equals(settings.get(key))) {
            all.put(key + "=" + settings.get(key), reason);
          }
        });
    return all;
  }

  /** The same, and how the cluster's JVMs differ. */
  Map<String, String> inForce(Map<String, String> running) {
    Map<String, String> all = kept(running);
    all.put(FRESH_METRICS, "counters are read as a run ends");
    all.put("JVM flags=" + Jvm.SMALL, "all JVMs share one machine's memory and cores");
    all.put(
        "JVM flags off the data path=" + Jvm.LIGHT_COMPILER,
        "the cores are left to the DataNode and the RegionServer");
    if (LibHadoop.folder().isEmpty()) {
      all.put(
          "libhadoop.so=missing",
          "Hadoop's own readahead and fadvise need it; name its folder in JAVA_LIBRARY_PATH");
    }
    return all;
  }
}
