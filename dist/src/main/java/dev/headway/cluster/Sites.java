package dev.headway.cluster;

import dev.headway.bench.cluster.SiteFiles;
import dev.headway.settings.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings of a cluster's clients and nodes.
 *
 * @param given the user's, which win over all but folders and addresses
 */
record Sites(Shape shape, Engine engine, Volumes volumes, Map<String, String> given) {
  private static final int CONTAINERS_PER_WORKER = 3;

  Map<String, String> forClients() {
    Map<String, String> all = new TreeMap<>(SiteFiles.defaults(CONTAINERS_PER_WORKER));
    String workers = Integer.toString(shape.workers());
    all.put("dfs.replication", Integer.toString(Math.min(3, shape.workers())));
    // HBase starts when HDFS leaves safe mode, and so finds all DataNodes there.
    all.put("dfs.namenode.safemode.min.datanodes", workers);
    all.put("dfs.namenode.datanode.registration.ip-hostname-check", "false");
    all.put("hbase.master.wait.on.regionservers.mintostart", workers);
    all.put("hbase.master.wait.on.regionservers.maxtostart", workers);
    all.putAll(given);

    String hdfs = "hdfs://" + shape.address(Node.NAMENODE, Port.NAMENODE);
    all.put("fs.defaultFS", hdfs);
    all.put("dfs.namenode.http-address", shape.address(Node.NAMENODE, Port.NAMENODE_HTTP));
    all.put("hbase.rootdir", hdfs + "/hbase");
    all.put("hbase.zookeeper.quorum", shape.host(Node.MASTER));
    all.put("hbase.zookeeper.property.clientPort", "" + shape.port(Node.MASTER, Port.ZOOKEEPER));
    all.put("yarn.resourcemanager.hostname", shape.host(Node.RESOURCEMANAGER));
    Map.of(
            "address", Port.RESOURCEMANAGER,
            "scheduler.address", Port.SCHEDULER,
            "resource-tracker.address", Port.TRACKER,
            "admin.address", Port.RESOURCEMANAGER_ADMIN,
            "webapp.address", Port.RESOURCEMANAGER_HTTP)
        .forEach(
            (key, port) ->
                all.put("yarn.resourcemanager." + key, shape.address(Node.RESOURCEMANAGER, port)));
    // With no history server named, a client asks YARN about a job that has ended. Hadoop would
    // skip a value that is plainly empty, and call its default address.
    all.put("mapreduce.jobhistory.address", "${env.HEADWAY_NO_HISTORY_SERVER:-}");
    all.put(
        "mapreduce.application.classpath",
        engine.home().conf() + "," + engine.home().jars().resolve("*"));
    return all;
  }

  Map<String, String> forNode(Node node) {
    Map<String, String> all = forClients();
    Path own = engine.folderOf(node);
    all.put("hadoop.tmp.dir", own.resolve("tmp").toString());
    all.put("hbase.tmp.dir", own.resolve("tmp").toString());
    all.put("hbase.master.info.port", "-1");
    all.put("hbase.regionserver.info.port", "-1");
    if (node.equals(Node.NAMENODE)) {
      all.put("dfs.namenode.name.dir", "file://" + own.resolve("name"));
    } else if (node.equals(Node.MASTER)) {
      all.put("hbase.master.hostname", hbaseName(node));
      all.put("hbase.master.ipc.address", shape.host(node));
      all.put("hbase.master.port", "" + shape.port(node, Port.MASTER));
    } else if (node.isWorker()) {
      addWorkerAddresses(node, all);
      addVolumes(node, all);
    }
    return all;
  }

  private void addWorkerAddresses(Node node, Map<String, String> all) {
    all.put("dfs.datanode.hostname", shape.host(node));
    all.put("dfs.datanode.address", shape.address(node, Port.DATANODE));
    all.put("dfs.datanode.ipc.address", shape.address(node, Port.DATANODE_IPC));
    all.put("dfs.datanode.http.address", shape.address(node, Port.DATANODE_HTTP));
    all.put("hbase.unsafe.regionserver.hostname", hbaseName(node));
    all.put("hbase.regionserver.ipc.address", shape.host(node));
    all.put("hbase.regionserver.port", "" + shape.port(node, Port.REGIONSERVER));
    all.put("yarn.nodemanager.hostname", shape.host(node));
    all.put("yarn.nodemanager.address", shape.address(node, Port.NODEMANAGER));
    all.put("yarn.nodemanager.localizer.address", shape.address(node, Port.LOCALIZER));
    all.put("yarn.nodemanager.webapp.address", shape.address(node, Port.NODEMANAGER_HTTP));
    all.put("mapreduce.shuffle.port", "" + shape.port(node, Port.SHUFFLE));
    all.put("yarn.nodemanager.env-whitelist", SiteFiles.INHERITED_BY_CONTAINERS);
  }

  private void addVolumes(Node node, Map<String, String> all) {
    Path hdd = engine.volume(node, Volumes.HDD);
    Path blocks = hdd.resolve("dfs");
    Path ssd = engine.volume(node, Volumes.SSD).resolve("dfs");
    all.put("dfs.datanode.data.dir", "file://" + blocks + ",[SSD]file://" + ssd);
    all.put("yarn.nodemanager.local-dirs", hdd.resolve("yarn-local").toString());
    all.put("yarn.nodemanager.log-dirs", hdd.resolve("yarn-logs").toString());
    if (!given.containsKey(Settings.DISK_KIND.key())) {
      all.putIfAbsent(Settings.DISK_KIND.key() + "." + blocks, "hdd");
    }
    if (shape.modelled() && !shape.docker()) {
      all.put(Settings.RAW_DEVICE.key() + "." + blocks, volumes.drive(node).rawDevice().toString());
    }
  }

  private String hbaseName(Node node) {
    return shape.docker() ? node.name() : "localhost";
  }
}
