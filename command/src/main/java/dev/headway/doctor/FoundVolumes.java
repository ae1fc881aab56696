package dev.headway.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.headway.datanode.journal.store.Drain;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The volumes of one DataNode, as a search of the machine's filesystems has found them. Any user
 * can make folders that look like these, so they are only ever shown, with a command that runs as
 * their owner.
 */
record FoundVolumes(String owner, List<Path> folders) {
  private static final int MOST_VERSION_BYTES = 4096;

  /**
   * Reports each stopped DataNode whose journal is undrained.
   *
   * @param known volumes that are dealt with elsewhere
   */
  static void reportUndrained(Host host, List<DataFolder> known, Consumer<Finding> findings)
      throws IOException {
    List<Path> excluded = new ArrayList<>(known.stream().map(DataFolder::here).toList());
    for (JavaProcess running : DaemonChecks.dataNodes(host)) {
      running.lockedFolders().forEach(folder -> excluded.add(running.files().locate(folder)));
    }
    for (FoundVolumes one : byDataNode(search(host, findings))) {
      List<Path> depending =
          one.folders.stream()
              .filter(Drain::isNeededBy)
              .filter(folder -> !isAmong(folder, excluded))
              .toList();
      if (!depending.isEmpty()) {
        findings.accept(
            Finding.Severity.WARNING.of(
                "undrained-journal",
                "A DataNode that ran with other settings has left an undrained journal for %s."
                    .formatted(depending),
                "Start it with the agent, or run:",
                "  " + one.drainCommand()));
      }
    }
  }

  private String drainCommand() {
    String list = folders.stream().map(Path::toString).collect(joining(","));
    // sudo takes a user who has no name here, such as a container's, by number.
    String user = owner.matches("\\d+") ? "#" + owner : owner;
    return "sudo -u %s headway drain -D %s=%s"
        .formatted(Host.word(user), DataFolder.KEY, Host.word(list));
  }

  private static List<Path> search(Host host, Consumer<Finding> findings) throws IOException {
    String script;
    try (InputStream in = FoundVolumes.class.getResourceAsStream("find-volumes")) {
      script = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    }
    String mounts = host.proc().resolve("self/mountinfo").toString();
    Process search = new ProcessBuilder("bash", "-c", script, "find-volumes", mounts).start();
    String paths = new String(search.getInputStream().readAllBytes(), UTF_8);
    String complaint = new String(search.getErrorStream().readAllBytes(), UTF_8).strip();
    if (search.onExit().join().exitValue() != 0) {
      findings.accept(
          Finding.Severity.WARNING.of(
              "search-incomplete",
              "An undrained journal may have been missed: " + complaint + ".",
              "Give the DataNode's own settings with --conf."));
    }
    List<Path> volumes = new ArrayList<>();
    for (String name : Arrays.stream(paths.split("\0")).sorted().toList()) {
      try {
        Path found = Path.of(name);
        // A bind mount shows a volume a second time.
        if (found.isAbsolute() && Files.isDirectory(found) && !isAmong(found, volumes)) {
          volumes.add(found);
        }
      } catch (InvalidPathException beyondThisLocale) {
        // The agent leaves such a volume to stock Hadoop, so it has no journal.
      }
    }
    return volumes;
  }

  /** A log holds the records of all of a DataNode's volumes, so those are drained together. */
  private static List<FoundVolumes> byDataNode(List<Path> volumes) {
    Map<String, FoundVolumes> groups = new TreeMap<>();
    for (Path volume : volumes) {
      String owner = Account.owning(volume.resolve("current")).orElse("");
      String key = owner + " " + dataNodeId(volume);
      groups
          .computeIfAbsent(key, any -> new FoundVolumes(owner, new ArrayList<>()))
          .folders
          .add(volume);
    }
    return List.copyOf(groups.values());
  }

  private static String dataNodeId(Path volume) {
    return SmallFile.read(volume.resolve("current/VERSION"), MOST_VERSION_BYTES).stream()
        .flatMap(String::lines)
        .filter(line -> line.startsWith("datanodeUuid="))
        .findFirst()
        .orElse(volume.toString());
  }

  private static boolean isAmong(Path folder, List<Path> others) {
    return others.stream().anyMatch(other -> ProcessFiles.isSameFile(folder, other));
  }
}
