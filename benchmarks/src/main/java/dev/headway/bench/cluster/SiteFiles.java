package dev.headway.bench.cluster;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The settings of one node or client, and the files that tell them to a JVM. */
public final class SiteFiles {
  /** The variables that containers take from their NodeManager. */
  public static final String INHERITED_BY_CONTAINERS =
      "JAVA_HOME,JDK_JAVA_OPTIONS,PATH,LANG,TZ," + LoopbackGuard.VARIABLES;

  static final String ZOOKEEPER_FILE = "zoo.cfg";

  private static final List<String> FILES =
      List.of(
          "core-site.xml", "hdfs-site.xml", "hbase-site.xml", "yarn-site.xml", "mapred-site.xml");

  /** What any cluster has to set to run MapReduce, and what ends its containers with it. */
  private static final Map<String, String> MAPREDUCE =
      Map.of(
          "mapreduce.framework.name", "yarn",
          "yarn.nodemanager.aux-services", "mapreduce_shuffle",
          "yarn.scheduler.capacity.root.queues", "default",
          "yarn.scheduler.capacity.root.default.capacity", "100",
          // Containers give up after this long if the daemons are killed from under them.
          "yarn.resourcemanager.connect.max-wait.ms", "60000",
          "yarn.resourcemanager.connect.retry-interval.ms", "1000",
          "yarn.app.mapreduce.am.scheduler.connection.wait.interval-ms", "10000");

  private static final String LOG4J =
      """
      log4j.rootLogger=INFO,out
      log4j.appender.out=org.apache.log4j.ConsoleAppender
      log4j.appender.out.layout=org.apache.log4j.PatternLayout
      log4j.appender.out.layout.ConversionPattern=%d{ISO8601} %-5p [%t] %c{2}: %m%n
      log4j.logger.org.apache.zookeeper=WARN
      log4j.logger.org.apache.hadoop.hdfs.server.namenode.FSNamesystem.audit=WARN
      """;

  private final Map<String, String> settings;

  /** The given settings win over the departures, and lose to folders and addresses. */
  public SiteFiles(Departures departures, Map<String, String> given) {
    settings = departures.settings();
    settings.putAll(given);
    put("hbase.cluster.distributed", true);
  }

