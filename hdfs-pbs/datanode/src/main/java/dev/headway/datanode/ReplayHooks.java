package dev.headway.datanode;

import dev.headway.journal.Drain;
import dev.headway.journal.Report;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;

/** Replays the sync journal as a DataNode starts, even if the rest of Headway is off. */
public final class ReplayHooks {
  private ReplayHooks() {}

  /**
   * Called before the DataNode looks at its replicas.
   *
   * @throws IOException if synced data may be missing. The DataNode must not start then: block
   *     recovery would cut the other nodes' sound replicas down to the length of its short ones
   */
  public static void starting(DataNode datanode) throws IOException {
    Configuration conf = datanode.getConf();
    Report report = Drain.run(volumesIn(conf), journalFolder(conf), false);
    report.notes().forEach(note -> Counters.LOG.warn("Headway's sync journal: {}.", note));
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

  /** The folders of {@code dfs.datanode.data.dir} that can depend on the journal. */
  public static List<Path> volumesIn(Configuration conf) {
    List<Path> volumes = new ArrayList<>();
    for (StorageLocation location : DataNode.getStorageLocations(conf)) {
      if (isOnDisk(location)) {
        volumes.add(folderOf(location));
      }
    }
    return volumes;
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
