package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;
import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;
import static java.util.stream.Collectors.joining;

import dev.headway.conf.ConfFolder;
import dev.headway.status.OtherDataNodes;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which DataNode runs here, and whether it and the other servers have the agent. */
record DaemonChecks(Host host, Consumer<Finding> findings) {
  static final String REGIONSERVER = "org.apache.hadoop.hbase.regionserver.HRegionServer";
  static final String NODEMANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager";

  static List<JavaProcess> dataNodes(Host host) throws IOException {
    return JavaProcess.running(host.proc(), OtherDataNodes.WORDS);
  }

  /** The DataNode with that pid, or else the one that the clues point to. */
  Optional<JavaProcess> findDataNode(Clues clues, @Nullable Long pid) throws IOException {
    List<JavaProcess> all = dataNodes(host);
    List<JavaProcess> matching =
        pid == null ? meant(all, clues) : all.stream().filter(one -> one.pid() == pid).toList();
    if (matching.size() > 1) {
      throw new IllegalArgumentException(
          "several DataNodes run here: give --pid with one of " + pids(matching));
    }
    if (matching.isEmpty() && pid != null) {
      throw new IllegalArgumentException(
          "--pid "
              + pid
              + " is no DataNode: "
              + (all.isEmpty() ? "none runs" : "use " + pids(all)));
    }
    if (matching.isEmpty()) {
      findings.accept(
          WARNING.of(
              "no-datanode",
              "No DataNode runs"
                  + (clues.folder() == null ? "" : " with " + clues.folder().path())
                  + ". Read paths are shown for one without capabilities.",
              all.isEmpty()
                  ? "Start it, and run this again."
                  : "Give the --conf of a running one, or --pid with one of " + pids(all) + "."));
    }
    return matching.stream().findFirst();
  }

  /** The values for {@code ${…}} of the daemon with this main class, if just one runs. */
  Map<String, String> variablesOf(String mainClass, Map<String, String> otherwise)
      throws IOException {
    List<JavaProcess> running = JavaProcess.running(host.proc(), Set.of(mainClass));
    return running.size() == 1 ? running.get(0).substitutions() : otherwise;
  }

  void checkDataNode(JavaProcess datanode, @Nullable ConfFolder settings) {
    String script = (settings == null ? "" : settings.path() + "/") + "hadoop-env.sh";
    if (!datanode.isOpenToUs()) {
      findings.accept(
          WARNING.of(
              "datanode-hidden",
              "This user may not look into the DataNode, so whether the agent works is unknown.",
              "Run this with sudo."));
    } else if (datanode.agentJar().isEmpty() && !datanode.hasLoadedLibrary()) {
      findings.accept(
          ERROR.of(
              "no-agent",
              "The DataNode runs without the agent.",
              "Add this to the end of " + script + ", and restart it:",
              sourcing("hadoop-env.sh")));
    } else if (!datanode.hasLoadedLibrary()) {
      findings.accept(
          ERROR.of(
              "agent-off",
              "The DataNode has the agent, but runs as stock or is still starting.",
              "Look for \"Headway\" in its .log and .out files: one line gives the cause."));
    } else if (datanode.holdsOldAgent()) {
      findings.accept(
          WARNING.of(
              "old-agent",
              "The agent's jar was replaced or removed after the DataNode started.",
              "Restart the DataNode to finish the upgrade or removal."));
    }
  }

  void checkOtherDataNodes(JavaProcess datanode, Set<String> scheduledDisks) {
    OtherDataNodes.byDisk(host.proc(), host.sysfs(), datanode.pid())
        .forEach(
            (disk, pids) -> {
              if (scheduledDisks.contains(disk)) {
                findings.accept(
                    WARNING.of(
                        "shared-disk",
                        "Another DataNode (pid %s) has a volume on %s. Its I/O goes round this one's scheduler."
                            .formatted(
                                pids.stream().map(String::valueOf).collect(joining(", ")), disk),
                        "Give all of a disk's volumes to one DataNode."));
              }
            });
  }

  void checkOtherServers() throws IOException {
    checkServers(REGIONSERVER, "RegionServer", "none of its reads is high", "hbase-env.sh");
    checkServers(
        NODEMANAGER,
        "NodeManager",
        "its jobs' marks are dropped, and their local files take no turns",
        "hadoop-env.sh");
  }

  private void checkServers(String mainClass, String name, String harm, String script)
      throws IOException {
    for (JavaProcess server : JavaProcess.running(host.proc(), Set.of(mainClass))) {
      if (server.isOpenToUs() && server.agentJar().isEmpty()) {
        findings.accept(
            NOTE.of(
                name.toLowerCase(Locale.ROOT) + "-no-agent",
                "The "
                    + name
                    + " (pid "
                    + server.pid()
                    + ") runs without the agent, so "
                    + harm
                    + ".",
                "Add this to the end of " + script + ", and restart it:",
                sourcing(script)));
      }
    }
  }

  /** Under a cluster manager, the usual folder is the clients', and no DataNode reads it. */
  private static List<JavaProcess> meant(List<JavaProcess> all, Clues clues) {
    ConfFolder folder = clues.folder();
    List<JavaProcess> readers =
        all.stream().filter(one -> folder != null && one.mayRead(folder.path())).toList();
    if (!readers.isEmpty() || all.isEmpty() || clues.origin() == Clues.Origin.OPTION) {
      return readers;
    }
    List<DataFolder> named =
        FormerUser.settingsFor(clues).volumes().stream().filter(DataFolder::isFormatted).toList();
    return all.stream().filter(one -> named.isEmpty() || holdsAny(one, named)).toList();
  }

  private static boolean holdsAny(JavaProcess datanode, List<DataFolder> volumes) {
    return datanode.lockedFolders().stream()
        .map(datanode.files()::locate)
        .anyMatch(held -> volumes.stream().anyMatch(volume -> volume.isAt(held)));
  }

  private String sourcing(String snippet) {
    return "  if [ -r %1$s ]; then . %1$s; fi".formatted(host.shared(snippet));
  }

  private static String pids(List<JavaProcess> processes) {
    return String.join(", ", processes.stream().map(process -> "" + process.pid()).toList());
  }
}
