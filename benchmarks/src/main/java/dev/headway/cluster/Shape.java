package dev.headway.cluster;

import dev.headway.bench.cluster.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a cluster is made of, as its folder's cluster.json keeps it.
 *
 * @param name of its Compose project, and the start of its subfolders' names on the user's disks
 * @param hdds a folder for each worker, or none for modelled drives
 * @param ssds none, one for all workers, or one for each
 * @param port the first of its hundred
 * @param stock whether its last start was without the agent
 */
record Shape(
    int format,
    String name,
    boolean docker,
    int workers,
    List<String> hdds,
    List<String> ssds,
    int port,
    String baseImage,
    boolean stock) {
  static final int FORMAT = 1;
  static final int MOST_WORKERS = 6;

  Shape {
    hdds = List.copyOf(hdds);
    ssds = List.copyOf(ssds);
    require(name.matches("headway-[0-9a-f]{8}"), "'" + name + "' is not a cluster's name");
    require(
        workers >= 1 && workers <= MOST_WORKERS,
        "--workers " + workers + ": give 1 to " + MOST_WORKERS);
    require(
        hdds.isEmpty() || hdds.size() == workers,
        "each of the " + workers + " workers needs its own --hdd: give as many, or none");
    require(
        ssds.size() <= 1 || ssds.size() == workers,
        "give one --ssd for all " + workers + " workers, or one for each");
    require(
        port % 100 == 0 && port >= 1100 && port <= 65_400,
        "--port " + port + ": give a multiple of 100, from 1100 to 65400");
    require(
        baseImage.matches("(\\w[\\w.:/@-]{0,500})?"),
        "--base-image needs an image's name, such as eclipse-temurin:17-jre");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  boolean modelled() {
    return hdds.isEmpty();
  }

  List<Node> workerNodes() {
    return IntStream.rangeClosed(1, workers).mapToObj(Node::worker).toList();
  }

  List<Node> nodes() {
    List<Node> nodes = new ArrayList<>(List.of(Node.NAMENODE, Node.RESOURCEMANAGER, Node.MASTER));
    nodes.addAll(workerNodes());
    return nodes;
  }

  int port(Node node, Port which) {
    return port + 10 * node.index() + node.digit(which);
  }

  /** A node's name as the other nodes know it. */
  String host(Node node) {
    return docker ? node.name() : "127.0.0.1";
  }

  String address(Node node, Port which) {
    return host(node) + ":" + port(node, which);
  }

  /** What the daemons and full NodeManagers take, without the contents of modelled drives. */
  int memoryGib() {
    return 2 + 3 * workers;
  }
}
