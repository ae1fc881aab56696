package dev.headway.cluster;

import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Port;
import java.util.Arrays;
import java.util.List;

/**
 * A container, or a group of local processes. docker/compose.yaml has the same names and ports.
 *
 * @param index which ten of the cluster's hundred ports are its own
 * @param daemons in the order in which they start
 */
record Node(String name, int index, List<Daemon> daemons) {
  static final Node NAMENODE = new Node("namenode", 0, List.of(Daemon.NAMENODE));
  static final Node RESOURCEMANAGER =
      new Node("resourcemanager", 1, List.of(Daemon.RESOURCEMANAGER));
  static final Node MASTER = new Node("master", 2, List.of(Daemon.ZOOKEEPER, Daemon.MASTER));

  /** The worker with this number, counted from 1. */
  static Node worker(int number) {
    return new Node(
        "worker" + number,
        MASTER.index + number,
        List.of(Daemon.DATANODE, Daemon.NODEMANAGER, Daemon.REGIONSERVER));
  }

  boolean isWorker() {
    return index > MASTER.index;
  }

  /** What its daemons listen on. */
  List<Port> ports() {
    return Arrays.stream(Port.values()).filter(port -> daemons.contains(port.daemon())).toList();
  }

  /**
   * The last digit of a port's number. A node's web pages are on 0, and HBase's Master has none.
   */
  int digit(Port port) {
    return ports().indexOf(port) + (equals(MASTER) ? 1 : 0);
  }

  /** Whether Docker publishes the port. */
  boolean publishes(Port port) {
    return digit(port) == 0;
  }
}
