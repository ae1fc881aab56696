package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.cluster.Port;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Prometheus on loopback that scrapes one DataNode, and its promtool. */
final class Prometheus implements AutoCloseable {
  /** The folder with both programs, or empty; see {@code scripts/prometheus-folder}. */
  static final String FOLDER = System.getenv().getOrDefault("PROMETHEUS_FOLDER", "");

  private final Process server;
  private final String address;

  Prometheus(Path folder, String target, Path rules) throws IOException {
    this(
        folder,
        rules,
        "{job_name: datanode, metrics_path: /prom, static_configs: [{targets: ['%s']}]}"
            .formatted(target));
  }

  /** Each job is one line of YAML. */
  Prometheus(Path folder, Path rules, String... jobs) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            """
            global: {scrape_interval: 500ms, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs: [%s]
            """
                .formatted(rules.toAbsolutePath(), String.join(", ", jobs)));
    address = "127.0.0.1:" + Port.findFree(List.of());
    server =
        new ProcessBuilder(
                FOLDER + "/prometheus",
                "--config.file=" + settings,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("prometheus.log").toFile())
            .start();
  }

  static Launch promtool(String input, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(FOLDER + "/promtool"));
    command.addAll(List.of(arguments));
    Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = tool.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String out = new String(tool.getInputStream().readAllBytes(), UTF_8);
    return new Launch(tool.waitFor(), out, "");
  }

  static String fetch(String page) throws IOException {
    try (InputStream in =
        URI.create(page).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** The series that an expression gives now. */
  JsonNode query(String expression) throws IOException {
    return api("query?query=" + URLEncoder.encode(expression, UTF_8)).path("result");
  }

  JsonNode api(String call) throws IOException {
    return new ObjectMapper().readTree(fetch("http://" + address + "/api/v1/" + call)).path("data");
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
