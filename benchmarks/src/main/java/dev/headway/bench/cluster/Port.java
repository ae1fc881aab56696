package dev.headway.bench.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.Random;

/** What a daemon listens on, and the setting that says so. Its web pages come first. */
public enum Port {
  NAMENODE_HTTP(Daemon.NAMENODE, "dfs.namenode.http-address"),
  NAMENODE(Daemon.NAMENODE, "fs.defaultFS"),
  RESOURCEMANAGER_HTTP(Daemon.RESOURCEMANAGER, "yarn.resourcemanager.webapp.address"),
  RESOURCEMANAGER(Daemon.RESOURCEMANAGER, "yarn.resourcemanager.address"),
  SCHEDULER(Daemon.RESOURCEMANAGER, "yarn.resourcemanager.scheduler.address"),
  TRACKER(Daemon.RESOURCEMANAGER, "yarn.resourcemanager.resource-tracker.address"),
  RESOURCEMANAGER_ADMIN(Daemon.RESOURCEMANAGER, "yarn.resourcemanager.admin.address"),
  MASTER(Daemon.MASTER, "hbase.master.port"),
  ZOOKEEPER(Daemon.ZOOKEEPER, "hbase.zookeeper.property.clientPort"),
  DATANODE_HTTP(Daemon.DATANODE, "dfs.datanode.http.address"),
  DATANODE(Daemon.DATANODE, "dfs.datanode.address"),
  DATANODE_IPC(Daemon.DATANODE, "dfs.datanode.ipc.address"),
  REGIONSERVER(Daemon.REGIONSERVER, "hbase.regionserver.port"),
  NODEMANAGER(Daemon.NODEMANAGER, "yarn.nodemanager.address"),
  LOCALIZER(Daemon.NODEMANAGER, "yarn.nodemanager.localizer.address"),
  NODEMANAGER_HTTP(Daemon.NODEMANAGER, "yarn.nodemanager.webapp.address"),
  SHUFFLE(Daemon.NODEMANAGER, "mapreduce.shuffle.port");

  // Below the kernel's ephemeral range, so that no outgoing connection takes a port while its
  // daemon restarts.
  private static final int FIRST_PORT = 10_000;
  private static final int LAST_PORT = 32_000;

  private final Daemon daemon;
  private final String key;

  Port(Daemon daemon, String key) {
    this.daemon = daemon;
    this.key = key;
  }

  /** A free port of the loopback address that is none of these. */
  public static int findFree(Collection<Integer> taken) throws IOException {
    return new Random()
        .ints(1000, FIRST_PORT, LAST_PORT)
        .filter(port -> !taken.contains(port) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new IOException("found no free ports on " + LocalSite.HOST));
  }

  /** Whether nothing listens on that port of the loopback address. */
  public static boolean isFree(int number) {
    try (ServerSocket socket = new ServerSocket(number, 1, InetAddress.getByName(LocalSite.HOST))) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  public Daemon daemon() {
    return daemon;
  }

  String key() {
    return key;
  }
}
