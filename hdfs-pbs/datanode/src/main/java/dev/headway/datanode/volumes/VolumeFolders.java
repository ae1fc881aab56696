package dev.headway.datanode.volumes;

import dev.headway.datanode.books.Counters;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;

/** The folders of a DataNode's volumes, without those that are on no disk. */
public final class VolumeFolders {
  private VolumeFolders() {}

  /** The folders of {@code dfs.datanode.data.dir} that can depend on the journal. */
  public static List<Path> volumesIn(Configuration conf) {
    return foldersOf(DataNode.getStorageLocations(conf));
  }

  public static List<Path> servedBy(FsDatasetSpi<?> dataset) throws IOException {
    List<StorageLocation> serving = new ArrayList<>();
    try (FsDatasetSpi.FsVolumeReferences present = dataset.getFsVolumeReferences()) {
      present.forEach(volume -> serving.add(volume.getStorageLocation()));
    }
    return foldersOf(serving);
  }

  public static List<Path> foldersOf(Collection<StorageLocation> locations) {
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

  private static boolean isOnDisk(StorageLocation location) {
    StorageType type = location.getStorageType();
    return type != StorageType.PROVIDED && type != StorageType.RAM_DISK;
  }

  public static Path folderOf(StorageLocation location) {
    return Paths.get(location.getUri().getPath()).toAbsolutePath().normalize();
  }
}
