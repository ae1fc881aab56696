package dev.headway.agent;

import static dev.headway.agent.PlacementIT.SLOW;
import static dev.headway.agent.PlacementIT.cluster;
import static dev.headway.agent.PlacementIT.count;
import static dev.headway.agent.PlacementIT.tiers;
import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.ScheduledHdfs.random;
import static dev.headway.agent.TieredHdfs.BULKY;
import static dev.headway.agent.TieredHdfs.SMALL;
import static dev.headway.agent.TieredHdfs.soon;
import static dev.headway.agent.TieredHdfs.write;
import static org.apache.hadoop.fs.StorageType.DISK;
import static org.apache.hadoop.fs.StorageType.SSD;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataNodeTestUtils;
import org.apache.hadoop.hdfs.server.datanode.DirectoryScanner;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi.ScanInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves, beside whatever else touches the block. {@link PlacementIT} runs these. */
abstract class PlacementMoveCases {
  @Test
  void aBulkyBlockLeavesUnderItsReadersAndItsOldFilesGo() throws IOException {
    FileSystem client = tiers.smallWriter();
    long placed = count("SsdBlocks");
    long moved = count("MovedBytes");
    long inTurns = TieredHdfs.writtenBySystem();
    Path file = write(client, "/bulky", BULKY);
    assertThat(count("SsdBlocks") - placed).isEqualTo(3);
    soon()
        .until(
            () -> {
              tiers.assertBytes(file, random(BULKY));
              return count("MovedBytes") - moved >= 3L * BULKY && tiers.filesOf(file).size() == 3;
            });
    tiers.assertOn(file, BULKY, DISK, DISK, DISK);
    soon().until(() -> TieredHdfs.writtenBySystem() - inTurns >= 3L * BULKY);
    tiers.assertOn(write(client, "/after-bulky", SMALL), SMALL, DISK, DISK, DISK);
    assertThat(count("Faults")).isZero();
  }

