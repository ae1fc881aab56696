package dev.headway.bench.cluster;

import static java.util.Map.entry;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** A cluster's addresses and folders, and the configuration files that tell them to a JVM. */
public final class SiteFiles {
  /** The variables that containers take from their NodeManager. */
  public static final String INHERITED_BY_CONTAINERS = YarnSite.INHERITED;

  /** How stale the DataNode's /jmx page can be. */
  static final Duration METRICS_PERIOD = Duration.ofMillis(100);

  private static final String HOST = "127.0.0.1";

  // Below the kernel's ephemeral range, so that no outgoing connection takes a port while its
  // daemon restarts.
  private static final int FIRST_PORT = 10_000;
  private static final int LAST_PORT = 32_000;

  /** How often a daemon's metrics are taken. It is set in a file of its own. */
  private static final Departure FRESH_METRICS =
      new Departure(
          "*.periodMillis", "" + METRICS_PERIOD.toMillis(), "counters are read as a run ends");

  private static final List<String> FILES =
      List.of(
          "core-site.xml",
          "hdfs-site.xml",
          "hbase-site.xml",
          "yarn-site.xml",
          "mapred-site.xml",
          "capacity-scheduler.xml");

  private static final String LOG4J =
      """
      log4j.rootLogger=INFO,out
      log4j.appender.out=org.apache.log4j.ConsoleAppender
      log4j.appender.out.layout=org.apache.log4j.PatternLayout
      log4j.appender.out.layout.ConversionPattern=%d{ISO8601} %-5p [%t] %c{2}: %m%n
      log4j.logger.org.apache.zookeeper=WARN
      log4j.logger.org.apache.hadoop.hdfs.server.namenode.FSNamesystem.audit=WARN
      """;

  private final Path folder;
  private final List<Integer> ports;

  private enum Port {
    NAMENODE,
    NAMENODE_HTTP,
    DATANODE,
    DATANODE_IPC,
    DATANODE_HTTP,
    ZOOKEEPER,
    MASTER,
    REGIONSERVER,
    RESOURCEMANAGER,
    RESOURCEMANAGER_SCHEDULER,
    RESOURCEMANAGER_TRACKER,
    RESOURCEMANAGER_ADMIN,
    RESOURCEMANAGER_HTTP,
    NODEMANAGER,
    NODEMANAGER_LOCALIZER,
    NODEMANAGER_HTTP,
    SHUFFLE,
    JOB_HISTORY
  }

  private SiteFiles(Path folder, List<Integer> ports) {
    this.folder = folder;
    this.ports = ports;
  }

  static boolean isFixed(String key) {
    SiteFiles any = new SiteFiles(Path.of("/"), Collections.nCopies(Port.values().length, 0));
    return any.fixed(List.of()).containsKey(key) || any.fixedForYarn(List.of()).containsKey(key);
  }

  static SiteFiles withFreePorts(Path folder) throws IOException {
    List<Integer> ports = new ArrayList<>();
    Random random = new Random();
    for (int tries = 0; ports.size() < Port.values().length; tries++) {
      if (tries == 1000) {
        throw new IOException("found no free ports on " + HOST);
      }
      int port = random.nextInt(FIRST_PORT, LAST_PORT);
      if (!ports.contains(port) && isFree(port)) {
        ports.add(port);
      }
    }
    return new SiteFiles(folder, ports);
  }

