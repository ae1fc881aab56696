package dev.headway.agent;

import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.DISK;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** Placement on three DataNodes. The cases are nested here so that they share one cluster. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
@SuppressWarnings("NullAway.Init")
class PlacementIT {
  static final String SLOW = "slow.moves";

  static TieredHdfs tiers;
  static MiniDFSCluster cluster;
  static DistributedFileSystem fs;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    tiers =
        new TieredHdfs(
            folder,
            Map.of(
                "dfs.storage.policy.satisfier.mode", "external",
                "dfs.storage.policy.satisfier.recheck.timeout.millis", "1000",
                "headway.placement.daily.bytes", "200m"));
    cluster = tiers.hdfs.cluster;
    fs = tiers.hdfs.fs;
  }

  @AfterAll
  static void stop() throws IOException {
    tiers.close();
  }

  static long count(String name) {
    return tiers.hdfs.count(name);
  }

  static Path withPolicy(String folder, String policy) throws IOException {
    fs.mkdirs(new Path(folder));
    fs.setStoragePolicy(new Path(folder), policy);
    return new Path(folder);
  }

  /** Takes the nodes through a move, by which time they would have made any other that was due. */
  static void awaitAMove(String name) throws IOException {
    tiers.assertOn(write(tiers.smallWriter(), name, BULKY), BULKY, DISK, DISK, DISK);
  }

  @Nested
  class Choices extends PlacementChoiceCases {}

  @Nested
  class Moves extends PlacementMoveCases {}

  @Nested
  class Tools extends PlacementToolCases {}

  @Nested
  @Order(Order.DEFAULT + 1)
  class Failures extends PlacementFailureCases {}
}
