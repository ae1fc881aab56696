package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;

/** One entry of {@code dfs.datanode.data.dir}. */
record DataFolder(Path path, StorageType type) {
  private static final String KEY = "dfs.datanode.data.dir";

  /** Those that are on this machine. An entry that Hadoop could not use becomes a finding. */
  static List<DataFolder> all(SiteSettings site, Consumer<Finding> findings) {
    List<DataFolder> folders = new ArrayList<>();
    List<String> entries = site.list(KEY, "");
    String change = "Change it in " + site.fileOf(KEY) + ": ";
    if (entries.isEmpty()) {
      findings.accept(ERROR.of("bad-folder", KEY + " is empty.", change + "list the folders."));
    }
    for (String entry : entries) {
      if (entry.contains("${")) {
        findings.accept(
            ERROR.of(
                "bad-folder",
                KEY + " has " + entry + ", with a variable that is not set.",
                "Set the variable, or run this with sudo while the DataNode runs, to use its own."));
        continue;
      }
      try {
        StorageLocation location = StorageLocation.parse(entry);
        if (location.getStorageType() != StorageType.PROVIDED) {
          folders.add(new DataFolder(Path.of(location.getUri()), location.getStorageType()));
        }
      } catch (IOException | RuntimeException e) {
        findings.accept(
            ERROR.of(
                "bad-folder",
                KEY + " has " + entry + ", which is no local folder.",
                change
                    + "write /data/1 or [DISK]file:///data/1, with a type among "
                    + Arrays.toString(StorageType.values())
                    + "."));
      }
    }
    return folders;
  }
}
