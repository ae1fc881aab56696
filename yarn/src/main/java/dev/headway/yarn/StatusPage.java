package dev.headway.yarn;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.JmxPages;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** The status of this node's DataNode, from its {@code /jmx} page. */
final class StatusPage {
  private static final int TIMEOUT_MILLIS = 2000;

  private final JmxPages pages;
  private final String host;
  private final int port;

  /** {@code host} is this node's name, for a DataNode that listens on every address. */
  StatusPage(Configuration conf, String host) {
    boolean https = conf.getTrimmed("dfs.http.policy", "").equalsIgnoreCase("HTTPS_ONLY");
    InetSocketAddress address =
        NetUtils.createSocketAddr(
            https
                ? conf.getTrimmed("dfs.datanode.https.address", "0.0.0.0:9865")
                : conf.getTrimmed("dfs.datanode.http.address", "0.0.0.0:9864"));
    boolean anyAddress = !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
    this.host = anyAddress ? host : address.getHostString();
    this.port = address.getPort();
    this.pages = new JmxPages(conf, https, TIMEOUT_MILLIS);
  }

  DataNodeStatus fetch() throws IOException {
    try {
      return DataNodeStatus.parse(asDaemon().orElse("{}"))
          .filter(status -> status.failure == null)
          .orElseThrow(() -> new IOException("Headway is not running there"));
    } catch (IOException e) {
      throw new IOException(host + ":" + port + ": " + e.getMessage(), e);
    }
  }

  /** SPNEGO would otherwise look in the system's ticket cache, and not at the daemon's keytab. */
  private Optional<String> asDaemon() throws IOException {
    UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
    return SecurityUtil.doAsLoginUser(() -> pages.status(host, port));
  }
}
