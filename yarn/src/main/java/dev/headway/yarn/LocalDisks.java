package dev.headway.yarn;

import dev.headway.disk.Disk;
import dev.headway.settings.DiskKind;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** The folders that containers spill to, and the hard disks under them. */
final class LocalDisks {
  private static final String UNDO_FILE = "headway-limits";

  private final Configuration conf;
  private final List<Path> folders = new ArrayList<>();
  private @Nullable List<HardDisk> hardDisks;

  LocalDisks(Configuration conf) {
    this.conf = conf;
    for (String folder : conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)) {
      folders.add(Paths.get(new org.apache.hadoop.fs.Path(folder).toUri().getPath()));
    }
  }

  /** They are looked for at the first call, which must be after the folders have been made. */
  synchronized List<HardDisk> hardDisks() {
    if (hardDisks == null) {
      Map<String, HardDisk> found = new TreeMap<>();
      for (Path folder : folders) {
        DiskKind kind = Settings.DISK_KIND.forVolume(conf::get, folder.toString());
        try {
          Disk disk = Disk.of(folder);
          if (kind == DiskKind.HDD || (kind == DiskKind.AUTO && disk.isRotational())) {
            HardDisk fresh = new HardDisk(disk);
            found.computeIfAbsent(fresh.name, any -> fresh).add(folder);
          }
        } catch (IOException e) {
          Tally.LOG.info("Headway holds nothing back in {}: {}", folder, e.getMessage());
        }
      }
      hardDisks = new ArrayList<>(found.values());
    }
    return hardDisks;
  }

  /** Where the last start kept its list of limits, or else a place for a new one. */
  Path undoFile() throws IOException {
    for (Path folder : folders) {
      if (Files.isWritable(folder.resolve(UNDO_FILE))) {
        return folder.resolve(UNDO_FILE);
      }
    }
    for (Path folder : folders) {
      if (Files.isWritable(folder)) {
        return folder.resolve(UNDO_FILE);
      }
    }
    throw new IOException("no folder of " + YarnConfiguration.NM_LOCAL_DIRS + " can be written to");
  }
}
