package dev.headway.cluster;

import dev.headway.bench.cluster.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What runs a cluster's nodes: Docker, or this machine itself. Paths are as a node sees them. */
interface Engine {
  /** The state of a node whose daemons all run and listen. */
  String HEALTHY = "healthy";

  /** Throws if this machine lacks something, before anything is started. */
  void check() throws IOException;

  /** Headway's own folder. */
  Path installation() throws IOException;

  HadoopHome home();

  /** A node's own folder. */
  Path folderOf(Node node);

  Path volume(Node worker, String kind);

  /** The variables of every daemon, which a NodeManager hands on to its containers. */
  Map<String, String> daemonVariables();

  /** Writes the Hadoop home and whatever else only this engine needs. */
  void prepare() throws IOException;

  void start() throws IOException;

  /** A few words on each node that runs. */
  Map<Node, String> states() throws IOException;

  /** Why a node has ended, or where to look. */
  String lastWords(Node node) throws IOException;

  /** The command line that runs these words on a node, with the cluster's commands on the path. */
  List<String> inside(Node node, List<String> words, boolean terminal) throws IOException;

  /** Ends the nodes, whichever run, and removes what the engine kept for them. */
  void stop() throws IOException;
}
