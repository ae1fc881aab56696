package dev.headway.nodes;

import dev.headway.nodes.DataNodes.Server;
import dev.headway.status.JmxPages;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;

/**
 * Gets from one of a DataNode's ports to another, with no NameNode. So an address that one command
 * prints works in the others.
 */
record Ports(DataNodes cluster) {
  /** Hadoop names this bean after the port on which the IPC server really listens. */
  private static final String IPC_BEAN = "RpcActivityForPort*";

  /** A node that is silent must not hold up an order to the others for long. */
  private static final int ASKING_MILLIS = 2000;

  /** The settings' port of this server, or 0 if each node picks its own. */
  int usual(Server server) {
    return portIn(
        server == Server.RPC
            ? DFSConfigKeys.DFS_DATANODE_IPC_ADDRESS_KEY
            : cluster.isHttps()
                ? DFSConfigKeys.DFS_DATANODE_HTTPS_ADDRESS_KEY
                : DFSConfigKeys.DFS_DATANODE_HTTP_ADDRESS_KEY);
  }

  /** These nodes at this server's port, as far as the settings or their own web servers tell. */
  List<Address> of(List<Address> given, Server server) throws InterruptedIOException {
    int wanted = usual(server);
    Set<Integer> usual =
        Stream.of(
                DFSConfigKeys.DFS_DATANODE_ADDRESS_KEY,
                DFSConfigKeys.DFS_DATANODE_IPC_ADDRESS_KEY,
                DFSConfigKeys.DFS_DATANODE_HTTP_ADDRESS_KEY,
                DFSConfigKeys.DFS_DATANODE_HTTPS_ADDRESS_KEY)
            .map(this::portIn)
            .collect(Collectors.toSet());
    List<Address> nodes =
        given.stream()
            .map(node -> wanted > 0 && usual.contains(node.port()) ? node.at(wanted) : node)
            .toList();
    if (server == Server.WEB || nodes.stream().allMatch(node -> node.port() == wanted)) {
      return nodes;
    }
    int millis = Math.min(ASKING_MILLIS, cluster.limitMillis());
    try (JmxPages pages = new JmxPages(cluster.conf(), cluster.isHttps(), millis)) {
      return cluster.askAll(
          nodes,
          node ->
              node.port() == wanted
                  ? node
                  : node.at(
                      pages
                          .bean(node.host(), node.port(), IPC_BEAN)
                          .path("tag.port")
                          .asInt(node.port())),
          (node, noWebServer) -> node);
    }
  }

  static boolean isAt(String host, DatanodeInfo node) {
    try {
      return host.equalsIgnoreCase(node.getHostName())
          || InetAddress.getByName(host).getHostAddress().equals(node.getIpAddr());
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private int portIn(String key) {
    String digits = cluster.conf().getTrimmed(key, "").replaceFirst(".*:", "");
    return digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
  }
}
