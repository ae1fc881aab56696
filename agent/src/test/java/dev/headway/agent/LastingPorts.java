package dev.headway.agent;

import java.io.File;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.net.ServerSocketUtil;

/**
 * Ports for daemons that restart. They lie below the kernel's ephemeral range, from which any
 * socket may be given the port of a daemon that is down.
 */
final class LastingPorts {
  private static final int MOST_DATANODES = 5;
  private static final AtomicInteger NEXT =
      new AtomicInteger(10_000 + new Random().nextInt(20_000));

  private LastingPorts() {}

  static int next() throws IOException {
    return ServerSocketUtil.getPort(NEXT.getAndIncrement(), 100);
  }

  /** One DataNode's own settings. */
  static Configuration dataNode() throws IOException {
    Configuration own = new Configuration(false);
    own.set("dfs.datanode.address", "127.0.0.1:" + next());
    own.set("dfs.datanode.ipc.address", "127.0.0.1:" + next());
    // A restart does not keep this one.
    own.set("dfs.datanode.http.address", "127.0.0.1:0");
    return own;
  }

  /** A cluster whose first daemons have such ports, unless it is given a topology of NameNodes. */
  static MiniDFSCluster.Builder cluster(Configuration conf, File folder) throws IOException {
    Configuration[] dataNodes = new Configuration[MOST_DATANODES];
    for (int i = 0; i < dataNodes.length; i++) {
      dataNodes[i] = dataNode();
    }
    return new MiniDFSCluster.Builder(conf, folder)
        .nameNodePort(next())
        .nameNodeHttpPort(next())
        .checkDataNodeAddrConfig(true)
        .dataNodeConfOverlays(dataNodes);
  }
}
