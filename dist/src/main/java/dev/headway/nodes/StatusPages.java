package dev.headway.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.datanode.report.StatusMXBean;
import dev.headway.nodes.NodeStatus.State;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLEncoder;
import java.util.List;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;

/** Reads the DataNodes' status from their {@code /jmx} pages, with Hadoop's TLS and SPNEGO. */
public final class StatusPages implements AutoCloseable {
  private static final int MOST_BYTES = 32 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final DataNodes cluster;
  private final List<Address> nodes;
  private final URLConnectionFactory connections;

  public StatusPages(DataNodes cluster, List<Address> nodes) {
    this.cluster = cluster;
    this.nodes = nodes;
    // Hadoop looks for ssl-client.xml through this thread's loader.
    Thread thread = Thread.currentThread();
    ClassLoader former = thread.getContextClassLoader();
    thread.setContextClassLoader(cluster.conf().getClassLoader());
    try {
      int millis = cluster.limitMillis();
      connections =
          URLConnectionFactory.newDefaultURLConnectionFactory(millis, millis, cluster.conf());
    } finally {
      thread.setContextClassLoader(former);
    }
  }

  /** Asks every node once. */
  public ClusterStatus read() throws IOException {
    return new ClusterStatus(
        cluster.askAll(
            nodes, this::read, (node, why) -> NodeStatus.without(node, State.UNREACHABLE, why)));
  }

  @Override
  public void close() {
    connections.destroy();
  }

  private NodeStatus read(Address node) throws IOException {
    if (!node.live()) {
      return NodeStatus.without(node, State.DEAD, "the NameNode takes it for dead");
    }
    try {
      JsonNode status = bean(node, StatusMXBean.NAME).path("Status");
      if (status.isTextual()) {
        return NodeStatus.of(node, JSON.readTree(status.asText()));
      }
      if (!bean(node, "Headway").isMissingNode()) {
        return NodeStatus.without(node, State.OTHER_RELEASE, "its agent is too old: upgrade it");
      }
      if (bean(node, "DataNodeInfo").isMissingNode()) {
        throw new IOException("this is no DataNode, or one that is still starting");
      }
    } catch (JsonProcessingException notJson) {
      throw new IOException("this is not a DataNode's web port: its answer is no JSON");
    }
    return NodeStatus.without(
        node, State.NO_AGENT, "it has no agent, or one that is off: run headway doctor there");
  }

  /** The share of its cores that the busiest node has used since the last call, or else 0. */
  double cpuLoad() throws IOException {
    DataNodes.Call<Double> load =
        node ->
            query(node, "get=java.lang:type=OperatingSystem::SystemCpuLoad")
                .path("SystemCpuLoad")
                .asDouble();
    return cluster.askAll(nodes, load, (node, why) -> 0.0).stream()
        .filter(Double::isFinite)
        .reduce(0.0, Math::max);
  }

  private JsonNode bean(Address node, String name) throws IOException {
    return query(node, "qry=Hadoop:service=DataNode,name=" + name);
  }

  private JsonNode query(Address node, String question) throws IOException {
    boolean kerberos = UserGroupInformation.isSecurityEnabled();
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    String query = question + (kerberos ? "" : "&user.name=" + URLEncoder.encode(user, UTF_8));
    URL page =
        new URL(cluster.isHttps() ? "https" : "http", node.host(), node.port(), "/jmx?" + query);
    HttpURLConnection connection;
    try {
      connection = (HttpURLConnection) connections.openConnection(page, kerberos);
    } catch (AuthenticationException e) {
      throw new IOException("Kerberos failed, so try kinit: " + DataNodes.cause(e));
    }
    connection.setInstanceFollowRedirects(false);
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      int code = connection.getResponseCode();
      connection.disconnect();
      throw new IOException(
          "its /jmx page answers HTTP "
              + code
              + ": check the port, and that this user may read it");
    }
    try (InputStream in = connection.getInputStream()) {
      byte[] body = in.readNBytes(MOST_BYTES + 1);
      if (body.length > MOST_BYTES) {
        throw new IOException("its status is over 32 MiB: lower headway.metrics.tenants");
      }
      return JSON.readTree(body).path("beans").path(0);
    }
  }
}
