package dev.headway.cluster;

import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.Port;
import dev.headway.bench.cluster.SiteFiles;
import dev.headway.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The settings of a cluster's clients and nodes.
 *
 * @param given the user's, which win over all but folders and addresses
 */
record Sites(Shape shape, Engine engine, Volumes volumes, Map<String, String> given) {
  private static final int CONTAINERS_PER_WORKER = 3;
  private static final int USUAL_REPLICATION = 3;

  private Departures departures() {
    int workers = shape.workers();
    Departures all = new Departures().addSmallNode(CONTAINERS_PER_WORKER);
    if (workers < USUAL_REPLICATION) {
      all.add("there are no more DataNodes", workers, "dfs.replication");
    } else if (workers == USUAL_REPLICATION) {
      all.add(
          "no DataNode is spare, so a write would fail when one ends",
          "NEVER",
          "dfs.client.block.write.replace-datanode-on-failure.policy");
    }
    all.add(
        "all nodes start at once, and HBase would begin with only some of the workers",
        workers,
        "dfs.namenode.safemode.min.datanodes",
        "hbase.master.wait.on.regionservers.mintostart");
    return all.add(
        "a container's address may have no name",
        false,
        "dfs.namenode.datanode.registration.ip-hostname-check");
  }

  SiteFiles forClients() {
    SiteFiles files = new SiteFiles(departures(), given);
    for (Node node : List.of(Node.NAMENODE, Node.RESOURCEMANAGER, Node.MASTER)) {
      listen(node, files);
    }
    files.runJobs(engine.home(), engine.home().conf());
    // With no history server named, a client asks YARN about a job that has ended. Hadoop would
    // skip a value that is plainly empty, and call its default address.
    return files.put("mapreduce.jobhistory.address", "${env.HEADWAY_NO_HISTORY_SERVER:-}");
  }

  SiteFiles forNode(Node node) {
    SiteFiles files = forClients();
    files.keepFilesIn(engine.folderOf(node));
    if (node.isWorker()) {
      listen(node, files);
      addVolumes(node, files);
    }
    return files;
  }

  private void listen(Node node, SiteFiles files) {
    for (Port port : node.ports()) {
      files.listen(port, shape.host(node), shape.port(node, port));
    }
  }

  private void addVolumes(Node node, SiteFiles files) {
    Path hdd = engine.volume(node, Volumes.HDD);
    Path blocks = hdd.resolve("dfs");
    Path ssd = engine.volume(node, Volumes.SSD).resolve("dfs");
    files.put("dfs.datanode.data.dir", "file://" + blocks + ",[SSD]file://" + ssd);
    files.keepJobFilesOn(List.of(hdd));
    if (!given.containsKey(Settings.JOBS_CGROUP.key())) {
      // As local processes, all NodeManagers see the same cgroups.
      files.put(Settings.JOBS_CGROUP.key(), shape.name() + "-" + node.name());
    }
    String kind = Settings.DISK_KIND.key() + "." + blocks;
    if (!given.containsKey(Settings.DISK_KIND.key()) && !given.containsKey(kind)) {
      files.put(kind, "hdd");
    }
    if (shape.modelled() && !shape.docker()) {
      files.put(Settings.RAW_DEVICE.key() + "." + blocks, volumes.drive(node).rawDevice());
    }
  }
}
