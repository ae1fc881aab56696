package dev.headway.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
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
  private static final int MOST_FILE_BYTES = 1 << 20;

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
  private final List<String> commandLine;
  private final JavaArguments arguments;
  private final Map<String, String> status;
  private final Optional<Map<String, String>> environment;

  private JavaProcess(Path folder, List<String> commandLine, Map<String, String> status) {
    this.folder = folder;
    this.commandLine = commandLine;
    this.status = status;
    this.environment = read(folder, "environ").map(text -> pairs(text, "\0", "="));
    this.arguments = JavaArguments.of(commandLine, environment.orElse(Map.of()), this::text);
  }

  /** The process of that folder of {@code /proc}, unless it has ended. */
  static Optional<JavaProcess> at(Path folder) {
    return read(folder, "status")
        .map(status -> pairs(status, "\n", ":"))
        .filter(status -> status.keySet().containsAll(Set.of("Uid", "Gid", "CapEff")))
        .map(status -> new JavaProcess(folder, commandLine(folder), status));
  }

  /** The JVMs that were started with one of these words, such as a main class. */
  static List<JavaProcess> running(Path proc, Set<String> words) throws IOException {
    try (Stream<Path> folders = Files.list(proc)) {
      return folders
          .filter(folder -> folder.getFileName().toString().matches("\\d+"))
          .filter(folder -> hasWord(folder, words))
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
    return Account.owning(folder).orElse(Integer.toUnsignedString(uid()));
  }

  JavaArguments arguments() {
    return arguments;
  }

  ProcessFiles files() {
    return new ProcessFiles(folder);
  }

  boolean has(Capability capability) {
    long effective = Long.parseUnsignedLong(status.getOrDefault("CapEff", "0"), 16);
    return (effective >>> capability.bit & 1) != 0;
  }

  boolean underJsvc() {
    return !commandLine.isEmpty() && commandLine.get(0).matches("(.*/)?jsvc(\\.exec)?");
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
    return arguments.options().stream()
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
    return openFiles().stream()
        .anyMatch(file -> file.toString().matches(".*/headway-agent[^/]* \\(deleted\\)"));
  }

  /** The folders in which it has Hadoop's lock, by its own names: a DataNode's volumes. */
  List<Path> lockedFolders() {
    return openFiles().stream()
        .filter(file -> file.endsWith("in_use.lock"))
        .flatMap(file -> Stream.ofNullable(file.getParent()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Where this process finds the entries of its class path; none if that is hidden. */
  List<Path> classPath() {
    return arguments.classPath().or(() -> variable("CLASSPATH")).stream()
        .flatMap(path -> Arrays.stream(path.split(":", -1)))
        .filter(entry -> !entry.endsWith("*") && !entry.endsWith(".jar"))
        .flatMap(entry -> locate(entry).stream())
        .toList();
  }

  /** Whether it may be reading this folder's settings, which is so if its class path is hidden. */
  boolean mayRead(Path confFolder) {
    return arguments.classPath().or(() -> variable("CLASSPATH")).isEmpty()
        || classPath().stream().anyMatch(entry -> ProcessFiles.isSameFile(entry, confFolder));
  }

  /** What Hadoop would put for {@code ${…}} in this process before it looks at the settings. */
  Map<String, String> substitutions() {
    Map<String, String> values =
        new HashMap<>(
            Optional.of("/etc/passwd")
                .filter(any -> files().isConfined())
                .flatMap(this::text)
                .flatMap(passwd -> Account.numbered(uid(), passwd))
                .orElseGet(() -> Account.named(user())));
    values.putAll(Map.of("java.io.tmpdir", "/tmp", "file.separator", "/", "path.separator", ":"));
    files().workingFolder().ifPresent(path -> values.put("user.dir", path.toString()));
    environment.orElse(Map.of()).forEach((name, value) -> values.put("env." + name, value));
    values.putAll(arguments.properties());
    return values;
  }

  private List<Path> openFiles() {
    ProcessFiles files = files();
    try (Stream<Path> descriptors = Files.list(folder.resolve("fd"))) {
      return descriptors.flatMap(descriptor -> files.target(descriptor).stream()).toList();
    } catch (IOException | UncheckedIOException hiddenOrEnded) {
      return List.of();
    }
  }

  private Optional<String> text(String file) {
    return locate(file).flatMap(path -> SmallFile.read(path, MOST_FILE_BYTES));
  }

  private Optional<Path> locate(String file) {
    try {
      return Optional.of(files().locate(Path.of(file)));
    } catch (InvalidPathException beyondThisLocale) {
      return Optional.empty();
    }
  }

  private Optional<String> variable(String name) {
    return environment.map(variables -> variables.get(name));
  }

  private String effective(String ids) {
    return status.getOrDefault(ids, "").split("\\s+")[1];
  }

  private static boolean hasWord(Path folder, Set<String> words) {
    return commandLine(folder).stream().anyMatch(words::contains);
  }

  private static List<String> commandLine(Path folder) {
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
