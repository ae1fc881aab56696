package dev.headway.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A DataNode with the agent, in a JVM of its own, and what it says of itself. */
record FaultNode(
    LocalCluster cluster,
    ClusterOptions options,
    List<ModelledDrive> drives,
    InetSocketAddress address) {

  ModelledDrive drive() {
    return drives.get(0);
  }

  /** One of Headway's counters. */
  long count(String counter) throws IOException {
    return cluster.headwayStatus().required("counters").required(counter).asLong();
  }

  /** One of Hadoop's own metrics. */
  long activity(String metric) throws IOException {
    return cluster.dataNodeBean("DataNodeActivity*").required(metric).asLong();
  }

  long transferThreads() throws IOException {
    return cluster.dataNodeBean("DataNodeInfo").required("XceiverCount").asLong();
  }

  /** The threads that Headway is holding back, on all disks. */
  long waiters() throws IOException {
    return cluster.headwayStatus().required("disks").findValues("waiters").stream()
        .mapToLong(JsonNode::asLong)
        .sum();
  }

  /** A figure of one of the {@code priorities} or {@code tenants}, summed over the disks. */
  double figure(String list, String name, String figure) throws IOException {
    double sum = 0;
    for (JsonNode disk : cluster.headwayStatus().required("disks")) {
      for (JsonNode entry : disk.required(list)) {
        sum += entry.required("name").asText().equals(name) ? entry.required(figure).asDouble() : 0;
      }
    }
    return sum;
  }

  /** The volumes that it still uses. */
  List<Path> volumes() throws IOException {
    return cluster.headwayStatus().required("volumes").findValuesAsText("folder").stream()
        .map(Path::of)
        .toList();
  }

  /** The path that the first volume's high reads take. */
  String readPath() throws IOException {
    return cluster.headwayStatus().required("volumes").required(0).required("read_path").asText();
  }

  void kill() throws IOException {
    cluster.endDataNode(true);
  }

  void start() throws IOException {
    cluster.startDataNode(options);
  }

  /** How many of its descriptors are on a block or its checksums. */
  long openBlockFiles() throws IOException {
    try (Stream<Path> descriptors = Files.list(process().resolve("fd"))) {
      return descriptors.filter(FaultNode::isBlockFile).count();
    }
  }

  /** Its folder in /proc. */
  Path process() {
    return Path.of("/proc", Long.toString(cluster.dataNodePid()));
  }

  private static boolean isBlockFile(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains("/blk_");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
