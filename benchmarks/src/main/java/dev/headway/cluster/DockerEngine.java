package dev.headway.cluster;

import com.sun.security.auth.module.UnixSystem;
import dev.headway.bench.Installation;
import dev.headway.bench.cluster.HadoopHome;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Nodes as the containers of docker/compose.yaml, through the user's {@code docker} command. */
record DockerEngine(ClusterFolder folder, Shape shape) implements Engine {
  private static final List<String> PASSED_ON =
      List.of("HEADWAY_PRIORITY", "HEADWAY_TENANT", "HADOOP_USER_NAME", "HADOOP_CLIENT_OPTS");

  @Override
  public void check() throws IOException {
    if (!Said.by(List.of("sh", "-c", "command -v docker")).succeeded()) {
      throw new UnfitMachineException("--docker needs the docker command: install Docker");
    }
    Said memory = docker("info", "--format", "{{.MemTotal}}");
    // Some clients exit with 0 when they find no engine.
    if (!memory.succeeded() || !memory.out().matches("[1-9]\\d{0,17}")) {
      throw new UnfitMachineException(
          "no Docker engine answers: start one, or leave --docker out.\n  " + memory.lastWords());
    }
    long gib = Long.parseLong(memory.out()) >> 30;
    if (gib < shape.memoryGib()) {
      throw new UnfitMachineException(
          "this needs %d GiB of memory and Docker has %d: give it more, or use fewer --workers"
              .formatted(shape.memoryGib(), gib));
    }
    if (!docker("compose", "version").succeeded()) {
      throw new UnfitMachineException("--docker needs Compose 2: install Docker's compose plug-in");
    }
  }

  @Override
  public Path installation() {
    return Path.of("/opt/headway");
  }

  @Override
  public HadoopHome home() {
    return new HadoopHome(Path.of("/hadoop"));
  }

  @Override
  public Path folderOf(Node node) {
    return Path.of("/node");
  }

  @Override
  public Path volume(Node worker, String kind) {
    return Path.of("/", kind);
  }

  @Override
  public Map<String, String> daemonVariables() {
    return Map.of();
  }

  @Override
  public void prepare() throws IOException {
    folder
        .home()
        .write(installation().resolve("cluster"), installation().resolve("headway-agent.jar"));
    Files.createDirectories(folder.files());
    Path built = Installation.clusterJars().resolve("..").normalize();
    writeComposeFiles(built.resolve("share/docker/compose.yaml"));
    List<String> build = new ArrayList<>(List.of("docker", "build", "--force-rm"));
    build.addAll(List.of("--tag", shape.name()));
    build.addAll(List.of("--file", built.resolve("share/docker/Dockerfile").toString()));
    if (!shape.baseImage().isEmpty()) {
      build.addAll(List.of("--build-arg", "BASE_IMAGE=" + shape.baseImage()));
    }
    build.add(built.toString());
    Said.by(build).orFail("build the image (--base-image names another base)");
  }

  private void writeComposeFiles(Path composeFile) throws IOException {
    Path here = folder.path();
    Files.copy(composeFile, here.resolve("compose.yaml"), StandardCopyOption.REPLACE_EXISTING);
    UnixSystem user = new UnixSystem();
    String name = System.getProperty("user.name").replaceAll("[^\\w.-]", "_");
    String ids = user.getUid() + ":" + user.getGid();
    Files.writeString(here.resolve("passwd"), name + ":x:" + ids + "::/tmp:/bin/bash\n");
    Files.writeString(here.resolve("group"), name + ":x:" + user.getGid() + ":\n");
    Files.write(
        here.resolve(".env"),
        List.of(
            "HEADWAY_CLUSTER=" + shape.name(),
            "HEADWAY_USER=" + ids,
            "HEADWAY_PORTS=" + shape.port() / 100));
  }

  @Override
  public void start() throws IOException {
    List<String> up = new ArrayList<>(List.of("up", "--detach"));
    shape.nodes().forEach(node -> up.add(node.name()));
    compose(up).orFail("start the containers");
  }

  @Override
  public Map<Node, String> states() throws IOException {
    Map<Node, String> states = new HashMap<>();
    String format = "{{.Label \"com.docker.compose.service\"}} {{.Status}}";
    for (String line : list("--format", format).lines().toList()) {
      for (Node node : shape.nodes()) {
        if (line.startsWith(node.name() + " ")) {
          // Such as "Up 2 minutes (healthy)", or "(health: starting)".
          states.put(node, line.replaceFirst(".*\\((?:health: )?(.*)\\)", "$1"));
        }
      }
    }
    return states;
  }

  @Override
  public String lastWords(Node node) throws IOException {
    return compose(List.of("logs", "--no-log-prefix", node.name())).lastWords();
  }

  @Override
  public List<String> inside(Node node, List<String> words, boolean terminal) throws IOException {
    String id = list("--quiet", "--filter", "label=com.docker.compose.service=" + node.name());
    if (id.isEmpty()) {
      throw new IOException("the container " + node.name() + " does not run");
    }
    List<String> command = new ArrayList<>(List.of("docker", "exec", terminal ? "-it" : "-i"));
    PASSED_ON.stream()
        .filter(System.getenv()::containsKey)
        .forEach(name -> command.addAll(List.of("--env", name)));
    if (node.isWorker()) {
      command.addAll(List.of("--env", "HADOOP_CONF_DIR=/node/conf"));
      command.addAll(List.of("--env", "HBASE_CONF_DIR=/node/conf"));
    }
    command.addAll(List.of(id, "env"));
    command.addAll(words);
    return command;
  }

  @Override
  public void stop() throws IOException {
    if (Files.exists(folder.path().resolve(".env"))) {
      compose(List.of("--profile", "more", "down", "--remove-orphans"))
          .orFail("remove the containers");
    }
    if (!docker("images", "--quiet", shape.name()).orFail("ask Docker").isEmpty()) {
      docker("rmi", shape.name()).orFail("remove the image");
    }
  }

  /** The cluster's running containers. */
  private String list(String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("docker", "ps", "--filter"));
    command.add("label=com.docker.compose.project=" + shape.name());
    command.addAll(List.of(options));
    return Said.by(command).orFail("ask Docker");
  }

  private Said compose(List<String> words) throws IOException {
    ProcessBuilder command = new ProcessBuilder("docker", "compose", "--file", "compose.yaml");
    command.command().addAll(words);
    // These would win over the folder's .env.
    command.environment().keySet().removeIf(name -> name.matches("(HEADWAY|COMPOSE)_.*"));
    return Said.by(command.directory(folder.path().toFile()));
  }

  private static Said docker(String... words) throws IOException {
    ProcessBuilder command = new ProcessBuilder("docker");
    command.command().addAll(List.of(words));
    return Said.by(command);
  }
}