  public SiteFiles put(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  /** Says where a daemon listens. */
  public void listen(Port port, String host, int number) {
    String address = host + ":" + number;
    put(port.key(), port.key().endsWith("address") ? address : number);
    String name = host.equals(LocalSite.HOST) ? "localhost" : host;
    switch (port.daemon()) {
      case DATANODE -> put("dfs.datanode.hostname", host);
      case ZOOKEEPER -> put("hbase.zookeeper.quorum", host);
      case MASTER -> put("hbase.master.hostname", name).put("hbase.master.ipc.address", host);
      case REGIONSERVER ->
          put("hbase.unsafe.regionserver.hostname", name)
              .put("hbase.regionserver.ipc.address", host);
      case RESOURCEMANAGER, NODEMANAGER -> put("yarn." + port.daemon().label() + ".hostname", host);
      default -> {}
    }
    if (port == Port.NAMENODE) {
      put(port.key(), "hdfs://" + address).put("hbase.rootdir", "hdfs://" + address + "/hbase");
    }
  }

  /** Says where a node's daemons keep all but blocks. */
  public void keepFilesIn(Path folder) {
    put("hadoop.tmp.dir", folder.resolve("tmp")).put("hbase.tmp.dir", folder.resolve("tmp"));
    put("dfs.namenode.name.dir", uri(folder.resolve("name")));
    put("hbase.zookeeper.property.dataDir", folder.resolve("zookeeper"));
    // The jars from Maven come without HBase's web pages.
    put("hbase.master.info.port", -1).put("hbase.regionserver.info.port", -1);
  }

  /** Lets YARN run MapReduce, with containers that take their settings from that folder. */
  public void runJobs(HadoopHome home, Path conf) {
    MAPREDUCE.forEach(settings::putIfAbsent);
    put("yarn.nodemanager.env-whitelist", INHERITED_BY_CONTAINERS);
    put("mapreduce.application.classpath", home.classPath(conf).replace(':', ','));
    String library = "LD_LIBRARY_PATH=" + home.nativeFolder();
    put("mapreduce.admin.user.env", library).put("yarn.app.mapreduce.am.admin.user.env", library);
  }

  /** Puts a NodeManager's local files and logs on these volumes. */
  public void keepJobFilesOn(List<Path> volumes) {
    List<Path> all = volumes.stream().map(Path::toAbsolutePath).toList();
    put("yarn.nodemanager.local-dirs", list(all.stream().map(Yarn::localFolder)));
    put("yarn.nodemanager.log-dirs", list(all.stream().map(path -> path.resolve("yarn-logs"))));
  }

  static String list(Stream<?> values) {
    return values.map(String::valueOf).collect(joining(","));
  }

  // Hadoop takes the text after the scheme as a path, and decodes nothing in it.
  static String uri(Path path) {
    return "file://" + path.toAbsolutePath();
  }

  Map<String, String> settings() {
    return settings;
  }

  /** Writes a folder for the head of a JVM's class path, and returns it. */
  public Path write(Path conf) throws IOException {
    for (String webapp : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(conf.resolve("webapps").resolve(webapp));
    }
    for (String name : FILES) {
      Map<String, String> own = new TreeMap<>(settings);
      if (name.matches("(yarn|mapred)-site.xml")) {
        // A DataNode reads these last, so they would hide a later change to hdfs-site.xml.
        own.keySet().removeIf(key -> key.startsWith("dfs.") || key.startsWith("headway."));
      }
      writeXml(new Configuration(false), own, conf.resolve(name));
    }
    writeXml(new Configuration(false), settings, conf.resolve("capacity-scheduler.xml"));
    Files.writeString(conf.resolve("log4j.properties"), LOG4J);
    for (String daemon : List.of("datanode", "nodemanager")) {
      Path file = conf.resolve("hadoop-metrics2-" + daemon + ".properties");
      Files.write(file, List.of(Departures.FRESH_METRICS));
    }
    // These are the limits that HBase sets when it starts ZooKeeper itself.
    Files.write(
        conf.resolve(ZOOKEEPER_FILE),
        List.of(
            "dataDir=" + settings.getOrDefault("hbase.zookeeper.property.dataDir", ""),
            "clientPortAddress=" + settings.get("hbase.zookeeper.quorum"),
            "clientPort=" + settings.get(Port.ZOOKEEPER.key()),
            "maxClientCnxns=300",
            "maxSessionTimeout=" + settings.getOrDefault("zookeeper.session.timeout", "90000"),
            "admin.enableServer=false"));
    return conf;
  }

  /** Copies any cluster's site files with changes, and links to all else, such as key stores. */
  public static void copy(Path from, Map<String, String> changes, Path to) throws IOException {
    // The order in which Hadoop reads these depends on which class loads first, so each gets all.
    for (String name : FILES) {
      Configuration site = new Configuration(false);
      if (Files.exists(from.resolve(name))) {
        site.addResource(from.resolve(name).toUri().toURL());
      }
      writeXml(site, changes, to.resolve(name));
    }
    try (Stream<Path> files = Files.list(from.toAbsolutePath())) {
      for (Path file : files.filter(f -> !FILES.contains(f.getFileName().toString())).toList()) {
        Files.createSymbolicLink(to.resolve(file.getFileName()), file);
      }
    }
  }

  private static void writeXml(Configuration site, Map<String, String> more, Path file)
      throws IOException {
    more.forEach(site::set);
    try (OutputStream out = Files.newOutputStream(file)) {
      site.writeXml(out);
    }
  }
}
