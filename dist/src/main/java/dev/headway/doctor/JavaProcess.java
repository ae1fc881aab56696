package dev.headway.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A running daemon, as {@code /proc} shows it. Parts of that are hidden from other users. */
public final class JavaProcess {
  private static final String AGENT_OPTION = "-javaagent:";

  /** The capabilities that bear on read paths, with their bits. */
  enum Capability {
    CAP_DAC_OVERRIDE(1),
    CAP_DAC_READ_SEARCH(2),
    CAP_SYS_RAWIO(17),
    CAP_SYS_ADMIN(21),
    CAP_SYS_NICE(23);

    private final int bit;

    Capability(int bit) {
      this.bit = bit;
    }
  }

  private final Path folder;
  private final List<String> arguments;
  private final Map<String, String> status;
  private final Optional<Map<String, String>> environment;

  private JavaProcess(Path folder, List<String> arguments, Map<String, String> status) {
    this.folder = folder;
    this.arguments = arguments;
    this.status = status;
    this.environment = read(folder, "environ").map(text -> pairs(text, "\0", "="));
  }

  /** The process of that folder of {@code /proc}, unless it has ended. */
  static Optional<JavaProcess> at(Path folder) {
    return read(folder, "status")
        .map(status -> pairs(status, "\n", ":"))
        .filter(status -> status.keySet().containsAll(Set.of("Uid", "Gid", "CapEff")))
        .map(status -> new JavaProcess(folder, arguments(folder), status));
  }

  /** The JVMs that run one of these main classes. */
  static List<JavaProcess> running(Path proc, Set<String> mainClasses) throws IOException {
    try (Stream<Path> folders = Files.list(proc)) {
      return folders
          .filter(folder -> folder.getFileName().toString().matches("\\d+"))
          .filter(folder -> arguments(folder).stream().anyMatch(mainClasses::contains))
          .flatMap(folder -> at(folder).stream())
          // jsvc's parent, sudo and the like have the same words, but only one thread.
          .filter(process -> !process.status.getOrDefault("Threads", "").equals("1"))
          .sorted(Comparator.comparingLong(JavaProcess::pid))
          .toList();
    }
  }

  long pid() {
    return Long.parseLong(folder.getFileName().toString());
  }

  int uid() {
    return Integer.parseUnsignedInt(effective("Uid"));
  }

  /** The numbers of its groups, the primary one first. */
  List<String> groups() {
    return List.of((effective("Gid") + " " + status.getOrDefault("Groups", "")).split("\\s+"));
  }

  String user() {
    try {
      return Files.getOwner(folder).getName();
    } catch (IOException ended) {
      return Integer.toUnsignedString(uid());
    }
  }

  boolean has(Capability capability) {
    long effective = Long.parseUnsignedLong(status.getOrDefault("CapEff", "0"), 16);
    return (effective >>> capability.bit & 1) != 0;
  }

  boolean underJsvc() {
    return !arguments.isEmpty() && arguments.get(0).matches("(.*/)?jsvc(\\.exec)?");
  }

  /** The systemd service that it belongs to. */
  Optional<String> unit() {
    return read(folder, "cgroup").stream()
        .flatMap(String::lines)
        .filter(line -> line.endsWith(".service") && line.contains("/system.slice/"))
        .map(line -> line.substring(line.lastIndexOf('/') + 1))
        .findFirst();
  }

  /** Whether this user may see its environment, mappings and descriptors. */
  boolean isOpenToUs() {
    return environment.isPresent();
  }

  /** The jar that it was given as Headway's agent. */
  Optional<String> agentJar() {
    return options()
        .filter(option -> option.startsWith(AGENT_OPTION) && option.contains("headway"))
        .map(option -> option.substring(AGENT_OPTION.length()).split("=")[0])
        .findFirst();
  }

  /** A DataNode loads the library once its patches are in and its native folder is known. */
  boolean hasLoadedLibrary() {
    return read(folder, "maps").orElse("").contains("/libheadway");
  }

  /** Whether the agent's jar was replaced or removed after the process opened it. */
  boolean holdsOldAgent() {
    try (Stream<Path> descriptors = Files.list(folder.resolve("fd"))) {
      return descriptors
          .map(JavaProcess::target)
          .anyMatch(target -> target.matches(".*/headway-agent[^/]* \\(deleted\\)"));
    } catch (IOException hidden) {
      return false;
    }
  }

  /** Whether it may be reading this folder's settings, which is so if its class path is hidden. */
  boolean mayRead(Path confFolder) {
    List<String> paths = new ArrayList<>();
    for (int i = 1; i < arguments.size(); i++) {
      if (Set.of("-cp", "-classpath", "--class-path").contains(arguments.get(i - 1))) {
        paths.add(arguments.get(i));
      }
    }
    if (paths.isEmpty()) {
      variable("CLASSPATH").ifPresent(paths::add);
    }
    return paths.isEmpty()
        || paths.stream()
            .flatMap(path -> Arrays.stream(path.split(":")))
            .anyMatch(entry -> isSameFolder(entry, confFolder));
  }

  /** What Hadoop would put for {@code ${…}} in this process before it looks at the settings. */
  Map<String, String> substitutions() {
    Map<String, String> values = new HashMap<>();
    values.put("user.name", user());
    environment.orElse(Map.of()).forEach((name, value) -> values.put("env." + name, value));
    options()
        .filter(option -> option.startsWith("-D") && option.contains("="))
        .map(option -> option.substring(2).split("=", 2))
        .forEach(pair -> values.put(pair[0], pair[1]));
    return values;
  }

  private Stream<String> options() {
    return Stream.concat(
        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
            .flatMap(name -> variable(name).stream())
            .flatMap(words -> Arrays.stream(words.split("\\s+"))),
        arguments.stream());
  }

  private Optional<String> variable(String name) {
    return environment.map(variables -> variables.get(name));
  }

  private String effective(String ids) {
    return status.getOrDefault(ids, "").split("\\s+")[1];
  }

  private boolean isSameFolder(String entry, Path other) {
    try {
      return Files.isSameFile(folder.resolve("cwd").resolve(entry), other);
    } catch (IOException | IllegalArgumentException notAFolder) {
      return false;
    }
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closed) {
      return "";
    }
  }

  private static List<String> arguments(Path folder) {
    return List.of(read(folder, "cmdline").orElse("").split("\0"));
  }

  private static Map<String, String> pairs(String text, String between, String within) {
    Map<String, String> pairs = new HashMap<>();
    for (String entry : text.split(between)) {
      String[] pair = entry.split(within, 2);
      if (pair.length == 2) {
        pairs.put(pair[0], pair[1].strip());
      }
    }
    return pairs;
  }

  private static Optional<String> read(Path folder, String name) {
    try {
      return Optional.of(new String(Files.readAllBytes(folder.resolve(name)), UTF_8));
    } catch (IOException hiddenOrEnded) {
      return Optional.empty();
    }
  }
}
