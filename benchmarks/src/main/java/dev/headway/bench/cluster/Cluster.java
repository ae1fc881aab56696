package dev.headway.bench.cluster;

import dev.headway.bench.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** What a client needs of a cluster, whether we started it or it was given. */
public interface Cluster {
  /** A new configuration for HDFS, YARN and HBase clients. */
  Configuration configuration();

  /** A folder with the same settings in XML files. */
  Path clientFolder() throws IOException;

  /** Throws if a daemon is known to have ended. */
  void checkAlive() throws IOException;

  /**
   * Each way in which the cluster departs from Hadoop's and HBase's defaults that may bear on a
   * figure, as "key=value" with its reason. Those of a given cluster are not ours to tell.
   */
  default Map<String, String> departures() {
    return Map.of();
  }

  /** The class path of a client: its settings, then this JVM's own. */
  default String clientClassPath() throws IOException {
    return clientFolder() + ":" + System.getProperty("java.class.path");
  }

  /** Starts a client of this cluster in a JVM of its own, with no agent. */
  default Jvm startClient(String name, List<String> arguments, Path log) throws IOException {
    return Jvm.start(name, Installation.java(), clientClassPath(), arguments, log);
  }
}