  @Test
  void appendAndTruncateKeepTheSsdUntilAnAppendIsBulky() throws IOException {
    DistributedFileSystem client = tiers.smallWriter();
    byte[] bytes = random(BULKY);
    Path file = new Path("/changing");
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, 1000);
    }
    append(client, file, bytes, 1000, 3000);
    tiers.assertOn(file, Arrays.copyOf(bytes, 3000), SSD, SSD, SSD);
    truncate(client, file, 1500);
    tiers.assertOn(file, Arrays.copyOf(bytes, 1500), SSD, SSD, SSD);
    append(client, file, bytes, 1500, BULKY - 100);
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 100), DISK, DISK, DISK);
    append(client, file, bytes, BULKY - 100, BULKY);
    truncate(client, file, BULKY - 50);
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 50), DISK, DISK, DISK);
  }

  @Test
  void noScanSpoilsAMovedBlockWheneverItListedTheFiles(
      @TempDir(factory = InBuildFolder.class) java.nio.file.Path kept) throws Exception {
    DistributedFileSystem client = tiers.smallWriter();
    byte[] bytes = random(BULKY);
    Path file = new Path("/scanned");
    DataNode node = cluster.getDataNodes().get(0);
    Map<java.nio.file.Path, java.nio.file.Path> oldFiles = new HashMap<>();
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, BULKY - 200);
    }
    ExtendedBlock block = tiers.blockOf(file).getBlock();
    List<ScanInfo> listed = soon().until(() -> list(node, block), found -> !found.isEmpty());
    for (ScanInfo found : listed) {
      if (found.getVolume().getStorageType() == SSD) {
        for (File old : List.of(found.getBlockFile(), found.getMetaFile())) {
          oldFiles.put(old.toPath(), Files.createLink(kept.resolve(old.getName()), old.toPath()));
        }
      }
    }
    assertThat(oldFiles).hasSize(2);

    // The old files are still there.
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 200), DISK, DISK, DISK);
    append(client, file, bytes, BULKY - 200, BULKY - 100);
    assertThatScansChangeNothing(node, listed, file, Arrays.copyOf(bytes, BULKY - 100));
    truncate(client, file, BULKY - 300);
    assertThatScansChangeNothing(node, listed, file, Arrays.copyOf(bytes, BULKY - 300));

    soon().until(() -> tiers.filesOf(file).size() == 3);
    assertThatScansChangeNothing(node, listed, file, Arrays.copyOf(bytes, BULKY - 300));

    // They are back, as if an earlier run had left them.
    for (var old : oldFiles.entrySet()) {
      Files.createLink(old.getKey(), old.getValue());
    }
    soon()
        .until(
            () -> {
              assertThatScansChangeNothing(node, listed, file, Arrays.copyOf(bytes, BULKY - 300));
              return oldFiles.keySet().stream().noneMatch(Files::exists);
            });
    assertThat(count("Faults")).isZero();
  }

  /** The first half of a directory scan, for one block. */
  private static List<ScanInfo> list(DataNode node, ExtendedBlock block)
      throws IllegalAccessException {
    DirectoryScanner scanner =
        (DirectoryScanner) FieldUtils.readField(node, "directoryScanner", true);
    return scanner.getVolumeReports().stream()
        .flatMap(report -> report.getScanInfo(block.getBlockPoolId()).stream())
        .filter(found -> found.getBlockId() == block.getBlockId())
        .filter(found -> found.getBlockFile() != null && found.getMetaFile() != null)
        .toList();
  }

  /** Ends a scan that listed the files earlier, and then makes a whole one. */
  private static void assertThatScansChangeNothing(
      DataNode node, List<ScanInfo> listed, Path file, byte[] bytes) throws IOException {
    tiers.awaitThreeReplicas(file);
    ExtendedBlock block = tiers.blockOf(file).getBlock();
    for (ScanInfo found : listed) {
      node.getFSDataset().checkAndUpdate(block.getBlockPoolId(), found);
    }
    assertThat(stampOf(node, block)).isEqualTo(block.getGenerationStamp());
    DataNodeTestUtils.runDirectoryScanner(node);
    assertThat(stampOf(node, block)).isEqualTo(block.getGenerationStamp());
    tiers.assertOn(file, bytes, DISK, DISK, DISK);
  }

  private static long stampOf(DataNode node, ExtendedBlock block) throws IOException {
    return node.getFSDataset()
        .getStoredBlock(block.getBlockPoolId(), block.getBlockId())
        .getGenerationStamp();
  }

  @Test
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void aBlockThatHadoopBringsStraightBackMeetsNoOldFiles() throws Exception {
    DistributedFileSystem client = tiers.smallWriter();
    byte[] bytes = random(BULKY);
    Path file = new Path("/back");
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, BULKY - 100);
    }
    tiers.assertOn(file, Arrays.copyOf(bytes, BULKY - 100), DISK, DISK, DISK);
    append(client, file, bytes, BULKY - 100, BULKY);
    tiers.awaitThreeReplicas(file);
    ExtendedBlock block = tiers.blockOf(file).getBlock();
    DataNode node = cluster.getDataNodes().get(0);

    node.getFSDataset().moveBlockAcrossStorage(block, SSD, null);

    File home = new File(node.getFSDataset().getBlockLocalPathInfo(block).getBlockPath());
    assertThat(home.getParentFile().list())
        .filteredOn(name -> name.startsWith(block.getBlockName()))
        .hasSize(2);
    tiers.assertOn(file, BULKY, SSD, DISK, DISK);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, -100})
  @EnabledIfSystemProperty(named = SLOW, matches = "true", disabledReason = "make test-moves")
  void anAppendOrTruncationInTheMiddleOfAMoveIsKept(int change) throws Exception {
    DistributedFileSystem client = tiers.smallWriter();
    int length = 15 * MIB;
    byte[] bytes = random(16 * MIB);
    Path file = new Path("/racing" + change);
    DataNode node = cluster.getDataNodes().get(0);
    java.nio.file.Path copy;
    try (FSDataOutputStream out = client.create(file)) {
      out.write(bytes, 0, length);
    }
    // This draws the move out.
    node.reconfigureProperty("headway.shares", "system cap=1%");
    try {
      copy = TieredHdfs.awaitCopy(tiers.moveFolders(node), tiers.blockOf(file));
      if (change > 0) {
        append(client, file, bytes, length, length + change);
      } else {
        truncate(client, file, length + change);
      }
    } finally {
      node.reconfigureProperty("headway.shares", null);
    }
    soon().until(() -> !Files.exists(copy) && tiers.blockOf(file).getLocations().length == 3);
    tiers.assertBytes(file, Arrays.copyOf(bytes, length + change));
    assertThat(count("Faults")).isZero();
  }

  private static void append(FileSystem client, Path file, byte[] bytes, int from, int to)
      throws IOException {
    tiers.awaitThreeReplicas(file);
    try (FSDataOutputStream out = client.append(file)) {
      out.write(bytes, from, to - from);
    }
  }

  private static void truncate(DistributedFileSystem client, Path file, long length)
      throws IOException {
    tiers.awaitThreeReplicas(file);
    client.truncate(file, length);
    soon().until(() -> client.isFileClosed(file));
  }
}
