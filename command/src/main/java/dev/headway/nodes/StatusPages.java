package dev.headway.nodes;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headway.nodes.NodeStatus.State;
import dev.headway.status.JmxPages;
import dev.headway.status.RegionServerMXBean;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads the DataNodes' and RegionServers' status from their {@code /jmx} pages, all at once. */
public final class StatusPages implements AutoCloseable {
  private final DataNodes cluster;
  private final List<Address> nodes;
  private final List<Address> regionServers;
  private final JmxPages pages;

  public StatusPages(DataNodes cluster, List<Address> nodes) {
    this(cluster, nodes, List.of());
  }

  public StatusPages(DataNodes cluster, List<Address> nodes, List<Address> regionServers) {
    this.regionServers = regionServers;
    this.cluster = cluster;
    this.nodes = nodes;
    this.pages = new JmxPages(cluster.conf(), cluster.isHttps(), cluster.limitMillis());
  }

  /** Asks every node once. */
  public ClusterStatus read() throws IOException {
    return new ClusterStatus(
        cluster.askAll(
            nodes, this::read, (node, why) -> NodeStatus.without(node, State.UNREACHABLE, why)),
        regionServers.isEmpty()
            ? List.of()
            : cluster.askAll(regionServers, this::readServer, RegionServerStatus::without));
  }

  @Override
  public void close() {
    pages.close();
  }

  private RegionServerStatus readServer(Address server) throws IOException {
    String bean =
        "Hadoop:service=" + RegionServerMXBean.SERVICE + ",name=" + RegionServerMXBean.NAME;
    try {
      return RegionServerStatus.of(
          server, pages.query(server.host(), server.port(), "qry=" + bean));
    } catch (JsonProcessingException notJson) {
      throw new IOException("this is not a RegionServer's web port: its answer is no JSON");
    }
  }

  private NodeStatus read(Address node) throws IOException {
    if (!node.live()) {
      return NodeStatus.without(node, State.DEAD, "the NameNode takes it for dead");
    }
    try {
      Optional<String> status = pages.status(node.host(), node.port());
      if (status.isPresent()) {
        return NodeStatus.of(node, status.get());
      }
      if (pages.bean(node.host(), node.port(), "DataNodeInfo").isMissingNode()) {
        throw new IOException("this is no DataNode, or one that is still starting");
      }
    } catch (JsonProcessingException notJson) {
      throw new IOException("this is not a DataNode's web port: its answer is no JSON");
    }
    return NodeStatus.without(
        node, State.NO_AGENT, "it has no agent, or one that is off: run headway doctor there");
  }

  /** The share of its cores that the busiest node has used since the last call, or else 0. */
  public double cpuLoad() throws IOException {
    DataNodes.Call<Double> load =
        node ->
            pages
                .query(
                    node.host(), node.port(), "get=java.lang:type=OperatingSystem::SystemCpuLoad")
                .path("SystemCpuLoad")
                .asDouble();
    return cluster.askAll(nodes, load, (node, why) -> 0.0).stream()
        .filter(Double::isFinite)
        .reduce(0.0, Math::max);
  }
}
