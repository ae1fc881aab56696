package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;
import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which DataNode runs here, and whether it and the RegionServer have the agent. */
record DaemonChecks(Host host, Consumer<Finding> findings) {
  private static final Set<String> DATANODE =
      Set.of(
          "org.apache.hadoop.hdfs.server.datanode.DataNode",
          "org.apache.hadoop.hdfs.server.datanode.SecureDataNodeStarter");
  private static final Set<String> REGIONSERVER =
      Set.of("org.apache.hadoop.hbase.regionserver.HRegionServer");

  /** The DataNode with that pid, or else the one that reads this folder. */
  Optional<JavaProcess> findDataNode(Path confFolder, @Nullable Long pid) throws IOException {
    List<JavaProcess> all = JavaProcess.running(host.proc(), DATANODE);
    List<JavaProcess> matching =
        all.stream()
            .filter(one -> pid == null ? one.mayRead(confFolder) : one.pid() == pid)
            .toList();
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
              "No DataNode runs with "
                  + confFolder
                  + ". Read paths are shown for one without capabilities.",
              all.isEmpty()
                  ? "Start it, and run this again."
                  : "Give the --conf of a running one, or --pid with one of " + pids(all) + "."));
    }
    return matching.stream().findFirst();
  }

  void checkDataNode(JavaProcess datanode, Path confFolder) {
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
              "Add this to the end of " + confFolder.resolve("hadoop-env.sh") + ", and restart it:",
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

  void checkRegionServers() throws IOException {
    for (JavaProcess server : JavaProcess.running(host.proc(), REGIONSERVER)) {
      if (server.isOpenToUs() && server.agentJar().isEmpty()) {
        findings.accept(
            NOTE.of(
                "regionserver-no-agent",
                "The RegionServer (pid "
                    + server.pid()
                    + ") runs without the agent, so none of its reads is high.",
                "Add this to the end of hbase-env.sh, and restart it:",
                sourcing("hbase-env.sh")));
      }
    }
  }

  private String sourcing(String snippet) {
    return "  if [ -r %1$s ]; then . %1$s; fi".formatted(host.shared(snippet));
  }

  private static String pids(List<JavaProcess> processes) {
    return String.join(", ", processes.stream().map(process -> "" + process.pid()).toList());
  }
}
