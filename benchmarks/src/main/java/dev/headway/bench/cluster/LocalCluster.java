package dev.headway.bench.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Counters;
import dev.headway.bench.ScratchFolder;
import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.status.JmxPages;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * HDFS, HBase and YARN on 127.0.0.1, each daemon in a JVM of its own that has only stock jars on
 * its class path. The daemons end when this is closed or this JVM ends. Not thread-safe.
 */
public final class LocalCluster implements Cluster, Closeable {
  private static final JmxPages PAGES = new JmxPages(new Configuration(false), false, 30_000);

  private final ScratchFolder scratch;
  private final LocalSite site;
  private final Teardown cgroups;
  private final Daemons daemons;
  private ClusterOptions options;

  private LocalCluster(ClusterOptions options, Path logs, Map<Port, Integer> firstNodesPorts)
      throws IOException {
    this.options = options;
    Files.createDirectories(logs);
    this.scratch = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")));
    this.site = LocalSite.withFreePorts(scratch.path(), firstNodesPorts);
    this.daemons = new Daemons(site, logs);
    this.cgroups = Teardown.of(site::removeCgroups);
  }

  /** Formats and starts a cluster, and returns when it serves. Its logs stay in the folder. */
  public static LocalCluster start(ClusterOptions options, Path logs) throws IOException {
    return new LocalCluster(options, logs, Map.of()).started(true);
  }

  /**
   * Adds a DataNode, and a NodeManager if the options have YARN. The result stands for those, and
   * the caller closes it.
   */
  public LocalCluster addNode(ClusterOptions nodeOptions, Path nodeLogs) throws IOException {
    return new LocalCluster(nodeOptions, nodeLogs, site.ports()).started(false);
  }

