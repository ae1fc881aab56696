package dev.headway.bench.interference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.cluster.Cluster;
import java.io.Closeable;
import java.io.IOException;

/** A cluster that the user runs, with Headway on its DataNodes. */
public interface GivenCluster extends Cluster, Closeable {
  /** As {@code headway status --json} has it, without rates. Throws unless every node is well. */
  JsonNode status() throws IOException;

  /** The share of its cores that the busiest DataNode's host has used since the last call. */
  double cpuLoad() throws IOException;

  /** Asks for each DataNode's mode, and returns the step that gives it back. */
  Closeable rememberModes() throws IOException;

  /** Sets the mode of every DataNode, or throws. */
  void setMode(String mode) throws IOException;
}
