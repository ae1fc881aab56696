package dev.headway.bench.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** A Hadoop daemon's {@code /jmx} page. */
final class JmxPage {
  private static final int LIMIT_MS = 30_000;

  private JmxPage() {}

  /** The first bean whose name fits, or a missing node; {@code *} is any text. */
  static JsonNode bean(String address, String service, String name) throws IOException {
    String page = "http://" + address + "/jmx?qry=Hadoop:service=" + service + ",name=" + name;
    URLConnection connection = URI.create(page).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(LIMIT_MS);
    connection.setReadTimeout(LIMIT_MS);
    try (InputStream in = connection.getInputStream()) {
      return new ObjectMapper().readTree(in).path("beans").path(0);
    }
  }
}
