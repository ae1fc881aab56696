package dev.headway.datanode;

import dev.headway.journal.Drain;
import dev.headway.journal.Report;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.jspecify.annotations.Nullable;

/** Replays the sync journal as a DataNode starts, even if the rest of Headway is off. */
public final class ReplayHooks {
  private ReplayHooks() {}

  /**
   * Called before the DataNode looks at its replicas.
   *
   * @param healthy the volumes that have passed Hadoop's check. The others may hang
   * @throws UncheckedIOException if synced data may be missing. The DataNode must not start then:
   *     block recovery would cut the other nodes' sound replicas down to the length of its short
   *     ones. A checked exception would be lost in Hadoop's shutdown, which fails this early
   */
  public static void starting(DataNode datanode, List<StorageLocation> healthy) {
    try {
      replay(foldersOf(healthy), journalFolder(datanode.getConf()));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static void replay(List<Path> volumes, Optional<Path> folder) throws IOException {
    Report report = Drain.run(volumes, folder, false);
    report.notes().forEach(note -> Counters.LOG.warn("Headway's sync journal: {}.", note));
    report.kept().forEach(log -> Counters.LOG.warn("Headway's sync journal: {}.", log));
    if (!report.isDrained()) {
      throw new IOException(
          "Headway cannot replay its sync journal in full, so synced data may be missing here: "
              + String.join("; ", report.problems())
              + ". Mend that and start again, or give the data up with"
              + " `headway drain --accept-loss`.");
    }
    if (!report.isEmpty()) {
      Counters.LOG.info("Headway drained its sync journal. {}", report.summary());
    }
  }

  /**
   * Called before a running DataNode changes its volumes to this list.
   *
   * @throws IOException if a new one has synced data in a journal, which only a start replays
   */
  public static void changingVolumes(DataNode datanode, @Nullable String dataDirs)
      throws IOException {
    FsDatasetSpi<?> dataset = datanode.getFSDataset();
    if (dataDirs == null || dataset == null) {
      return;
    }
    Configuration wanted = new Configuration(false);
    wanted.set(DFSConfigKeys.DFS_DATANODE_DATA_DIR_KEY, dataDirs);
    List<Path> added = volumesIn(wanted);
    List<StorageLocation> serving = new ArrayList<>();
    try (FsDatasetSpi.FsVolumeReferences present = dataset.getFsVolumeReferences()) {
      present.forEach(volume -> serving.add(volume.getStorageLocation()));
    }
    added.removeAll(foldersOf(serving));
    for (Path volume : added) {
      if (Drain.isNeededBy(volume)) {
        throw new IOException(
            volume + " has synced data in Headway's journal: restart the DataNode to add it");
      }
    }
  }

  /** The folders of {@code dfs.datanode.data.dir} that can depend on the journal. */
  public static List<Path> volumesIn(Configuration conf) {
    return foldersOf(DataNode.getStorageLocations(conf));
  }

  static List<Path> foldersOf(Collection<StorageLocation> locations) {
    List<Path> folders = new ArrayList<>();
    for (StorageLocation location : locations) {
      try {
        if (isOnDisk(location)) {
          folders.add(folderOf(location));
        }
      } catch (InvalidPathException e) {
        // Its name is beyond this JVM's locale, so Headway has left it to stock Hadoop.
        Counters.LOG.debug("Not looking for a journal on {}", location, e);
      }
    }
    return folders;
  }

  static boolean isOnDisk(StorageLocation location) {
    StorageType type = location.getStorageType();
    return type != StorageType.PROVIDED && type != StorageType.RAM_DISK;
  }

  static Path folderOf(StorageLocation location) {
    return Paths.get(location.getUri().getPath()).toAbsolutePath().normalize();
  }

  /** A bad value is reported when the journal fails to start. The markers name the logs anyway. */
  private static Optional<Path> journalFolder(Configuration conf) {
    try {
      return Settings.JOURNAL_FOLDER.in(conf::get);
    } catch (IllegalArgumentException | IllegalStateException e) {
      return Optional.empty();
    }
  }
}
