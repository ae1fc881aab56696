package dev.headway.agent;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/**
 * ZooKeeper, a Master and one RegionServer in this JVM, on loopback, over a given HDFS. It keeps to
 * Java 8 for {@link ReleaseCheck}.
 */
final class MiniHBase implements AutoCloseable {
  private final MiniZooKeeperCluster zooKeeper;
  private final LocalHBaseCluster cluster;
  private final Connection connection;
  private final DFSClient files;

  MiniHBase(MiniDFSCluster hdfs, File folder, Configuration settings) throws Exception {
    files = hdfs.getFileSystem().getClient();
    Configuration conf = HBaseConfiguration.create();
    conf.set("fs.defaultFS", hdfs.getURI().toString());
    conf.set("hbase.rootdir", hdfs.getURI() + "/hbase");
    conf.set("hbase.tmp.dir", folder.getPath());
    conf.set("hbase.zookeeper.quorum", "127.0.0.1");
    conf.setInt("dfs.replication", 1);
    for (String server : new String[] {"master", "regionserver"}) {
      conf.setInt("hbase." + server + ".port", 0);
      conf.setInt("hbase." + server + ".info.port", -1);
      conf.set("hbase." + server + ".ipc.address", "127.0.0.1");
    }
    conf.set("hbase.master.hostname", "localhost");
    conf.set("hbase.unsafe.regionserver.hostname", "localhost");
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", 1);
    conf.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
    conf.setInt("hbase.regionserver.msginterval", 200);
    conf.setInt("hbase.procedure.remote.dispatcher.delay.msec", 10);
    conf.setInt("hbase.client.pause", 20);
    conf.setInt("hbase.master.start.timeout.localHBaseCluster", 120_000);
    conf.setBoolean("hbase.shutdown.hook", false);
    settings.forEach(setting -> conf.set(setting.getKey(), setting.getValue()));

    zooKeeper = new MiniZooKeeperCluster(conf);
    conf.setInt("hbase.zookeeper.property.clientPort", zooKeeper.startup(new File(folder, "zk")));
    cluster = new LocalHBaseCluster(conf, 1, 1);
    cluster.startup();
    await().atMost(Duration.ofMinutes(2)).until(() -> cluster.getMaster(0).isInitialized());
    connection = ConnectionFactory.createConnection(conf);
  }

  Connection connection() {
    return connection;
  }

  HRegionServer regionServer() {
    return cluster.getRegionServer(0);
  }

  /** The first block of each of a table's files. */
  List<Long> blocksOf(TableName table) {
    return regionServer().getRegions(table).get(0).getStores().stream()
        .flatMap(store -> store.getStorefiles().stream())
        .map(file -> firstBlockOf(file.getPath().toUri().getPath()))
        .collect(Collectors.toList());
  }

  long firstBlockOf(String file) {
    try {
      return files.getLocatedBlocks(file, 0).get(0).getBlock().getBlockId();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    connection.close();
    cluster.shutdown();
    zooKeeper.shutdown();
  }
}
