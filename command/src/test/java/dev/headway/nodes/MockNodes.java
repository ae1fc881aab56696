package dev.headway.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Daemons' {@code /jmx} pages on loopback, each with a port of its own. */
public final class MockNodes implements AutoCloseable {
  private final List<ServerSocket> sockets = new ArrayList<>();

  /** The address of a DataNode whose status is given for each reading, counted from 1. */
  public String dataNode(IntFunction<String> status) throws IOException {
    return serving(
        reading ->
            JsonNodeFactory.instance.objectNode().put("Status", status.apply(reading)).toString());
  }

  /** The same with a whole bean, or with none for an empty text. */
  public String serving(IntFunction<String> bean) throws IOException {
    String address = silent();
    ServerSocket socket = sockets.get(sockets.size() - 1);
    Thread thread = new Thread(() -> serve(socket, bean));
    thread.setDaemon(true);
    thread.start();
    return address;
  }

  /** The address of a server that takes connections and never answers. */
  public String silent() throws IOException {
    ServerSocket socket = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"));
    sockets.add(socket);
    return "127.0.0.1:" + socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    for (ServerSocket socket : sockets) {
      socket.close();
    }
  }

  private static void serve(ServerSocket socket, IntFunction<String> bean) {
    for (int reading = 1; !socket.isClosed(); reading++) {
      try (Socket client = socket.accept()) {
        new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
            .lines()
            .anyMatch(String::isEmpty);
        String answer = "HTTP/1.0 200 OK\r\n\r\n{\"beans\": [" + bean.apply(reading) + "]}";
        client.getOutputStream().write(answer.getBytes(UTF_8));
      } catch (IOException closedOrLeft) {
        continue;
      }
    }
  }
}
