package dev.headway.yarn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.datanode.report.StatusMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URL;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;

/** The status of this node's DataNode, from its {@code /jmx} page. */
final class StatusPage {
  private static final int TIMEOUT_MILLIS = 2000;

  private final ObjectMapper json = new ObjectMapper();
  private final URLConnectionFactory connections;
  private final URL url;

  /** {@code host} is this node's name, for a DataNode that listens on every address. */
  StatusPage(Configuration conf, String host) throws IOException {
    boolean https = conf.getTrimmed("dfs.http.policy", "").equalsIgnoreCase("HTTPS_ONLY");
    InetSocketAddress address =
        NetUtils.createSocketAddr(
            https
                ? conf.getTrimmed("dfs.datanode.https.address", "0.0.0.0:9865")
                : conf.getTrimmed("dfs.datanode.http.address", "0.0.0.0:9864"));
    boolean anyAddress = !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
    url =
        new URL(
            https ? "https" : "http",
            anyAddress ? host : address.getHostString(),
            address.getPort(),
            "/jmx?qry=Hadoop:service=DataNode,name=" + StatusMXBean.NAME);
    connections =
        URLConnectionFactory.newDefaultURLConnectionFactory(TIMEOUT_MILLIS, TIMEOUT_MILLIS, conf);
  }

  JsonNode fetch() throws IOException {
    boolean secure = UserGroupInformation.isSecurityEnabled();
    try (InputStream in = connections.openConnection(url, secure).getInputStream()) {
      JsonNode status = json.readTree(json.readTree(in).at("/beans/0/Status").asText("{}"));
      if (status.path("format").asInt() != StatusMXBean.FORMAT || status.has("failure")) {
        throw new IOException("Headway is not running there");
      }
      return status;
    } catch (IOException | AuthenticationException e) {
      throw new IOException(url.getAuthority() + ": " + e.getMessage(), e);
    }
  }
}
