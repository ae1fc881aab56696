package dev.headway.nodes;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headway.nodes.NodeStatus.State;
import dev.headway.status.JmxPages;
import dev.headway.status.RegionServerMXBean;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Reads the DataNodes' and RegionServers' status from their {@code /jmx} pages, all at once. */
public final class StatusPages implements AutoCloseable {
  private final DataNodes cluster;
  private final List<Address> nodes;
  private final JmxPages pages;
  private final Polling<NodeStatus> dataNodes;
  private final Polling<RegionServerStatus> regionServers;
  private final Optional<String> doubt;

  /** Where the nodes that were given by another port have their web servers. */
  private final Map<Address, Address> moved = new ConcurrentHashMap<>();

  private volatile long answeredNanos = System.nanoTime();

  public StatusPages(DataNodes cluster, List<Address> nodes) {
    this(cluster, nodes, List.of(), Optional.empty());
  }

  /** {@code doubt} is why these may not be all the nodes, which is then a problem. */
  public StatusPages(
      DataNodes cluster, List<Address> nodes, List<Address> servers, Optional<String> doubt) {
    this.cluster = cluster;
    this.nodes = nodes;
    this.doubt = doubt;
    this.pages = new JmxPages(cluster.conf(), cluster.isHttps(), cluster.limitMillis());
    this.dataNodes = new Polling<>(cluster, nodes, this::find, NodeStatus::unreachable);
    this.regionServers =
        new Polling<>(cluster, servers, this::readServer, RegionServerStatus::away);
  }

  /** Asks every node once, but for those that have failed and have not yet come back. */
  public ClusterStatus read() throws IOException {
    Future<List<RegionServerStatus>> servers = DataNodes.inBackground(regionServers::round);
    try {
      ClusterStatus status = new ClusterStatus(dataNodes.round(), servers.get());
      doubt.ifPresent(status::doubt);
      return status;
    } catch (ExecutionException e) {
      throw new IOException("cannot ask the RegionServers: " + DataNodes.cause(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  /** How long ago a DataNode last gave its status. Waiting for silent ones is part of it. */
  public Duration sinceLastAnswer() {
    return Duration.ofNanos(System.nanoTime() - answeredNanos);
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

  private NodeStatus find(Address given) throws IOException {
    try {
      return read(moved.getOrDefault(given, given));
    } catch (IOException e) {
      if (DataNodes.isSilence(e) || moved.containsKey(given)) {
        throw e;
      }
      Address web = cluster.webServerOf(given).orElseThrow(() -> e);
      moved.put(given, web);
      return read(web);
    }
  }

  private NodeStatus read(Address node) throws IOException {
    if (!node.live()) {
      return NodeStatus.without(node, State.DEAD, "the NameNode takes it for dead");
    }
    try {
      Optional<String> status = pages.status(node.host(), node.port());
      if (status.isPresent()) {
        answeredNanos = System.nanoTime();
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