  private LocalCluster started(boolean withMasters) throws IOException {
    try {
      site.home().write(options.java());
      if (options.yarn()) {
        ClusterOptions.checkYarnFolder(site.folder());
        options.volumes().forEach(ClusterOptions::checkYarnFolder);
      }
      if (withMasters) {
        daemons.formatHdfs(options);
        daemons.start(options, Daemon.NAMENODE);
        if (options.yarn()) {
          daemons.start(options, Daemon.RESOURCEMANAGER);
        }
      }
      startDataNode(options);
      if (options.yarn()) {
        startNodeManager();
      }
      if (withMasters && options.hbase()) {
        startHbase();
      }
      return this;
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Starts HBase on a cluster that began without it, say because it first needed more nodes. */
  public void addHbase(ClusterOptions next) throws IOException {
    if (options.hbase() || !next.hdfsOnly().equals(options)) {
      throw new IllegalArgumentException("the options may differ only in that they add HBase");
    }
    options = next;
    startHbase();
  }

  private void startHbase() throws IOException {
    daemons.start(options, Daemon.ZOOKEEPER, Daemon.MASTER);
    startRegionServer();
  }

  void startNodeManager() throws IOException {
    daemons.start(options, Daemon.NODEMANAGER);
    try (Yarn yarn = newYarn()) {
      daemons.await(
          "the NodeManager to register",
          () ->
              !nodeManagerBean("NodeManagerMetrics").isMissingNode()
                  && yarn.hasNode(site.address(Port.NODEMANAGER_HTTP)));
    }
  }

  /** Kills the NodeManager's JVM alone, as a crash would. Its containers go on. */
  void crashNodeManager() throws IOException {
    daemons.crash(Daemon.NODEMANAGER);
  }

  /**
   * Restarts the DataNode with new options and the same data. The RegionServer and the NodeManager
   * take longer, and restart only if their agents come or go.
   */
  public void restart(ClusterOptions next) throws IOException {
    restart(next, Map.of());
  }

  /**
   * Restarts added nodes too, in the same pause of HBase, which aborts if a restart meets a roll.
   */
  public void restart(ClusterOptions next, Map<LocalCluster, ClusterOptions> addedNodes)
      throws IOException {
    if (next.hbase() != options.hbase()
        || next.containers() != options.containers()
        || !next.volumes().equals(options.volumes())) {
      throw new IllegalArgumentException("a restart cannot change the volumes, HBase or YARN");
    }
    boolean hadAgent = options.agents().contains(Daemon.REGIONSERVER);
    boolean hadPlugIn = options.agents().contains(Daemon.NODEMANAGER);
    // HBase aborts if it rolls a log or flushes while the only DataNode is away.
    daemons.signal("STOP", Daemon.MASTER, Daemon.REGIONSERVER);
    for (Map.Entry<LocalCluster, ClusterOptions> node : addedNodes.entrySet()) {
      node.getKey().restart(node.getValue());
    }
    daemons.stop(Daemon.DATANODE);
    startDataNode(next);
    daemons.signal("CONT", Daemon.MASTER, Daemon.REGIONSERVER);
    if (next.hbase() && hadAgent != next.agents().contains(Daemon.REGIONSERVER)) {
      restartRegionServer();
    }
    if (next.yarn() && hadPlugIn != next.agents().contains(Daemon.NODEMANAGER)) {
      daemons.stop(Daemon.NODEMANAGER);
      startNodeManager();
    }
  }

  /** Ends the DataNode with SIGKILL, as a crash would, or else with SIGTERM. */
  public void endDataNode(boolean kill) throws IOException {
    if (kill) {
      daemons.kill(Daemon.DATANODE);
    } else {
      daemons.stop(Daemon.DATANODE);
    }
  }

  /** Starts the DataNode again after {@link #endDataNode}, on the same volumes. */
  public void startDataNode(ClusterOptions next) throws IOException {
    options = next;
    daemons.start(options, Daemon.DATANODE);
    daemons.await(
        "the DataNode to register",
        () -> dataNodeBean("DataNodeInfo").path("BPServiceActorInfo").asText().contains("RUNNING"));
    try (DistributedFileSystem hdfs = newFileSystem()) {
      daemons.await(
          "HDFS to take writes",
          () -> hdfs.getStatus().getRemaining() > 0 && !hdfs.setSafeMode(SafeModeAction.GET));
    }
  }

  /** Kills the RegionServer, starts another, and waits until all regions are open. */
  public void crashRegionServer() throws IOException {
    daemons.crash(Daemon.REGIONSERVER);
    startRegionServer();
  }

  /** Restarts the RegionServer with the latest options, and waits until all regions are open. */
  public void restartRegionServer() throws IOException {
    daemons.stop(Daemon.REGIONSERVER);
    startRegionServer();
  }

  @Override
  public Configuration configuration() {
    Configuration configuration = HBaseConfiguration.create(new HdfsConfiguration());
    site.files(options).settings().forEach(configuration::set);
    return configuration;
  }

  /** A new HDFS client, which the caller closes. */
  public DistributedFileSystem newFileSystem() throws IOException {
    return (DistributedFileSystem) FileSystem.newInstance(configuration());
  }

  /** A new YARN client, which runs jobs. The caller closes it. */
  public Yarn newYarn() {
    if (!options.yarn()) {
      throw new IllegalStateException("this cluster has no YARN: start it withYarn");
    }
    // The cluster's own waits try again, and notice a daemon that has ended.
    return new Yarn(this, options.volumes(), Duration.ZERO);
  }

  /** The settings that differ from Apache's defaults, but for folders and addresses. */
  public Map<String, String> chosenSettings() {
    Map<String, String> chosen = site.files(options).settings();
    chosen.keySet().removeIf(LocalSite::isFixed);
    return chosen;
  }

  @Override
  public Map<String, String> departures() {
    return LocalSite.departures(options).inForce(site.files(options).settings());
  }

  @Override
  public Path clientFolder() throws IOException {
    return site.files(options).write(site.conf("client"));
  }

  /** The DataNode's Headway metrics as of this call, or none if it has no working agent. */
  public Counters headwayCounters() throws IOException {
    Wait.pause(Departures.METRICS_PERIOD.plusMillis(5));
    Map<String, Long> values = new HashMap<>();
    for (var fields = dataNodeBean("Headway").fields(); fields.hasNext(); ) {
      Map.Entry<String, JsonNode> field = fields.next();
      if (field.getValue().isIntegralNumber()) {
        values.put(field.getKey(), field.getValue().longValue());
      }
    }
    return new Counters(values);
  }

  /** The DataNode's status document, as {@code headway status --json} has it. */
  public JsonNode headwayStatus() throws IOException {
    return new ObjectMapper().readTree(dataNodeBean("HeadwayStatus").path("Status").asText("{}"));
  }

  /** The first of the DataNode's JMX beans whose name fits; {@code *} is any text. */
  public JsonNode dataNodeBean(String name) throws IOException {
    return bean(Port.DATANODE_HTTP, "DataNode", name);
  }

  /** The process of the running DataNode. */
  public long dataNodePid() {
    return daemons.jvm(Daemon.DATANODE).pid();
  }

  /** The metrics of the NodeManager's plug-in, or a missing node if it has none. */
  public JsonNode pluginMetrics() throws IOException {
    Wait.pause(Departures.METRICS_PERIOD.plusMillis(5));
    return nodeManagerBean("HeadwayNodeManager");
  }

  /** The folder of a daemon's XML files, which each of its starts writes anew. */
  public Path confFolder(Daemon daemon) {
    return site.conf(daemon.label());
  }

  /** The CPU time that a running daemon has used. */
  public Duration cpuTime(Daemon daemon) throws IOException {
    return daemons.jvm(daemon).cpuTime();
  }

  /** A daemon's log file. */
  public Path log(Daemon daemon) {
    return daemons.log(daemon);
  }

  @Override
  public void checkAlive() throws IOException {
    daemons.checkAlive();
  }

  /** Kills the daemons and removes their metadata. The volumes are the caller's to remove. */
  @Override
  public void close() throws IOException {
    daemons.close();
    try (scratch) {
      cgroups.close();
    }
  }

  private void startRegionServer() throws IOException {
    long startedMs = System.currentTimeMillis();
    daemons.start(options, Daemon.REGIONSERVER);
    Configuration impatient = configuration();
    impatient.setInt("hbase.client.retries.number", 1);
    impatient.setInt("hbase.ipc.client.failed.servers.expiry", 0);
    try (Connection connection = ConnectionFactory.createConnection(impatient);
        Admin admin = connection.getAdmin()) {
      daemons.await("HBase to open its regions", () -> servesAllRegions(admin, startedMs));
    }
  }

  private static boolean servesAllRegions(Admin admin, long startedMs) throws IOException {
    List<ServerName> servers = List.copyOf(admin.getRegionServers());
    return servers.size() == 1
        && servers.get(0).getStartCode() >= startedMs
        && closedRegions(admin) <= 0
        && admin.getClusterMetrics().getRegionStatesInTransition().isEmpty();
  }

  /** How many regions of any HBase's enabled tables no RegionServer has open. */
  public static int closedRegions(Admin admin) throws IOException {
    int closed = admin.getRegions(TableName.META_TABLE_NAME).size();
    for (TableName table : admin.listTableNames(Pattern.compile(".*"), true)) {
      if (!table.equals(TableName.META_TABLE_NAME) && admin.isTableEnabled(table)) {
        closed += admin.getRegions(table).size();
      }
    }
    for (ServerName server : admin.getRegionServers()) {
      closed -= admin.getRegions(server).size();
    }
    return closed;
  }

  private JsonNode nodeManagerBean(String name) throws IOException {
    return bean(Port.NODEMANAGER_HTTP, "NodeManager", name);
  }

  private JsonNode bean(Port port, String service, String name) throws IOException {
    String question = "qry=Hadoop:service=" + service + ",name=" + name;
    return PAGES.query(LocalSite.HOST, site.port(port), question);
  }
}
