package dev.headway.bench.slowdisk;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;

/**
 * HBase on three DataNodes with a drive each, of which the first is the RegionServer's nearest.
 *
 * <p>On one machine all DataNodes are as near, and the NameNode would list a block's replicas at
 * random. So the other two send few heartbeats, and it lists them last, as stale.
 */
final class Nodes {
  static final int COUNT = 3;

  private static final String HEARTBEAT = "dfs.heartbeat.interval";
  private static final Duration STALE = Duration.ofSeconds(3);

  private final BenchRun run;
  private final Map<String, String> settings;
  private final List<LocalCluster> all = new ArrayList<>();
  private boolean hasAgent;

  /** Starts them as stock. They end with the scenario. */
  Nodes(BenchRun run) throws IOException {
    this.run = run;
    this.settings = run.stock(departures()).settings();
    all.add(run.keep(run.start(options(0).hdfsOnly())));
    while (all.size() < COUNT) {
      all.add(run.keep(run.addNode(nearest(), all.size() + 1, options(all.size()))));
    }
    nearest().addHbase(options(0));
  }

  private static Departures departures() {
    String order = "the NameNode lists the RegionServer's own DataNode first, as on many machines";
    return new Departures()
        .add("Hadoop's default, for three DataNodes", COUNT, "dfs.replication")
        .add(order, true, "dfs.namenode.avoid.read.stale.datanode")
        .add(order, STALE.toMillis(), "dfs.namenode.stale.datanode.interval")
        .add(order, 1, HEARTBEAT)
        .add("every DataNode holds every block", false, "dfs.namenode.redundancy.considerLoad")
        .add(
            "hedged reads wait for about the p95 of an idle disk",
            20,
            "dfs.client.hedged.read.threshold.millis");
  }

  /** The first DataNode, with the NameNode and HBase. */
  LocalCluster nearest() {
    return all.get(0);
  }

  List<LocalCluster> all() {
    return List.copyOf(all);
  }

  InetSocketAddress address(int node) {
    return all.get(node).configuration().getSocketAddr("dfs.datanode.address", "", 0);
  }

  /** Restarts the DataNodes, and the RegionServer, which keeps its files' locations. */
  void restart(SlowDiskArm arm) throws IOException {
    Map<LocalCluster, ClusterOptions> others = new LinkedHashMap<>();
    for (int node = 1; node < COUNT; node++) {
      others.put(all.get(node), arm.on(options(node)));
    }
    nearest().restart(arm.on(options(0)), others);
    // Otherwise that has restarted it.
    if (hasAgent == arm.agent()) {
      Wait.until("the other DataNodes to be stale", Duration.ofMinutes(1), this::isNearestFirst);
      nearest().restartRegionServer();
    }
    hasAgent = arm.agent();
  }

  /** Whether the NameNode lists the nearest DataNode first. */
  boolean isNearestFirst() throws IOException {
    try (DistributedFileSystem hdfs = nearest().newFileSystem()) {
      for (DatanodeInfo node : hdfs.getDataNodeStats()) {
        if (node.isStale(STALE.toMillis()) == (node.getXferPort() == address(0).getPort())) {
          return false;
        }
      }
      return true;
    }
  }

  private ClusterOptions options(int node) {
    String raw = run.disks().models().get(node).rawDevice().toString();
    ClusterOptions options =
        ClusterOptions.on(List.of(run.disks().volumes().get(node)))
            .withSettings(settings)
            .withSettings(Map.of(Settings.RAW_DEVICE.key(), raw));
    return node == 0 ? options : options.hdfsOnly().withSettings(Map.of(HEARTBEAT, "240"));
  }
}
