package dev.headway.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLEncoder;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;

/** Reads DataNodes' {@code /jmx} pages, with Hadoop's TLS and SPNEGO. */
public final class JmxPages implements AutoCloseable {
  private static final int MOST_BYTES = 32 << 20;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final boolean https;
  private final URLConnectionFactory connections;

  /** Connecting and each read may take this long. */
  public JmxPages(Configuration conf, boolean https, int limitMillis) {
    this.https = https;
    // Hadoop looks for ssl-client.xml through this thread's loader.
    Thread thread = Thread.currentThread();
    ClassLoader former = thread.getContextClassLoader();
    thread.setContextClassLoader(conf.getClassLoader());
    try {
      connections =
          URLConnectionFactory.newDefaultURLConnectionFactory(limitMillis, limitMillis, conf);
    } finally {
      thread.setContextClassLoader(former);
    }
  }

  /** The text for {@link DataNodeStatus#parse}; empty if Headway publishes none there. */
  public Optional<String> status(String host, int port) throws IOException {
    return Optional.ofNullable(bean(host, port, StatusMXBean.NAME).path("Status").textValue());
  }

  /** A bean of the service {@code DataNode}, or a missing node. */
  public JsonNode bean(String host, int port, String name) throws IOException {
    return query(host, port, "qry=Hadoop:service=DataNode,name=" + name);
  }

  /** The first bean in the answer to a query, or a missing node. */
  public JsonNode query(String host, int port, String question) throws IOException {
    boolean kerberos = UserGroupInformation.isSecurityEnabled();
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    String query = question + (kerberos ? "" : "&user.name=" + URLEncoder.encode(user, "UTF-8"));
    URL page = new URL(https ? "https" : "http", host, port, "/jmx?" + query);
    HttpURLConnection connection;
    try {
      connection = (HttpURLConnection) connections.openConnection(page, kerberos);
    } catch (AuthenticationException e) {
      throw new IOException("Kerberos failed, so try kinit: " + innermost(e));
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
      byte[] body = readSome(in);
      if (body.length > MOST_BYTES) {
        throw new IOException("its status is over 32 MiB: lower headway.metrics.tenants");
      }
      return JSON.readTree(body).path("beans").path(0);
    }
  }

  @Override
  public void close() {
    connections.destroy();
  }

  /** Stops once it has more than a status may have. */
  private static byte[] readSome(InputStream in) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int n = in.read(buffer); n >= 0 && body.size() <= MOST_BYTES; n = in.read(buffer)) {
      body.write(buffer, 0, n);
    }
    return body.toByteArray();
  }

  private static String innermost(Throwable failure) {
    Throwable inner = failure.getCause();
    return inner == null ? String.valueOf(failure.getMessage()) : innermost(inner);
  }
}