  /** Those of another node, which has the same NameNode and ResourceManager. */
  SiteFiles another(Path otherFolder) throws IOException {
    SiteFiles other = withFreePorts(otherFolder);
    for (Port port : Port.values()) {
      if (port.name().matches("(NAMENODE|RESOURCEMANAGER).*")) {
        other.ports.set(port.ordinal(), ports.get(port.ordinal()));
      }
    }
    return other;
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  String dataNodeHttp() {
    return address(Port.DATANODE_HTTP);
  }

  String nodeManagerHttp() {
    return address(Port.NODEMANAGER_HTTP);
  }

  /** The settings that the cluster cannot work without. */
  private Map<String, String> fixed(List<Path> volumes) {
    List<String> uris = volumes.stream().map(SiteFiles::uri).toList();
    return Map.ofEntries(
        entry("fs.defaultFS", "hdfs://" + address(Port.NAMENODE)),
        entry("hadoop.tmp.dir", folder.resolve("tmp").toString()),
        entry("dfs.namenode.name.dir", uri(folder.resolve("name"))),
        entry("dfs.namenode.http-address", address(Port.NAMENODE_HTTP)),
        entry("dfs.datanode.data.dir", String.join(",", uris)),
        entry("dfs.datanode.hostname", HOST),
        entry("dfs.datanode.address", address(Port.DATANODE)),
        entry("dfs.datanode.ipc.address", address(Port.DATANODE_IPC)),
        entry("dfs.datanode.http.address", dataNodeHttp()),
        entry("hbase.cluster.distributed", "true"),
        entry("hbase.rootdir", "hdfs://" + address(Port.NAMENODE) + "/hbase"),
        entry("hbase.tmp.dir", folder.resolve("tmp").toString()),
        entry("hbase.zookeeper.quorum", HOST),
        entry("hbase.zookeeper.property.clientPort", port(Port.ZOOKEEPER)),
        entry("hbase.master.hostname", "localhost"),
        entry("hbase.master.ipc.address", HOST),
        entry("hbase.master.port", port(Port.MASTER)),
        entry("hbase.master.info.port", "-1"),
        entry("hbase.unsafe.regionserver.hostname", "localhost"),
        entry("hbase.regionserver.ipc.address", HOST),
        entry("hbase.regionserver.port", port(Port.REGIONSERVER)),
        entry("hbase.regionserver.info.port", "-1"));
  }

  private Map<String, String> fixedForYarn(List<Path> volumes) {
    return Map.ofEntries(
        entry("yarn.resourcemanager.hostname", HOST),
        entry("yarn.resourcemanager.address", address(Port.RESOURCEMANAGER)),
        entry("yarn.resourcemanager.scheduler.address", address(Port.RESOURCEMANAGER_SCHEDULER)),
        entry(
            "yarn.resourcemanager.resource-tracker.address", address(Port.RESOURCEMANAGER_TRACKER)),
        entry("yarn.resourcemanager.admin.address", address(Port.RESOURCEMANAGER_ADMIN)),
        entry("yarn.resourcemanager.webapp.address", address(Port.RESOURCEMANAGER_HTTP)),
        entry("yarn.nodemanager.hostname", HOST),
        entry("yarn.nodemanager.address", address(Port.NODEMANAGER)),
        entry("yarn.nodemanager.localizer.address", address(Port.NODEMANAGER_LOCALIZER)),
        entry("yarn.nodemanager.webapp.address", address(Port.NODEMANAGER_HTTP)),
        entry("yarn.nodemanager.local-dirs", YarnSite.inEach(volumes, YarnSite.LOCAL_FOLDER)),
        entry("yarn.nodemanager.log-dirs", YarnSite.inEach(volumes, "yarn-logs")),
        entry("yarn.nodemanager.env-whitelist", YarnSite.INHERITED),
        entry("headway.jobs.cgroup", yarn().cgroup()),
        entry("mapreduce.shuffle.port", port(Port.SHUFFLE)),
        // Nothing listens there. The default could be another cluster's history server.
        entry("mapreduce.jobhistory.address", address(Port.JOB_HISTORY)),
        entry("mapreduce.application.classpath", yarn().containerClassPath()));
  }

  YarnSite yarn() {
    return new YarnSite(folder);
  }

  Map<String, String> settings(ClusterOptions options) {
    Map<String, String> all = Departure.settings(needed(options));
    if (options.yarn()) {
      all.putAll(YarnSite.SERVICES);
    }
    all.putAll(options.settings());
    if (options.yarn()) {
      all.putAll(fixedForYarn(options.volumes()));
    }
    all.putAll(fixed(options.volumes()));
    List<String> volumes = new ArrayList<>(options.volumes().stream().map(SiteFiles::uri).toList());
    options.ssds().forEach(ssd -> volumes.add("[SSD]" + uri(ssd)));
    options.archives().forEach(archive -> volumes.add("[ARCHIVE]" + uri(archive)));
    all.put("dfs.datanode.data.dir", String.join(",", volumes));
    return all;
  }

  /** What the lab's clusters cannot do without. Every other default stays. */
  private static List<Departure> needed(ClusterOptions options) {
    List<Departure> all = new ArrayList<>();
    all.add(new Departure("dfs.replication", "1", "one DataNode holds the data"));
    if (options.yarn()) {
      all.addAll(YarnSite.forSmallNodes(options.containers()));
      all.addAll(YarnSite.SINGLE_ATTEMPTS);
    }
    return all;
  }

  /** The departures that are in force: a setting in the options replaces one. */
  Map<String, String> departures(ClusterOptions options) {
    Map<String, String> settings = settings(options);
    List<Departure> all = needed(options);
    all.removeIf(departure -> !departure.value().equals(settings.get(departure.key())));
    all.add(FRESH_METRICS);
    all.addAll(Jvm.DEPARTURES);
    if (LibHadoop.folder().isEmpty()) {
      all.add(LibHadoop.MISSING);
    }
    Map<String, String> reasons = new LinkedHashMap<>();
    all.forEach(departure -> reasons.put(departure.name(), departure.reason()));
    return reasons;
  }

  /** The settings of a small cluster with YARN, but for folders and addresses. */
  public static Map<String, String> defaults(int containers) {
    Map<String, String> all = Departure.settings(YarnSite.forSmallNodes(containers));
    all.putAll(YarnSite.SERVICES);
    all.put("hbase.cluster.distributed", "true");
    return all;
  }

  Path confFolder(String owner) {
    return folder.resolve("conf").resolve(owner);
  }

  /** Writes a folder for the head of one JVM's class path. */
  Path write(String owner, ClusterOptions options) throws IOException {
    return write(confFolder(owner), settings(options));
  }

  /** Writes such a folder with any settings. */
  public static Path write(Path conf, Map<String, String> all) throws IOException {
    Files.createDirectories(conf);
    for (String name : FILES) {
      Map<String, String> settings = new TreeMap<>(all);
      if (name.matches("(yarn|mapred)-site.xml")) {
        // A DataNode reads these last, so they would hide a later change to hdfs-site.xml.
        settings.keySet().removeIf(key -> key.startsWith("dfs.") || key.startsWith("headway."));
      }
      Configuration site = new Configuration(false);
      settings.forEach(site::set);
      try (OutputStream out = Files.newOutputStream(conf.resolve(name))) {
        site.writeXml(out);
      }
    }
    for (String webapp : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(conf.resolve("webapps").resolve(webapp));
    }
    Files.writeString(conf.resolve("log4j.properties"), LOG4J);
    for (String daemon : List.of("datanode", "nodemanager")) {
      Files.writeString(
          conf.resolve("hadoop-metrics2-" + daemon + ".properties"), FRESH_METRICS.name() + "\n");
    }
    return conf;
  }

  Path writeZooKeeperFile() throws IOException {
    List<String> lines =
        List.of(
            "dataDir=" + folder.resolve("zookeeper"),
            "clientPortAddress=" + HOST,
            "clientPort=" + port(Port.ZOOKEEPER),
            "maxSessionTimeout=180000",
            "admin.enableServer=false");
    return Files.write(folder.resolve("zoo.cfg"), lines);
  }

  // Hadoop takes the text after the scheme as a path, and decodes nothing in it.
  private static String uri(Path path) {
    return "file://" + path.toAbsolutePath();
  }

  private String port(Port port) {
    return ports.get(port.ordinal()).toString();
  }

  private String address(Port port) {
    return HOST + ":" + port(port);
  }
}
