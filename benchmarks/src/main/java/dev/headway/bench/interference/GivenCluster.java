package dev.headway.bench.interference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.cluster.Cluster;
import dev.headway.conf.ConfFolder;
import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.Modes;
import dev.headway.nodes.StatusPages;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** A cluster that the user runs, with Headway on its DataNodes. */
public final class GivenCluster implements Cluster, Closeable {
  /** The nodes are under load. */
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private final ConfFolder folder;
  private final Configuration client;
  private final DataNodes dataNodes;
  private final List<Address> addresses;
  private final StatusPages pages;

  /** Asks the NameNode for its DataNodes, and leaves out the dead. */
  public GivenCluster(ConfFolder folder) throws IOException {
    this.folder = folder;
    client = folder.client();
    if (!"yarn".equals(client.getTrimmed("mapreduce.framework.name"))) {
      throw new IllegalArgumentException(
          folder.path().resolve("mapred-site.xml")
              + " runs jobs inside the client: set mapreduce.framework.name to yarn");
    }
    dataNodes = new DataNodes(folder.hdfs(), LIMIT);
    addresses = live(DataNodes.Server.RPC);
    pages = new StatusPages(dataNodes, live(DataNodes.Server.WEB));
  }

  private List<Address> live(DataNodes.Server server) throws IOException {
    List<Address> live = dataNodes.listed(null, server).stream().filter(Address::live).toList();
    if (live.isEmpty()) {
      throw new IOException("the NameNode takes all its DataNodes for dead");
    }
    return live;
  }

  @Override
  public Configuration configuration() {
    return new Configuration(client);
  }

  @Override
  public Path clientFolder() {
    return folder.path();
  }

  /** A node that goes away is noticed by {@link #status}. */
  @Override
  public void checkAlive() {}

  /** As {@code headway status --json} has it, without rates. Throws unless every node is well. */
  JsonNode status() throws IOException {
    JsonNode status = pages.read().json();
    for (JsonNode node : status.path("nodes")) {
      if (!node.path("problems").isEmpty()) {
        throw new IOException(
            "every DataNode needs a working Headway, but on "
                + node.path("node").asText()
                + ": "
                + node.path("problems").path(0).asText());
      }
    }
    return status;
  }

  /** The share of its cores that the busiest DataNode's host has used since the last call. */
  double cpuLoad() throws IOException {
    return pages.cpuLoad();
  }

  /** Asks for each DataNode's mode, and returns the step that gives it back. */
  Closeable rememberModes() throws IOException {
    JsonNode answers = call(addresses);
    Map<String, List<Address>> orders = new TreeMap<>();
    for (int i = 0; i < addresses.size(); i++) {
      JsonNode answer = answers.path(i);
      boolean ordered = answer.path("mode_from").asText().equals("command");
      orders
          .computeIfAbsent(
              ordered ? answer.path("mode").asText() : "reset", order -> new ArrayList<>())
          .add(addresses.get(i));
    }
    return () -> {
      // One node that is away must not keep the others from their modes.
      try (Closer all = Closer.create()) {
        orders.forEach((order, nodes) -> all.register(() -> call(nodes, order)));
      }
    };
  }

  /** Sets the mode of every DataNode, or throws. */
  void setMode(String mode) throws IOException {
    call(addresses, mode);
  }

  private JsonNode call(List<Address> nodes, String... order) throws IOException {
    JsonNode answers = Modes.call(dataNodes, nodes, order).json().path("nodes");
    for (JsonNode answer : answers) {
      if (answer.has("problem")) {
        throw new IOException(
            "cannot switch Headway on "
                + answer.path("node").asText()
                + ": "
                + answer.path("problem").asText());
      }
    }
    return answers;
  }

  @Override
  public void close() {
    pages.close();
  }
}
